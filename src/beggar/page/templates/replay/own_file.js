// A game's own file: replay it, and say so if the result is not the reference engine's.

const given = JSON.parse(find("#given").textContent);
const { reference } = given;
const outcome = outcomeOf(given.deal, given.rules, 4 * reference.cards + 1000);
const isDecided = outcome.winner !== null || outcome.period !== null;
if (isDecided) openReplay(given, outcome);

const agrees =
  isDecided &&
  ending(outcome) === reference.ending &&
  outcome.tricks === reference.tricks &&
  dealText(outcome.hands) === reference.hands;
if (!agrees) {
  find("#alarm").hidden = false;
  write(
    "#alarm",
    `Do not trust this replay: its script disagrees with beggar's reference engine, which says: ` +
      `${reference.ending} Please report the deal ${reference.deal}, under ${given.rules.text} rules.`,
  );
}

// An index that lists a game twice names the row to which the way back leads.
if (location.hash && find("#back")) find("#back").hash = location.hash;
