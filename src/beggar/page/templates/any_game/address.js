// The address says what is on show: a part of the page, as in #forecast, or a game.

let part = "play";

function showPart() {
  stopWork();
  const isReady = readSettings();
  for (const link of findAll("nav a")) link.setAttribute("aria-current", link.hash === `#${part}`);
  for (const section of findAll("[data-part]")) section.hidden = !isReady || section.dataset.part !== part;
  if (isReady) PARTS[part]();
}

/** Random numbers that a text fixes, so that a link shows everyone the same cards. */
function diceFor(text) {
  let state = [...text].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 0);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Ranks stay as they were typed. Other cards are drawn from the pack, less the low ones left out. */
function realCards({ texts, deal, rules }, dice) {
  if (isInRanks(texts)) return texts.map((text) => signsIn(text).map((sign) => FACES[sign] ?? sign));
  const left = RANKS.split("").map(() => []);
  const draw = (card) => {
    if (!left[card].length) left[card] = shuffle(packOf(rules)[card].slice(-rules.deck[card]), dice);
    return left[card].pop();
  };
  return deal.hands.map((hand) => hand.map(draw));
}

/** Where there are too few colours, the last players in still differ, in no pattern that shows it. */
function seatColours({ deal, rules }, outcome, dice) {
  if (deal.hands.length <= given.colours.length) return given.colours;
  const game = new Game(deal, rules);
  while (game.seats.length > given.colours.length && game.tricks < outcome.tricks) game.playTrick();
  const palette = shuffle([...given.colours], dice);
  return deal.hands.map((_, seat) => palette[game.seats.indexOf(seat)] ?? palette[Math.floor(dice() * palette.length)]);
}

function watchLink(link, isArriving) {
  const game = readLink(link);
  const { texts, deal, rules, names } = game;
  if (isArriving) {
    showSettings(game);
    showDeal(texts, deal.leader);
  }
  const outcome = outcomeOf(deal, rules, MOST_PLAYED);
  if (outcome.cards > most.replayed) {
    throw new Mistake(
      `This game plays over ${figure(most.replayed)} cards, too many to replay here: try it with beggar play.`,
    );
  }
  const text = dealText(deal.hands);
  const famous = given.famous.find((each) => each.deal === text && each.rules === rules.text && !deal.leader);
  const players =
    hasNames(names) && names.length <= 4
      ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}`
      : `A game for ${names.length} players`;
  const title = famous ? `The game of ${famous.credit}` : players;
  const dice = diceFor(text);
  document.title = `${title} · ${document.title}`;
  find("#home").hidden = true;
  find("#back").hash = part;
  write("#back", part === "play" ? "← New game" : "← Back");
  write("#help-source", famous?.source ? `Published at ${famous.source}` : "");
  openReplay({ ...game, title, cards: realCards(game, dice), colours: seatColours(game, outcome, dice) }, outcome);
  find("#replay h1").focus();
}

function followAddress(isArriving) {
  const link = location.hash.slice(1) || "play";
  const wasWatching = !find("#replay").hidden;
  stopWork();
  closeReplay();
  document.title = find("#home h1").textContent;
  const isPart = Object.hasOwn(PARTS, link);
  const mistake = isPart ? null : mistakeIn(() => watchLink(link, isArriving));
  const hand = mistake?.seat === null ? "" : `Hand ${mistake?.seat + 1}: `;
  write("#bad-link", mistake ? `This link cannot be played. ${hand}${mistake.message}` : "");
  if (!isPart && !mistake) return;
  if (isPart) part = link;
  find("#home").hidden = false;
  showPart();
  if (wasWatching || mistake) find("nav [aria-current=true]").focus();
}

document.addEventListener("submit", (event) => event.target.matches("#home form") && event.preventDefault());
find("#settings").addEventListener("change", showPart);
addEventListener("hashchange", () => followAddress(false));
followAddress(true);
