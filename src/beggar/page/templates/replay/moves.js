// The moves of the game on show, and where they leave the cards. A move plays a card or takes the
// pile, and a "moment" is the number of moves made so far. A card is its element on the page.

let moves, winner, loops, cycleStart, period, lastMoment;

/** Moves name seats and not cards, so those of a cycle also serve for its later rounds. */
function makeMoves(deal, rules, outcome) {
  const game = new Game(deal, rules);
  moves = [];
  const watch = (event) =>
    event.kind === "out" ? moves.at(-1).out.push(event.seat) : moves.push({ out: [], ...event });
  while (game.tricks < outcome.tricks) game.playTrick(watch);
  winner = outcome.winner;
  loops = outcome.period !== null;
  period = loops ? outcome.period.cards + outcome.period.tricks : moves.length;
  cycleStart = moves.length - period;
  lastMoment = loops ? Infinity : moves.length;
}

/** How often a loop has gone back to the start of its cycle by this moment. */
function roundsDone(moment) {
  return moment > moves.length ? Math.ceil((moment - moves.length) / period) : 0;
}

/** The same moment in a loop's first round. */
function inFirstRound(moment) {
  return moment - roundsDone(moment) * period;
}

/** The moment at a place on the slider. A place in the cycle stays in the round of `now`. */
function inRoundOf(now, place) {
  const rounds = roundsDone(now);
  return rounds && place >= cycleStart ? Math.max(place, cycleStart + 1) + rounds * period : place;
}

/** The move that leads to a moment; none before the start or after the end. */
function moveInto(moment) {
  return moment <= lastMoment ? moves[inFirstRound(moment) - 1] : undefined;
}

/** The nearest moment between two tricks, going back (-1) or on (+1). */
function trickBoundary(moment, direction) {
  do moment += direction;
  while (moveInto(moment) && moveInto(moment).kind !== "takes");
  return moment;
}

class Table {
  moment = 0;
  hands = dealt.map((hand) => [...hand]);
  pile = [];
  out = new Set([...dealt.keys()].filter((seat) => !dealt[seat].length));
  cardsPlayed = 0;
  tricksTaken = 0;

  /** The table at a moment. The way back is to deal again and go forward. */
  at(moment) {
    const table = moment < this.moment ? new Table() : this;
    while (table.moment < moment) table.makeMove();
    return table;
  }

  makeMove() {
    const move = moveInto(++this.moment);
    const hand = this.hands[move.seat];
    if (move.kind === "takes") {
      hand.push(...(move.reversed ? this.pile.reverse() : this.pile));
      this.pile = [];
      this.tricksTaken++;
    } else {
      this.pile.push(hand.shift());
      this.cardsPlayed++;
    }
    for (const seat of move.out) this.out.add(seat);
  }
}
