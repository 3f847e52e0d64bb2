// Choosing a game to watch: a shuffle, a famous game, or a deal that is typed or tapped in.

let handRows;

const handFields = () => handRows.map((row) => find("textarea", row));
const typedHands = () => handFields().map((field) => field.value);
const playersOf = (famous) => famous.deal.split("/").length;

PARTS.play = () => {
  handRows = rowsIn("#hands", "#a-hand");
  for (const field of handFields()) field.rows = settings.sizes[0] > 13 ? 2 : 1;
  offerPlayers(find("#tapping-for"));
  offerPlayers(find("#deal-leader"));
  offerFamous();
  offerCards();
  checkHands();
};

/** List every published game, and beggar's own best for this many players. */
function offerFamous() {
  const select = find("#famous select");
  const chosen = select.value;
  const groups = new Map();
  given.famous.forEach((game, number) => {
    if (!game.source && playersOf(game) !== settings.names.length) return;
    const label = `${playersOf(game)} players, ${rulesInWords(readRules(game.rules, game.deck))}`;
    if (!groups.has(label)) groups.set(label, element("optgroup", { label }));
    groups.get(label).append(new Option(`${game.what} (${game.credit})`, number, false, String(number) === chosen));
  });
  select.replaceChildren(...groups.values());
}

/** The Italian pack's buttons write our notation, since its J, Q and K would be other cards. */
function offerCards() {
  const { deck, isItalian } = settings.rules;
  const numbers = new Set(
    packOf(settings.rules)[0]
      .slice(-deck[0])
      .map((name) => name.split(" ")[0]),
  );
  const ordinary = !deck[0] ? [] : isItalian ? [["Other", "-"]] : [...numbers].map((face) => [face, face]);
  const penalties = [1, 2, 3, 4, 5]
    .filter((card) => deck[card])
    .map((card) => [isItalian ? ["Ace", "2", "3"][card - 1] : RANKS[card], RANKS[card]]);
  const keys = (cards, className) =>
    cards.map(([textContent, value]) => element("button", { type: "button", textContent, value, className }));
  find("#keypad").replaceChildren(...keys(ordinary, ""), ...keys(penalties, "penalty"), ...keys([["Undo", ""]], ""));
}

/** Add a card to the hand, and go on to the next hand once this one has its share. */
function tap(sign) {
  const select = find("#tapping-for");
  if (!sign && select.selectedIndex && !typedHands()[select.selectedIndex].trim()) select.selectedIndex--;
  const seat = select.selectedIndex;
  const field = handFields()[seat];
  const signs = sign ? [...signsIn(field.value), sign] : signsIn(field.value).slice(0, -1);
  field.value = signs.join(signs.includes("-") ? "" : " ");
  if (sign && signs.length === settings.sizes[seat] && seat + 1 < handRows.length) select.selectedIndex++;
  checkHands();
}

/** Too many of a kind is pointed out, but may be played, as on the command line. */
function checkHands() {
  const { deck } = settings.rules;
  const signs = typedHands().map(signsIn);
  let kinds = "";
  const mistake = mistakeIn(() => {
    const hands = readHands(typedHands(), settings.rules);
    checkAgainstDeck(hands, deck);
    const left = unseenCards(deck, hands);
    kinds = [...new Set(left)]
      .map((card) => `${left.filter((each) => each === card).length} ${card ? RANKS[card] : "ordinary"}`)
      .join(", ");
  });
  showMistake(mistake, handRows, "#deal-mistake");
  handRows.forEach((row, seat) =>
    write(".who", `${settings.names[seat]} (${counted(signs[seat].length, "card")})`, row),
  );
  write(
    "#cards-left",
    `${counted(Math.max(sum(deck) - signs.flat().length, 0), "card")} left in the pack${kinds && `: ${kinds}`}.`,
  );
}

/** Put a deal into the form, so that it can be changed. */
function showDeal(texts, leader) {
  find("#players").value = texts.length;
  if (!readSettings()) return;
  PARTS.play();
  handFields().forEach((field, seat) => (field.value = texts[seat]));
  find("#deal-leader").selectedIndex = leader;
  checkHands();
}

find("#shuffle").addEventListener("click", () => {
  location.hash = linkTo(dealText(dealer(settings.rules.deck, settings.sizes)()), settings);
});

find("#famous").addEventListener("submit", () => {
  const game = given.famous[find("#famous select").value];
  const names = playersOf(game) === settings.names.length ? settings.names : [];
  location.hash = linkTo(game.deal, { rules: readRules(game.rules, game.deck), names });
});

find("#keypad").addEventListener("click", ({ target }) => target.matches("button") && tap(target.value));
find("#hands").addEventListener(
  "focusin",
  ({ target }) => (find("#tapping-for").selectedIndex = handFields().indexOf(target)),
);
find("#hands").addEventListener("input", ({ target, inputType }) => {
  const texts = target.value.split("/");
  if (inputType === "insertFromPaste" && texts.length > 1 && texts.length <= most.players) showDeal(texts, 0);
  else checkHands();
});

find("#own-deal").addEventListener("submit", () => {
  const leader = find("#deal-leader").selectedIndex;
  const mistake = mistakeIn(() =>
    checkTable(
      readHands(typedHands(), settings.rules).map((hand) => hand.length),
      leader,
    ),
  );
  showMistake(mistake, handRows, "#deal-mistake");
  if (mistake) handFields()[mistake.seat]?.focus();
  else
    location.hash = linkTo(
      typedHands()
        .map((text) => signsIn(text).join(""))
        .join("/"),
      settings,
      leader,
    );
});
