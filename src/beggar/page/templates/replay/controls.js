// Opening a replay, and what its buttons and slider do.

const LONGEST_GLIDE = 450; // milliseconds
const MOST_STEPS_A_SECOND = 20;

const button = (action) => find(`[data-action=${action}]`);
const isPressed = (action) => button(action).getAttribute("aria-pressed") === "true";
const leap = () => Math.ceil(moves.length / 10);

let table;
let timer = null;
let cycleSeen = false; // It stays marked until the game is started afresh.

/** Show a game that has a winner or a period. `cards` names each hand's real cards. */
function openReplay({ title, deal, rules, names, cards, colours }, outcome) {
  makeMoves(deal, rules, outcome);
  seatPlayers(names, colours, deal.hands, cards);
  Object.assign(find("#replay h1"), { textContent: title, title });
  write("#result", ending(outcome));
  write("#help-rules", rules.text);
  write("#help-deal", dealText(deal.hands));
  button("show-result").setAttribute("aria-pressed", false);
  find("#slider").max = moves.length;
  find("#replay").hidden = false;
  table = new Table();
  drawGraph();
  show();
}

function closeReplay() {
  pause();
  find("#help").close();
  find("#replay").hidden = true;
}

function show() {
  if (find("#replay").hidden) return;
  cycleSeen = loops && table.moment > 0 && (cycleSeen || table.moment >= moves.length);
  const revealed = isPressed("show-result") || cycleSeen || table.moment >= moves.length;
  find("#table").classList.toggle("face-down", !isPressed("turn-hands"));
  for (const seat of seats) find(".hand", seat).setAttribute("aria-hidden", !isPressed("turn-hands"));
  find("#result").hidden = !revealed;
  uncoverGraph(revealed ? moves.length : table.moment);
  showTable(table);
}

function goTo(moment, glide = 0) {
  table = table.at(Math.max(0, Math.min(moment, lastMoment)));
  if (glide) gliding(show, glide);
  else show();
}

function stepTo(moment, glide = LONGEST_GLIDE) {
  pause();
  goTo(moment, glide);
}

function showPlayButton(icon, caption) {
  find("use", button("play")).setAttribute("href", icon);
  find("span", button("play")).textContent = caption;
}

function pause() {
  clearTimeout(timer);
  timer = null;
  showPlayButton("#paused", "Play");
}

function play() {
  if (table.moment === lastMoment) goTo(0);
  showPlayButton("#playing", "Pause");
  playOn();
}

function playOn() {
  const speed = Number(find("#speed").value);
  const stride = Math.ceil(speed / MOST_STEPS_A_SECOND);
  const wait = (1000 * stride) / speed;
  timer = setTimeout(playOn, wait);
  goTo(table.moment + stride, stride === 1 ? Math.min(wait, LONGEST_GLIDE) : 0);
  if (table.moment === lastMoment) pause();
}

function toggle(action) {
  button(action).setAttribute("aria-pressed", !isPressed(action));
  show();
}

function showHelp() {
  pause();
  find("#help").showModal();
}

const ACTIONS = {
  "play": () => (timer ? pause() : play()),
  "card-back": () => stepTo(table.moment - 1),
  "card-on": () => stepTo(table.moment + 1),
  "trick-back": () => stepTo(trickBoundary(table.moment, -1)),
  "trick-on": () => stepTo(trickBoundary(table.moment, +1)),
  "leap-back": () => stepTo(table.moment - leap(), 0),
  "leap-on": () => stepTo(table.moment + leap(), 0),
  "to-start": () => stepTo(0, 0),
  "to-end": () => stepTo(inRoundOf(table.moment, moves.length), 0),
  "turn-hands": () => toggle("turn-hands"),
  "show-result": () => toggle("show-result"),
  "help": showHelp,
};

for (const each of findAll("[data-action]")) {
  each.addEventListener("click", ACTIONS[each.dataset.action]);
}

find("#slider").addEventListener("input", (event) => {
  stepTo(inRoundOf(table.moment, event.target.valueAsNumber), 0);
});

addEventListener("resize", show);
addEventListener("pagehide", pause);
addEventListener("pageshow", show); // After Back, a browser may have moved the slider.
