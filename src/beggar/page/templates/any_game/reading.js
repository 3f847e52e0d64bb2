// Text to rules, names, hands and games, and a game back to its link.

const given = JSON.parse(find("#given").textContent);
const { presets, most } = given;
const LONGEST_LINK = 20_000;
const KINDS = ["ordinary card", "jack", "queen", "king", "ace", "joker"];
const FACES = { T: "10", J: "Jack", Q: "Queen", K: "King", A: "Ace", X: "Joker" };
const HOUSE_RULES = {
  pickup: ["first-first", "last-first"],
  out: ["on-turn", "at-once"],
  lead: ["taker", "payer"],
};

/** Something for the user to mend. One that has a seat belongs beside that hand. */
class Mistake extends Error {
  constructor(message, seat = null) {
    super(message);
    this.seat = seat;
  }
}

/** Do something, and give the mistake that stopped it, if one did. */
function mistakeIn(action) {
  try {
    action();
    return null;
  } catch (error) {
    if (error instanceof Mistake) return error;
    throw error;
  }
}

const quoted = (text) => `“${text.length > 30 ? `${text.slice(0, 30)}…` : text}”`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const upTo = (count) => [...Array(count).keys()];

/** A deck counts the cards of each of the RANKS. */
const deckText = (deck) =>
  [1, 2, 3, 4, 5, 0]
    .filter((card) => deck[card])
    .map((card) => `${RANKS[card]}=${deck[card]}`)
    .join(",");

function readDeck(text) {
  const deck = Array(RANKS.length).fill(0);
  for (const part of text.toUpperCase().split(",")) {
    const [, rank, count] = part.trim().match(/^([-JQKAX])=(\d{1,9})$/) ?? [];
    if (!rank || deck[RANKS.indexOf(rank)])
      throw new Mistake(`Cannot read ${quoted(part)} in the deck: count each rank once, as in J=2,Q=2,-=14.`);
    deck[RANKS.indexOf(rank)] = Number(count);
  }
  if (sum(deck) < 2 || sum(deck) > most.cards)
    throw new Mistake(`A deck has 2 to ${most.cards} cards, not ${figure(sum(deck))}.`);
  return deck;
}

/** Read rules such as "standard,lead=payer", and any other deck than the preset's. */
function readRules(text, otherDeck) {
  const parts = text
    .toLowerCase()
    .split(",")
    .map((part) => part.trim());
  const preset = parts[0].includes("=") ? "standard" : parts.shift();
  if (!Object.hasOwn(presets, preset))
    throw new Mistake(`There are no rules called ${quoted(preset)}: choose ${Object.keys(presets).join(", ")}.`);
  const keys = Object.keys(HOUSE_RULES);
  const known = keys.flatMap((key) => HOUSE_RULES[key].map((word) => `${key}=${word}`));
  const wrong = parts.find((part) => !known.includes(part));
  if (wrong !== undefined) throw new Mistake(`There is no house rule ${quoted(wrong)}: choose ${known.join(", ")}.`);
  const words = { ...presets[preset], ...Object.fromEntries(parts.map((part) => part.split("="))) };
  const changes = keys.filter((key) => words[key] !== presets[preset][key]).map((key) => `${key}=${words[key]}`);
  const deck = otherDeck ? readDeck(otherDeck) : words.deck;
  return {
    text: [preset, ...changes].join(","),
    preset,
    words,
    deck,
    otherDeck: deckText(deck) === deckText(words.deck) ? null : deckText(deck),
    isItalian: preset === "camicia" && !deck[4] && !deck[5],
    lastCardFirst: words.pickup === "last-first",
    outAtOnce: words.out === "at-once",
    payerLeads: words.lead === "payer",
  };
}

const rulesInWords = ({ text, otherDeck }) => `${text} rules${otherDeck ? `, deck ${otherDeck}` : ""}`;
const packOf = (rules) => given.packs[rules.isItalian ? "italian" : "french"];
const numbered = (seat) => `Player ${seat + 1}`;
const namesIn = (text) => (text.trim() ? text.trim().replace(/,$/, "").split(",") : []);

/** Whoever is not named gets a number. */
function readNames(text, players) {
  const typed = namesIn(text);
  const called = upTo(players).map((seat) => typed[seat]?.trim().replace(/\s+/g, " ") || numbered(seat));
  called.forEach((name, seat) => {
    if ([...name].length > most.letters)
      throw new Mistake(`The name ${quoted(name)} is over ${most.letters} letters: shorten it.`);
    if (/[\p{Cc}\p{Cs}]/u.test(name)) throw new Mistake(`The name ${quoted(name)} cannot be shown: type it again.`);
    if (called.indexOf(name) < seat)
      throw new Mistake(`Two players are called ${quoted(name)}: give each their own name.`);
  });
  return called;
}

/** The cards of a hand as they are written: "7", "10", "J" or "-". */
const signsIn = (text) => text.toUpperCase().match(/10|[^\s,]/gu) ?? [];
const isInRanks = (texts) => /[2-9T]|10/i.test(texts.join()) && !texts.join().includes("-");

function readHands(texts, rules) {
  // As on the command line, it takes an ace to show that ranks are those of the Italian pack.
  const penalties = rules.isItalian && isInRanks(texts) && /a/i.test(texts.join("")) ? "-A23" : RANKS;
  return texts.map((text, seat) =>
    signsIn(text).map((sign) => {
      if (!/^(10|[-2-9TJQKAX])$/.test(sign))
        throw new Mistake(`${quoted(sign)} is not a card: use 2 to 10 or -, and J, Q, K, A or X for a joker.`, seat);
      const card = Math.max(penalties.indexOf(sign), 0);
      if (!rules.deck[card])
        throw new Mistake(`This pack has no ${KINDS[card]}: correct the hand, or choose other rules.`, seat);
      return card;
    }),
  );
}

/** Refuse the first hand that brings more cards of a kind than the deck has. */
function checkAgainstDeck(hands, deck) {
  const seen = deck.map(() => 0);
  hands.forEach((hand, seat) => {
    for (const card of hand) seen[card]++;
    const card = seen.findIndex((count, kind) => count > deck[kind]);
    if (card >= 0)
      throw new Mistake(`That makes ${counted(seen[card], KINDS[card])}, and the pack has ${deck[card]}.`, seat);
  });
}

/** Check that a game can start from hands of these sizes. */
function checkTable(sizes, leader) {
  if (sum(sizes) > most.cards)
    throw new Mistake(`The deal has ${figure(sum(sizes))} cards: the limit is ${most.cards}.`);
  if (sizes.filter(Boolean).length < 2) throw new Mistake("There is no game: give at least two players a card.");
  if (!sizes[leader]) throw new Mistake("A player without cards cannot lead: choose another.", leader);
}

/** Read what follows the # of a game's link. */
function readLink(link) {
  if (link.length > LONGEST_LINK) throw new Mistake("It is far too long to be a game: ask for it again.");
  const fields = new URLSearchParams(link);
  const keys = [...fields.keys()];
  const wrong = keys.find(
    (key, place) => !["deal", "rules", "deck", "names", "leader"].includes(key) || keys.indexOf(key) < place,
  );
  if (wrong !== undefined)
    throw new Mistake(
      `Cannot use ${quoted(wrong)}: a link gives a deal, and any rules, deck, names and leader, once each.`,
    );
  const texts = (fields.get("deal") ?? "").split("/");
  if (texts.length < 2 || texts.length > most.players)
    throw new Mistake(`A deal needs 2 to ${most.players} hands, with / between them.`);
  const rules = readRules(fields.get("rules") || "standard", fields.get("deck"));
  const hands = readHands(texts, rules);
  const named = namesIn(fields.get("names") ?? "").length;
  if (named > hands.length)
    throw new Mistake(`There are ${named} names for ${hands.length} players: give one for each.`);
  const called = readNames(fields.get("names") ?? "", hands.length);
  const who = fields.get("leader");
  const leader = who
    ? upTo(hands.length).find((seat) => who === String(seat + 1) || who === called[seat])
    : hands.findIndex((hand) => hand.length);
  if (leader === undefined) throw new Mistake(`There is no player ${quoted(who)} to lead: give 1 to ${hands.length}.`);
  checkTable(
    hands.map((hand) => hand.length),
    leader,
  );
  return { texts, deal: { hands, leader }, rules, names: called };
}

const hasNames = (called) => called.some((name, seat) => name !== numbered(seat));

function linkTo(deal, { rules, names }, leader = 0) {
  const fields = {
    deal,
    rules: rules.text,
    deck: rules.otherDeck,
    names: hasNames(names) && names.join(),
    leader: leader && leader + 1,
  };
  const escaped = (value) => encodeURIComponent(value).replace(/%2[CF]|%3D/g, decodeURIComponent);
  return `#${Object.entries(fields)
    .filter(([, value]) => value)
    .map(([key, value]) => `${key}=${escaped(value)}`)
    .join("&")}`;
}
