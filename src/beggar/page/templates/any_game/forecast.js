// Who will win? The words and the rounding are those of results/forecast.py.

const PACE = 2; // seconds a card
const FEW_GAMES = 100;
// A slow device plays fewer games, and so rounds more coarsely, instead of taking longer.
const FOR_THE_ANSWER = { games: 20_000, milliseconds: 1500 };
const FOR_A_PACK = { games: 3000, milliseconds: 200 };

/** As in Python, a half goes to the even number. */
const rounded = (number) => (number % 1 === 0.5 ? 2 * Math.round(number / 2) : Math.round(number));

function shareInWords(some, games) {
  if (games < FEW_GAMES) return `${some} of ${games}`;
  const percent = (100 * some) / games;
  const step = [0.1, 1, 5, 10].find((each) => each >= Math.max(100 / Math.sqrt(games), percent >= 10));
  const share = Number((rounded(percent / step) * step).toFixed(1));
  if (share <= 0) return `under ${step}%`;
  if (share >= 100) return `over ${100 - step}%`;
  return `${step > 1 ? "about " : ""}${share}%`;
}

/** The time in which a share of the games are over, as a number and its unit. */
function timeWithin(tally, share) {
  const spread = 2 * Math.sqrt((share * (1 - share)) / tally.finished);
  const [low, seconds, high] = [share - spread, share, Math.min(share + spread, 1)].map(
    (each) => tally.quantile(each) * PACE,
  );
  const [unit, size] = seconds < 60 ? ["second", 1] : ["minute", 60];
  const number = seconds / size;
  const finest = Math.max(Math.min((high - low) / 2 / size, number / 2), number / 100);
  let step = 1;
  while (step < finest) step *= String(step)[0] === "1" ? 5 : 2;
  return [Math.max(rounded(number / step), 1) * step, unit];
}

function chanceInWords(tally, seat, isCertain) {
  if (!tally.finished) return "no win";
  if (isCertain) return tally.wins[seat] ? "wins" : "loses";
  return shareInWords(tally.wins[seat] ?? 0, tally.finished);
}

function howLong(tally, isCertain) {
  if (!tally.finished) return `Nobody wins: ${isCertain ? "this game goes on" : "no game ended"}.`;
  const [half, unit] = timeWithin(tally, 0.5);
  if (isCertain) return `It is over in ${counted(half, unit)}, after ${counted(tally.quantile(0), "card")}.`;
  let said = `Half of ${tally.loops ? "those that end" : "such games"} are over in ${counted(half, unit)}`;
  const [long, itsUnit] = timeWithin(tally, 0.95);
  if (
    tally.finished >= FEW_GAMES &&
    tally.quantile(0.95) !== tally.quantile(0.975) &&
    (long !== half || itsUnit !== unit)
  ) {
    said += `, and one in 20 lasts over ${itsUnit === unit ? figure(long) : counted(long, itsUnit)}`;
  }
  if (!tally.loops) return `${said}.`;
  return `Of such games, ${shareInWords(tally.loops, tally.games)} never end; the chances are for the rest. ${said}.`;
}

let countRows, countsAreFor;

PARTS.forecast = () => {
  countRows = rowsIn("#held", "#a-count");
  if (countsAreFor !== settings.sizes.join())
    countRows.forEach((row, seat) => (find(".size", row).value = settings.sizes[seat]));
  countsAreFor = settings.sizes.join();
  offerPlayers(find("#next-leader"));
  clearAnswer();
};

function clearAnswer() {
  stopWork();
  find("#answer").replaceChildren();
  showMistake(null, countRows, "#counts-mistake");
}

function readCounts() {
  const { rules } = settings;
  const known = readHands(
    countRows.map((row) => find(".known", row).value),
    rules,
  );
  const sizes = countRows.map((row, seat) => {
    const size = find(".size", row).value.trim();
    if (!/^\d+$/.test(size)) throw new Mistake("Give a number of cards, or 0 for a player who is out.", seat);
    if (known[seat].length > size)
      throw new Mistake(`That is ${counted(known[seat].length, "card")} in a hand of ${size}: count again.`, seat);
    return Number(size);
  });
  checkAgainstDeck(known, rules.deck);
  if (sum(sizes) !== sum(rules.deck)) {
    throw new Mistake(
      `The hands add up to ${counted(sum(sizes), "card")}, and the pack has ${sum(rules.deck)}: count again once the pile is picked up, or choose another pack.`,
    );
  }
  const leader = find("#next-leader").selectedIndex;
  checkTable(sizes, leader);
  return { sizes, known, leader };
}

function* sample(tally, { games, milliseconds }) {
  const end = performance.now() + milliseconds;
  do {
    yield 0;
    tally.playSlice(games);
  } while (tally.games < games && performance.now() < end);
  return tally;
}

function tableOf(rows) {
  const made = element("table");
  for (const cells of rows) made.insertRow().append(...cells.map((textContent) => element("td", { textContent })));
  return made;
}

function* answer({ sizes, known, leader }) {
  const { rules, names } = settings;
  const [heading, paragraph] = ["h2", "p"].map((tag) => (textContent) => element(tag, { textContent }));
  find("#answer").replaceChildren(paragraph("Playing it out…"));
  const unseen = unseenCards(rules.deck, known);
  const isCertain = sizes.every(
    (size, seat) => new Set([...known[seat], ...(size > known[seat].length ? unseen : [])]).size < 2,
  );
  const tally = yield* sample(new Tally(dealer(rules.deck, sizes, known), rules, leader), {
    ...FOR_THE_ANSWER,
    ...(isCertain && { games: 1 }),
  });
  const chances = names.map((name, seat) =>
    sizes[seat]
      ? [name, chanceInWords(tally, seat, isCertain), counted(sizes[seat], "card") + (seat === leader ? ", leads" : "")]
      : [name, "out", ""],
  );
  const basis = isCertain
    ? "What is known fixes every card, so this is certain"
    : `From ${counted(tally.games, "game")}`;
  find("#answer").replaceChildren(
    heading(isCertain ? "Who wins" : "Chance of winning"),
    tableOf(chances),
    paragraph(howLong(tally, isCertain)),
    paragraph(`That assumes ${PACE} seconds a card, with piles kept in order. ${basis}, under ${rulesInWords(rules)}.`),
  );
  find("#answer").scrollIntoView();

  const isFreshDeal = !known.flat().length && sizes.join() === settings.sizes.join();
  const packs = smallerPacks(rules).filter(
    (pack) => sum(pack.rules.deck) < sum(rules.deck) && sum(pack.rules.deck) >= sizes.length,
  );
  if (!isFreshDeal || !packs.length) return;
  const times = [];
  for (const { label, rules: smaller } of packs) {
    const games = yield* sample(
      new Tally(dealer(smaller.deck, dealtSizes(smaller.deck, sizes.length)), smaller),
      FOR_A_PACK,
    );
    times.push([label, games.finished ? counted(...timeWithin(games, 0.5)) : "no game ended"]);
  }
  find("#answer").append(
    heading("How do we make it shorter?"),
    paragraph("With a smaller pack, half of all games are over in:"),
    tableOf(times),
  );
  find("#answer").scrollIntoView();
}

find("#counts").addEventListener("input", clearAnswer);
find("#counts").addEventListener("submit", () => {
  const mistake = mistakeIn(() => startWork(answer(readCounts())));
  showMistake(mistake, countRows, "#counts-mistake");
  if (countRows[mistake?.seat]) find("input", countRows[mistake.seat]).focus();
});
