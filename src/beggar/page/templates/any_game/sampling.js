// Playing many random games, a slice at a time so that the page keeps answering.

const SLICE = 25; // milliseconds
const MOST_PLAYED = 4 * most.replayed; // This decides every game that is short enough to replay.

function shuffle(items, random = Math.random) {
  for (let last = items.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [items[last], items[other]] = [items[other], items[last]];
  }
  return items;
}

/** The first seats get any extra cards. */
const dealtSizes = (deck, players) => upTo(players).map((seat) => Math.ceil((sum(deck) - seat) / players));

/** The cards of a deck that no hand is known to hold. */
function unseenCards(deck, known) {
  const seen = known.flat();
  return deck.flatMap((count, card) => Array(count - seen.filter((each) => each === card).length).fill(card));
}

/** Give a function that deals hands of these sizes, each with its known cards somewhere in it. */
function dealer(deck, sizes, known = sizes.map(() => [])) {
  const unseen = unseenCards(deck, known);
  return () => {
    let next = 0;
    shuffle(unseen);
    return sizes.map((size, seat) => {
      const hand = unseen.slice(next, (next += size - known[seat].length));
      return known[seat].length ? shuffle(hand.concat(known[seat])) : hand;
    });
  };
}

/** What the games so far came to. As in `beggar forecast`, an undecided game counts as a loop. */
class Tally {
  wins = [];
  lengths = new Map(); // the games that ended, by their cards
  finished = 0;
  loops = 0;
  longest = null;

  constructor(deal, rules, leader = 0) {
    Object.assign(this, { deal, rules, leader });
  }

  get games() {
    return this.finished + this.loops;
  }

  playOne() {
    const hands = this.deal();
    const { winner, cards } = outcomeOf({ hands, leader: this.leader }, this.rules, MOST_PLAYED);
    if (winner === null) {
      this.loops++;
      return;
    }
    this.finished++;
    this.wins[winner] = (this.wins[winner] ?? 0) + 1;
    this.lengths.set(cards, (this.lengths.get(cards) ?? 0) + 1);
    if (cards > (this.longest?.cards ?? 0)) this.longest = { cards, hands };
  }

  /** Play at least one game, and then until there are this many or a slice of time is up. */
  playSlice(games) {
    const end = performance.now() + SLICE;
    do this.playOne();
    while (this.games < games && performance.now() < end);
  }

  /** The fewest cards within which this share of the games that end are over. */
  quantile(share) {
    let over = 0;
    const lengths = [...this.lengths.keys()].sort((a, b) => a - b);
    return lengths.find((cards) => (over += this.lengths.get(cards)) / this.finished >= share);
  }
}

let work = null; // There is one job at a time: the timer of its next slice.
const stopWork = () => clearTimeout(work);

/** Run a generator to its end, waiting for as many milliseconds as it yields. */
function startWork(job) {
  stopWork();
  const { done, value } = job.next();
  if (!done) work = setTimeout(startWork, value, job);
}
