// The pools of hands that the shader deals from, as in kernels/sieve/hands.py.

/**
 * Deal a pool: its hands' `cards` end to end, and the same `coded` for the shader. Each player has
 * half of the jacks, and half of the other penalty cards, which the text `series` shares out.
 */
function dealPool({ rules, layout, sieve }, seat, series) {
  const fixed = diceFor(series);
  const [ordinary, jacks, ...rest] = rules.deck.map((count, card) => Array(count).fill(card));
  const share = [...jacks, ...shuffle(rest.flat(), fixed)].filter((_, place) => place % 2 === seat);
  const dice = series === sieve.check.series ? fixed : Math.random;
  const hands = Array.from({ length: sieve.pool }, () => dealHand(share, ordinary.length / 2, rules, dice));
  const numbers = hands.map((hand) => codeHand(hand, seat, layout.demandBits, rules.lastCardFirst));
  return {
    cards: joined(hands, Uint8Array),
    coded: seat ? joined(numbers, Uint32Array) : planesOf(numbers, layout.cardBits, sieve),
  };
}

/** Where the pile goes under first card first, a hand ends as a trick does. */
function dealHand(share, ordinary, rules, dice) {
  const hand = [...share];
  const last = rules.lastCardFirst ? 0 : shuffle(hand, dice).pop();
  for (let card = last; card < ordinary; card++) hand.push(0);
  shuffle(hand, dice);
  if (last) hand.push(last);
  for (let card = 0; card < last; card++) hand.push(0);
  return hand;
}

/** Code a hand as if it had been won in tricks. kernels/sieve/layout.py explains the codes. */
function codeHand(hand, seat, demandBits, lastCardFirst) {
  const demands = [];
  const gaps = [0]; // the ordinary cards above each penalty card, and below the last
  for (const card of hand) {
    if (card) gaps[demands.push(card)] = 0;
    else gaps[demands.length]++;
  }
  const firstCode = 1 << demandBits;
  const codes = gaps.map((gap, nth) => {
    const paidFor = lastCardFirst ? (demands[nth] ?? 0) : nth ? demands[nth - 1] : 1;
    return gap < paidFor ? gap : gap - paidFor + firstCode;
  });

  const queue = [];
  let pile = 0;
  demands.forEach((demand, nth) => {
    const code = codes[lastCardFirst ? nth + 1 : nth];
    // The queue holds each pile as it was played. The payer's next card stays apart, in front.
    for (let place = nth; place > pile; place--) queue[place] = queue[place - 1];
    queue[pile] = (code << demandBits) | (demand - 1);
    if (!lastCardFirst || code >= firstCode || (seat && !nth)) pile = nth + 1;
  });
  return seat ? [gaps[0] + 1, ...queue] : [...queue, codes[0]];
}

/** Give a plane for each bit of each of a hand's numbers, with 32 hands to a word. */
function planesOf(numbers, bits, { words, leaderWords }) {
  const planes = new Uint32Array(numbers[0].length * bits * leaderWords);
  numbers.forEach((row, hand) => {
    for (let nth = 0, at = hand >> 5; nth < row.length; nth++) {
      for (let bit = 0; bit < bits; bit++, at += leaderWords) planes[at] |= ((row[nth] >> bit) & 1) << (hand & 31);
    }
  });
  for (let at = 0; at < planes.length; at += leaderWords) planes.copyWithin(at + words, at, at + leaderWords - words);
  return planes;
}
