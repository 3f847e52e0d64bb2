// Showing a table: the cards, the seats and the commentary.

const MOST_LARGE_SEATS = 8;
const MOST_NAMED = 2;
const SMALLEST_PILE_FONT = 15; // pixels
const SMALLEST_SEAT_FONT = 11;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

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
    element.classList.toggle("owed", state === "is owed");
  });
  write("#said", last ? whatHappened(last, table) : "The cards are dealt. Who will win?");
  write("#next", next ? whatComes(next, last) : "");
  write("#progress", progress(table, last));
  find("#slider").value = inFirstRound(table.moment);
  find("#slider").setAttribute("aria-valuetext", progress(table, last));
  sizePile(table.pile.length);
  keepInView(find(".on-turn"));
  if (!find("#result").hidden) keepInView(find("#commentary"));
}

/** Scroll a table that is too full for the screen. scrollIntoView would move a notebook as well. */
function keepInView(part) {
  const felt = find("#table");
  const [inner, outer] = [part, felt].map((element) => element.getBoundingClientRect());
  const margin = 2 * felt.clientTop;
  felt.scrollTop += Math.min(inner.top - outer.top - margin, Math.max(inner.bottom - outer.bottom + margin, 0));
}

/** Give the pile the largest cards that fit its place, in rows that leave every corner showing. */
function sizePile(cards) {
  const place = find("#pile-place");
  const height = parseFloat(getComputedStyle(place).minHeight);
  const width = place.clientWidth;
  // These measures, in ems, are those of #pile in table.css.
  const inRow = (size) => Math.max(1, Math.floor((width / size - 1.45) / 1.05));
  let size = height / 3.5;
  while (size > SMALLEST_PILE_FONT && (Math.ceil(cards / inRow(size)) + 1) * 1.75 * size > height + 1) size--;
  find("#pile").style.fontSize = `${size}px`;
  find("#pile").style.setProperty("--columns", Math.min(Math.max(cards, 1), inRow(size)));
}

/** A crowd gets small seats. Once few of it are left, the others make room for large ones. */
function arrangeSeats(table) {
  const crowded = seats.length - table.out.size > MOST_LARGE_SEATS;
  const gone = seats.length > MOST_LARGE_SEATS && !crowded ? table.out : new Set();
  find("#table").dataset.seating = crowded ? "crowd" : seats.length === 2 ? "pair" : "party";
  if (crowded) sizeCrowd();
  seats.forEach((element, seat) => (element.hidden = gone.has(seat)));
  const list = names.filter((_, seat) => gone.has(seat)).join(", ");
  write("#gone", list && `Out: ${list.replaceAll(", Player ", ", ")}`);
}

/** Let a crowd's seats share the part of the table that the pile leaves. */
function sizeCrowd() {
  const felt = find("#table");
  const squareEms = felt.matches(".face-down") ? 50 : 110; // for each seat, with its share of the rest
  const size = Math.sqrt((felt.offsetWidth * felt.offsetHeight) / (seats.length * squareEms));
  felt.style.setProperty("--seat-font", `clamp(${SMALLEST_SEAT_FONT}px, ${size}px, 1.5rem)`);
}

function stateOf(seat, table, last, next) {
  if (table.out.has(seat)) return "out";
  if (!next) return "wins";
  if (seat !== next.seat) return seat === last?.creditor ? "is owed" : "";
  return { plays: "to play", pays: `owes ${last?.owed}`, takes: "takes" }[next.kind];
}

function whatHappened(move, table) {
  const cards =
    move.kind === "takes"
      ? `the pile of ${counted(move.size, "card")}`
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
  if (move.kind === "plays") return `${name} to play.`;
  return `${name} owes ${counted(last.owed, "card")} to ${names[last.creditor]}.`;
}

function ending({ cards, tricks, winner, period }) {
  if (!period) return `${names[winner]} wins after ${counted(cards, "card")}.`;
  const start = `trick ${figure(tricks - period.tricks + 1)}, card ${figure(cards - period.cards + 1)}`;
  const again = `brings the same pattern of ranks back every ${counted(period.cards, "card")}`;
  return `The game never ends. Its cycle starts at ${start}, and ${again}.`;
}

function progress(table, last) {
  const trick = table.tricksTaken + (last?.kind === "takes" ? 0 : 1);
  const rounds = roundsDone(table.moment);
  const parts = [`Trick ${figure(trick)}`, `${counted(table.cardsPlayed, "card")} played`];
  if (table.pile.length) parts.push(`${table.pile.length} in the pile`);
  if (rounds) parts.push(`round ${rounds + 1} of the cycle`);
  return parts.join(", ");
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
