// The players and the rules, which all parts of the page share, and a form's row for each player.

const PARTS = {}; // By its name in the address, what brings each part up to date with the settings.
const LEFT_OUT = {
  french: { 8: "twos and threes", 16: "twos to fives", 24: "twos to sevens" },
  italian: { 8: "fours and fives", 16: "fours to sevens" },
};

let settings;

const setOptions = (select, labels, values = labels) =>
  select.replaceChildren(...labels.map((label, place) => new Option(label, values[place])));

/** The rules with each pack that a family can make by leaving out low cards. */
function smallerPacks(rules) {
  const [ordinary, ...penalties] = presets[rules.preset].deck;
  return Object.entries(LEFT_OUT[rules.preset === "camicia" ? "italian" : "french"]).map(([cards, faces]) => ({
    label: `Without the ${faces}`,
    rules: readRules(rules.text, deckText([ordinary - cards, ...penalties])),
  }));
}

function showRules(rules) {
  const packs = [{ label: "The whole pack", rules: readRules(rules.text) }, ...smallerPacks(rules)];
  if (!packs.some((pack) => pack.rules.otherDeck === rules.otherDeck)) packs.push({ label: rules.otherDeck, rules });
  setOptions(
    find("#pack"),
    packs.map((pack) => pack.label),
    packs.map((pack) => deckText(pack.rules.deck)),
  );
  find("#pack").value = deckText(rules.deck);
  find("#preset").value = rules.preset;
  write("#about-preset", rules.words.about);
  for (const key in HOUSE_RULES) find(`#${key}`).value = rules.words[key];
}

function showSettings({ rules, names }) {
  showRules(rules);
  find("#players").value = names.length;
  find("#names").value = hasNames(names) ? names.join(", ") : "";
}

/** Take the settings from their form, and tell whether a game can be played with them. */
function readSettings() {
  const mistake = mistakeIn(() => {
    const changes = Object.keys(HOUSE_RULES).map((key) => `${key}=${find(`#${key}`).value}`);
    const rules = readRules([find("#preset").value, ...changes].join(), find("#pack").value);
    const players = Number(find("#players").value);
    if (players > sum(rules.deck))
      throw new Mistake(
        `${players} players cannot share ${sum(rules.deck)} cards: seat fewer, or choose another pack.`,
      );
    settings = { rules, names: readNames(find("#names").value, players), sizes: dealtSizes(rules.deck, players) };
  });
  write("#settings .mistake", mistake?.message ?? "");
  return !mistake;
}

/** Give each player a row. Spare rows are only hidden, so that nothing typed is lost. */
function rowsIn(selector, template) {
  const place = find(selector);
  while (place.children.length < settings.names.length) {
    const row = copyOf(template);
    const { id } = Object.assign(find(".mistake", row), { id: `${place.id}-mistake-${place.children.length}` });
    for (const field of findAll("input, textarea", row)) field.setAttribute("aria-describedby", id);
    place.append(row);
  }
  [...place.children].forEach((row, seat) => {
    row.hidden = seat >= settings.names.length;
    write(".who", settings.names[seat] ?? "", row);
  });
  return findAll(":scope > :not([hidden])", place);
}

function offerPlayers(select) {
  const seat = select.selectedIndex;
  setOptions(select, settings.names);
  select.selectedIndex = seat > 0 && seat < settings.names.length ? seat : 0;
}

/** Put a mistake beside the row that has it or, if none does, in the place for all others. */
function showMistake(mistake, rows, elsewhere) {
  rows.forEach((row, seat) => write(".mistake", mistake?.seat === seat ? mistake.message : "", row));
  write(elsewhere, mistake?.seat === null ? mistake.message : "");
}

setOptions(find("#players"), upTo(most.players + 1).slice(2));
setOptions(find("#preset"), Object.keys(presets));
showRules(readRules("standard"));

find("#preset").addEventListener("change", ({ target }) => showRules(readRules(target.value)));
find("#names").addEventListener("change", ({ target }) => {
  find("#players").value = Math.min(Math.max(find("#players").value, namesIn(target.value).length), most.players);
});
