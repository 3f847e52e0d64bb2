// How long do games last? A graph that fills as the page plays.

const BARS = 40;
const TICKS = 4;
const GAMES_IN_A_GO = 200_000; // Then it pauses, to spare a phone's battery.

let lengths, lengthsAreFor, isMeasuring;

PARTS.lengths = () => {
  const { rules, sizes } = settings;
  const asked = `${rulesInWords(rules)} ${sizes}`;
  const isNew = lengthsAreFor !== asked;
  if (isNew) lengths = new Tally(dealer(rules.deck, sizes), rules);
  lengthsAreFor = asked;
  measure(isNew || isMeasuring);
};

function measure(on) {
  isMeasuring = on;
  write("#keep-playing", on ? "Pause" : "Play more");
  if (on) startWork(fillGraph(lengths.games + GAMES_IN_A_GO));
  else stopWork();
  drawLengths();
}

/** It starts slowly enough to watch the bars grow. */
function* fillGraph(games) {
  while (lengths.games < games) {
    lengths.playSlice(Math.min(lengths.games * 1.08, games));
    drawLengths();
    yield lengths.games < 5000 ? 50 : 10;
  }
  measure(false);
}

function drawLengths() {
  const { finished, games, longest, loops } = lengths;
  const widths = upTo(6).flatMap((power) => [1, 2, 3, 5].map((first) => first * 10 ** power));
  const span = lengths.quantile(0.98) ?? 0;
  const width = widths.find((each) => each * BARS > span);
  const counts = Array(BARS).fill(0);
  for (const [cards, count] of lengths.lengths) if (cards < width * BARS) counts[Math.floor(cards / width)] += count;
  const tallest = Math.max(...counts, 10);
  find("#bars").replaceChildren(
    ...counts.map((count) => element("div", { style: `height: ${(100 * count) / tallest}%` })),
  );
  find("#axis").replaceChildren(
    ...upTo(TICKS).map((tick) => element("span", { textContent: figure((tick * width * BARS) / TICKS) })),
  );

  const beyond = finished - sum(counts);
  const facts = [
    `${counted(games, "game")} played.`,
    finished && `Half of those that ended took ${counted(lengths.quantile(0.5), "card")} or fewer.`,
    beyond && `${counted(beyond, "game")} ran off the graph, to ${figure(width * BARS)} cards or more.`,
    loops && `${counted(loops, "game")} did not end.`,
  ];
  write("#so-far", facts.filter(Boolean).join(" "));
  find("#longest").hidden = !longest;
  if (!longest) return;
  write("#longest", `Watch the longest so far: ${counted(longest.cards, "card")}`);
  find("#longest").href = linkTo(dealText(longest.hands), settings);
}

find("#keep-playing").addEventListener("click", () => measure(!isMeasuring));
