// What the hunts in this browser have found. Each find has a key of its own in the browser's
// storage, and so has each tab's totals, so no tab ever writes over another's.

const FINDS_KEPT = 10; // for each set of rules, so that one gallery holds 100 such lists
const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-");
const unsaved = new Map(); // what the browser would not store
const replayed = new Map();

/** Give what is stored under some heading, by the rest of its key. */
function recall(heading) {
  const start = `beggar ${heading} `;
  let stored = [];
  try {
    stored = Object.entries(localStorage);
  } catch {
    // Storage is forbidden, which `remember` finds out too.
  }
  const entries = [...stored, ...unsaved].filter(([key]) => key.startsWith(start));
  return new Map(entries.map(([key, text]) => [key.slice(start.length), text]));
}

function remember(key, text) {
  try {
    localStorage.setItem(`beggar ${key}`, text);
    unsaved.delete(`beggar ${key}`);
  } catch {
    unsaved.set(`beggar ${key}`, text);
  }
}

/** Any page may have written to the storage, so a find is only a deal, which is played again. */
function playFind(deal, preset) {
  const rules = readRules(preset);
  const hands = deal.split("/").map((hand) => [...hand].map((sign) => RANKS.indexOf(sign)));
  const isEqual = hands.length === 2 && hands.every((hand) => 2 * hand.length === sum(rules.deck));
  const hasDeck = rules.deck.every((count, card) => hands.flat().filter((each) => each === card).length === count);
  if (!isEqual || !hasDeck) return null;
  const { cards, tricks, winner } = outcomeOf({ hands, leader: 0 }, rules, MOST_PLAYED);
  return winner === null ? null : { deal, cards, tricks };
}

/** Give the best finds, the longest first. */
function findsUnder(preset) {
  const finds = [...recall(`find ${preset}`).keys()].map((deal) => {
    const key = `${preset} ${deal}`;
    if (!replayed.has(key)) replayed.set(key, playFind(deal, preset));
    return replayed.get(key);
  });
  // Ties are settled alike in every tab, or two might each drop the find that the other kept.
  return finds.filter(Boolean).sort((one, other) => other.cards - one.cards || (one.deal < other.deal ? -1 : 1));
}

function keepFinds(preset, finds) {
  for (const { deal } of finds) remember(`find ${preset} ${deal}`, "");
  for (const { deal } of findsUnder(preset).slice(FINDS_KEPT)) {
    const key = `beggar find ${preset} ${deal}`;
    if (!unsaved.delete(key)) localStorage.removeItem(key);
  }
}

/** Of so many games, some `reached` a set length, and ran past it by an `excess` of cards in all. */
function addedUp(texts) {
  const rows = texts.filter((text) => /^\d{1,20} \d{1,20} \d{1,20}$/.test(text)).map((text) => text.split(" "));
  const [games, reached, excess] = upTo(3).map((column) => sum(rows.map((row) => Number(row[column]))));
  return { games, reached, excess };
}

const totalsUnder = (preset) => addedUp([...recall(`totals ${preset}`).values()]);
const totalsText = ({ games, reached, excess }) => `${games} ${reached} ${excess}`;

function addToTotals(preset, more) {
  const own = recall(`totals ${preset}`).get(TAB) ?? "";
  remember(`totals ${preset} ${TAB}`, totalsText(addedUp([own, totalsText(more)])));
}

/** Write a list as formats/table.py does, with an apostrophe before what a spreadsheet would run. */
function findsAsCsv(preset, finder) {
  const cell = (value) => {
    const text = String(value).replace(/^[-=+@]/, "'$&");
    return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const name = finder.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const rows = findsUnder(preset).map(({ deal, cards, tricks }) => [deal, cards, tricks, preset, name]);
  return [["deal", "cards", "tricks", "rules", "finder"], ...rows].map((row) => `${row.map(cell).join()}\n`).join("");
}
