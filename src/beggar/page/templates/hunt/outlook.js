// What a hunt is likely to find if it goes on, by the reckoning of searching/outlook.py.

const [HOUR, DAY, YEAR] = [3600, 86_400, 365.25 * 86_400];
const MOST_ERROR = 0.2;

/** Give the forecast at this many games a second, or null until it is steady as far as the record. */
function outlookOf(finds, { games, reached, excess }, rate, record) {
  if (finds.length < FINDS_KEPT || !excess || games <= reached) return null;
  const length = finds.at(-1).cards;
  const decay = 1 / Math.log1p(reached / excess); // A game this much longer is e times rarer.
  if (Math.abs(record - length) / decay > MOST_ERROR * Math.sqrt(reached)) return null;

  // Any start that lies further than the bar from the end finds its whole line.
  const chances = (cards) => Math.max(cards - decay * Math.log(games / reached), 0) + decay;
  const wait = (cards) =>
    ((games / finds.length / rate) * Math.exp((cards - length) / decay) * chances(length)) / chances(cards);
  const likelyBest = (seconds) => {
    let cards = finds[0].cards;
    while (wait(cards) <= seconds / Math.LN2) cards++;
    return cards;
  };
  return { hour: likelyBest(HOUR), day: likelyBest(DAY), toPass: wait(record + 1) };
}

const twoFigures = (number) => Number(number.toPrecision(2));

function waitInWords(seconds) {
  const units = Object.entries({ year: YEAR, day: DAY, hour: HOUR, minute: 60 });
  const [unit, size] = units.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return counted(twoFigures(Math.ceil(seconds / size)), unit);
}
