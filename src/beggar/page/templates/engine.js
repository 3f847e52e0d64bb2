// The rules, as game/engine.py defines them. Nothing here touches a page, so a worker can run it.
// A card is the number of cards that it demands, a hand lists its top card first, and seats count
// from 0. A deal is {hands, leader}, and rules are {lastCardFirst, outAtOnce, payerLeads}.

const RANKS = "-JQKAX";

const dealText = (hands) => hands.map((hand) => hand.map((card) => RANKS[card]).join("")).join("/");

/** A game between two tricks. Once it is over, its leader is the winner. */
class Game {
  cards = 0;
  tricks = 0;

  constructor({ hands, leader }, rules) {
    this.hands = hands.map((hand) => [...hand]);
    this.leader = leader;
    this.rules = rules;
    this.seats = [...hands.keys()].filter((seat) => hands[seat].length); // those who are still in
  }

  get isOver() {
    return this.seats.length < 2;
  }

  leftOf(seat) {
    for (const other of this.seats) if (other > seat) return other;
    return this.seats[0];
  }

  putOutIfEmpty(seat, watch) {
    if (this.hands[seat].length) return;
    this.seats = this.seats.filter((other) => other !== seat);
    watch?.({ kind: "out", seat });
  }

  /** Play one trick, or as much of it as the game lasts. `watch` is told all that happens. */
  playTrick(watch) {
    const { hands, rules } = this;
    const pile = [];
    let turn = this.leader;
    let creditor = null;
    let owed = 0;
    this.tricks++;

    while (!this.isOver) {
      if (!hands[turn].length) {
        this.putOutIfEmpty(turn, watch);
        turn = this.leftOf(turn); // who also inherits what is still owed
        continue;
      }

      const seat = turn;
      const kind = owed ? "pays" : "plays";
      const card = hands[seat].shift();
      pile.push(card);
      this.cards++;
      if (card) creditor = seat;
      owed = card || Math.max(owed - 1, 0);
      watch?.({ kind, seat, owed, creditor });

      if (creditor !== null && !owed) {
        if (rules.lastCardFirst) pile.reverse();
        for (const won of pile) hands[creditor].push(won);
        watch?.({ kind: "takes", seat: creditor, size: pile.length, reversed: rules.lastCardFirst });
        for (const each of this.seats) this.putOutIfEmpty(each, watch);
        if (!rules.payerLeads) this.leader = creditor;
        else this.leader = hands[seat].length ? seat : this.leftOf(seat);
        return;
      }

      if (rules.outAtOnce) {
        for (const each of this.seats) if (each !== creditor) this.putOutIfEmpty(each, watch);
      }
      if (card || !owed || !this.seats.includes(seat)) turn = this.leftOf(seat);
    }
    this.leader = this.seats[0];
  }

  hasPositionOf({ hands, leader }) {
    const same = (hand, seat) =>
      hand.length === hands[seat].length && hand.every((card, place) => card === hands[seat][place]);
    return this.leader === leader && this.hands.every(same);
  }
}

/**
 * Play a deal to its end, or to the first position that comes back. If `limit` cards bring neither
 * the end nor the proof of a loop, which takes up to three times as long as the loop's first
 * return, it has neither a winner nor a period.
 */
function outcomeOf(deal, rules, limit) {
  const game = new Game(deal, rules);
  const outcome = ({ cards, tricks, hands }, winner, period) => ({ cards, tricks, hands, winner, period });
  // Brent's method: compare each position with a mark, which moves on each time the game doubles.
  let mark = { ...deal, cards: 0, tricks: 0 };
  while (game.cards < limit) {
    game.playTrick();
    if (game.isOver) return outcome(game, game.leader, null);
    if (game.hasPositionOf(mark)) {
      const period = { cards: game.cards - mark.cards, tricks: game.tricks - mark.tricks };
      return outcome(firstReturn(deal, rules, period), null, period);
    }
    if (game.cards >= 2 * mark.cards) mark = { ...game, hands: game.hands.map((hand) => [...hand]) };
  }
  return outcome(game, null, null);
}

/** Two games, one period apart, meet where the cycle starts. */
function firstReturn(deal, rules, period) {
  const [behind, ahead] = [new Game(deal, rules), new Game(deal, rules)];
  while (ahead.tricks < period.tricks) ahead.playTrick();
  while (!ahead.hasPositionOf(behind)) {
    behind.playTrick();
    ahead.playTrick();
  }
  return ahead;
}
