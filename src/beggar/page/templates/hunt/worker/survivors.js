// Playing the sieve's survivors exactly, and backwards as in kernels/backward/packed_walk.py.
// A game is its two `hands`, the leader's first, and the `cards` that it plays from there.

const LONGEST_PLAYED = 100_000; // Only an endless game goes on for so long.
const SEARCHED_FOR_BRANCHES = 32;
const RING = 64; // Each hand goes round so many places of `held`.
const [held, pile] = [new Uint8Array(2 * RING), new Uint8Array(RING)];

/** Give the survivors' own lengths, and the longest equal deals that lead to the best of them. */
function followUp({ rules, sieve, beyondLine }, survivors, toBeat) {
  const began = performance.now();
  const size = rules.deck.reduce((cards, more) => cards + more) / 2;
  const [lengths, lines] = [[], []];
  for (let at = 0; at < survivors.length; at += 2 * size) {
    const hands = [[], []];
    for (let nth = 0; nth < 2 * size; nth++) hands[nth < size ? 0 : 1].push(survivors[at + nth]);
    const start = { hands, cards: cardsPlayed(hands, rules) };
    if (start.cards >= LONGEST_PLAYED) continue;
    lengths.push(start.cards);
    const { best, furthest } = walkBack(start, rules, Infinity);
    if (furthest + beyondLine > toBeat) lines.push({ start, best, furthest });
  }
  const finds = lines
    .sort((one, other) => other.furthest - one.furthest)
    .slice(0, SEARCHED_FOR_BRANCHES)
    .map(({ start, best }) => walkBack(start, rules, best.cards - sieve.branch).best)
    .filter(({ cards }) => cards > toBeat)
    .map(({ hands, cards }) => ({ deal: dealText(hands), cards }));
  return { finds, lengths, seconds: (performance.now() - began) / 1000 };
}

function checksum(_, survivors) {
  return survivors.reduce((hash, card) => (Math.imul(hash, 31) + card) >>> 0, 0);
}

/** Count a game's cards several times as fast as engine.js, which plays only the finds again. */
function cardsPlayed([first, second], { lastCardFirst, outAtOnce }) {
  held.set(first);
  held.set(second, RING);
  // The player whose turn it is has the cards from `top` to `end`, in the ring that starts at `ring`.
  let [ring, top, end, otherTop, otherEnd] = [0, 0, first.length, 0, second.length];
  let [cards, laid, owed] = [0, 0, 0];
  while (top < end && cards < LONGEST_PLAYED) {
    const card = (pile[laid++] = held[ring + (top++ % RING)]);
    cards++;
    if (outAtOnce && !card && top === end) break;
    if (card || !owed) owed = card;
    else if (--owed) continue;
    else if (top === end) break;
    else {
      for (let nth = 0; nth < laid; nth++) {
        held[RING - ring + (otherEnd++ % RING)] = pile[lastCardFirst ? laid - 1 - nth : nth];
      }
      laid = 0;
    }
    if (outAtOnce && otherTop === otherEnd) break; // Their last card has just been answered.
    [ring, top, end, otherTop, otherEnd] = [RING - ring, otherTop, otherEnd, top, end];
  }
  return cards;
}

/**
 * Give the length of the longest game that leads to this one, and the best equal deal on the way.
 * Side branches are short, so they are only searched from games of `branchFrom` cards or more.
 */
function walkBack(start, rules, branchFrom) {
  const stack = [start];
  let [best, furthest] = [start, start.cards];
  while (stack.length) {
    const here = stack.pop();
    const [winner, loser] = here.hands;
    furthest = Math.max(furthest, here.cards);
    if (winner.length === loser.length && here.cards > best.cards) best = here;
    const [from, to] = rules.lastCardFirst
      ? [winner.length - 1, winner.length - 1]
      : pileStarts(winner, here.cards >= branchFrom);
    for (let place = from; place <= to; place++) {
      const earlier = trickBefore(here, place, rules.lastCardFirst ? -1 : 1);
      if (earlier) stack.push(earlier);
    }
  }
  return { best, furthest };
}

/** Give the first and last places in a hand at which its last pile may start, first card first. */
function pileStarts(hand, withBranches) {
  const penaltyAbove = (place) => {
    do place--;
    while (place >= 0 && !hand[place]);
    return place;
  };
  const winning = penaltyAbove(hand.length);
  if (winning < 0 || winning + hand[winning] !== hand.length - 1) return [0, -1];
  // A penalty card that was paid in full belongs to an earlier trick.
  let [first, paid] = [winning, penaltyAbove(winning)];
  while (paid >= 0 && paid + hand[paid] >= first) [first, paid] = [paid, penaltyAbove(paid)];
  if (withBranches) return [paid + 1, winning];
  // The line goes on only where the cards that the winner kept end as a trick does.
  return paid < 0 ? [0, first] : [paid + hand[paid] + 1, paid + hand[paid] + 1];
}

/** Read a trick from this place in the winner's hand, downwards or upwards, and hand it back. */
function trickBefore({ hands: [winner, loser], cards }, place, step) {
  const hands = [[], []];
  let [turn, owed] = [0, 0];
  for (; place >= 0 && place < winner.length; place += step) {
    hands[turn].push(winner[place]);
    if (winner[place] || !owed) [turn, owed] = [1 - turn, winner[place]];
    else if (--owed === 0) {
      const laid = hands[0].length + hands[1].length;
      for (let nth = 0; nth < winner.length - laid; nth++) hands[1 - turn].push(winner[nth]);
      for (const card of loser) hands[turn].push(card);
      return { hands, cards: cards + laid };
    }
  }
  return null;
}
