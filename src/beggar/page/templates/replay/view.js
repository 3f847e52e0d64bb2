// Showing a table: the cards, the seats and the commentary.

const names = seats.map((seat) => find(".name", seat).textContent);
const MOST_LARGE_SEATS = 8;
const MOST_NAMED = 2;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const counted = (number, thing) => `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;

function showTable(table) {
  const last = moveInto(table.moment);
  const next = moveInto(table.moment + 1);
  find("#pile").replaceChildren(...table.pile);
  arrangeSeats(table);
  seats.forEach((element, seat) => {
    const state = stateOf(seat, table, last, next);
    find(".hand", element).replaceChildren(...table.hands[seat]);
    find(".count", element).textContent = table.hands[seat].length;
    find(".state", element).textContent = state;
    element.classList.toggle("out", table.out.has(seat));
    element.classList.toggle("on-turn", seat === (next ? next.seat : winner));
  });
  write("#said", last ? whatHappened(last, table) : "The cards are dealt. Who will win?");
  write("#next", next ? whatComes(next, last) : "");
  write("#progress", progress(table, last));
  find("#slider").value = inFirstRound(table.moment);
  find("#slider").setAttribute("aria-valuetext", progress(table, last));
}

/** A crowd gets small seats. Once few of it are left, the others make room for large ones. */
function arrangeSeats(table) {
  const crowded = seats.length - table.out.size > MOST_LARGE_SEATS;
  const gone = seats.length > MOST_LARGE_SEATS && !crowded ? table.out : new Set();
  find("#table").dataset.seating = crowded ? "crowd" : seats.length === 2 ? "pair" : "party";
  seats.forEach((element, seat) => (element.hidden = gone.has(seat)));
  const list = names.filter((_, seat) => gone.has(seat)).join(", ");
  write("#gone", list && `Out: ${list.replaceAll(", Player ", ", ")}`);
}

/** Set an element's text, unless a screen reader would only hear the same words again. */
function write(selector, text) {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

function stateOf(seat, table, last, next) {
  if (table.out.has(seat)) return "out";
  if (!next) return "wins";
  if (seat !== next.seat) return "";
  return { plays: "to play", pays: `owes ${last?.owed}`, takes: "takes" }[next.kind];
}

function whatHappened(move, table) {
  const cards =
    move.kind === "takes"
      ? `the pile of ${counted(move.order.length, "card")}`
      : table.pile.at(-1).getAttribute("aria-label");
  return `${names[move.seat]} ${move.kind} ${cards}.\n${whoLeaves(move.out)}`.trim();
}

function whoLeaves(out) {
  if (out.length > MOST_NAMED) return `${out.length} players are out.`;
  return out.map((seat) => `${names[seat]} is out.`).join(" ");
}

function whatComes(move, last) {
  const name = names[move.seat];
  if (move.kind === "takes") return `Paid in full: the pile goes to ${name}.`;
  return move.kind === "pays" ? `${name} owes ${counted(last.owed, "card")}.` : `${name} to play.`;
}

function progress(table, last) {
  const trick = table.tricksTaken + (last?.kind === "takes" ? 0 : 1);
  const rounds = roundsDone(table.moment);
  const parts = [`Trick ${trick.toLocaleString("en")}`, `${counted(table.cardsPlayed, "card")} played`];
  return [...parts, ...(rounds ? [`round ${rounds + 1} of the cycle`] : [])].join(", ");
}

/** Make a change to the page, and let the cards on the table glide to their new places. */
function gliding(change, milliseconds) {
  if (reducedMotion.matches) return change();
  const cards = dealt.flat();
  const before = cards.map((card) => card.getBoundingClientRect());
  change();
  for (const animation of document.getAnimations()) animation.cancel();
  const after = cards.map((card) => card.getBoundingClientRect());
  cards.forEach((card, index) => {
    const [from, to] = [before[index], after[index]];
    if (from.x === to.x && from.y === to.y) return;
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width})`;
    card.animate({ transform: [start, "none"] }, { duration: milliseconds, easing: "ease-out" });
  });
}
