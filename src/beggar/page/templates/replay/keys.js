// What the keys do.

const KEYS = {
  " ": "play",
  ArrowLeft: "card-back",
  ArrowRight: "card-on",
  PageUp: "card-back", // these two are what a presenter's clicker sends
  PageDown: "card-on",
  Home: "to-start",
  End: "to-end",
  h: "turn-hands",
  r: "show-result",
  "?": "help",
};
const SHIFTED_KEYS = {
  ArrowLeft: "trick-back",
  ArrowRight: "trick-on",
  PageUp: "leap-back",
  PageDown: "leap-on",
};
const SLIDER_KEYS = { ArrowDown: "leap-back", ArrowUp: "leap-on" };

// A control keeps the focus after a click, but only one that was reached with Tab may take keys.
let clicked = false;
document.addEventListener("pointerdown", () => (clicked = true));

function actionOf({ key, shiftKey, target }) {
  if (key === " " && !clicked && target.matches("button")) return undefined;
  return (
    (shiftKey && SHIFTED_KEYS[key]) ||
    (target.matches("#slider") && SLIDER_KEYS[key]) ||
    KEYS[key] ||
    KEYS[key.toLowerCase()]
  );
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") clicked = false;
  if (event.altKey || event.ctrlKey || event.metaKey || find("#help").open || find("#replay").hidden) return;
  if (event.target.matches("select") && ["Home", "End"].includes(event.key)) return; // the list's own
  const action = actionOf(event);
  if (clicked && event.target.matches("button, select")) event.target.blur();
  // Firefox lets a list that has the focus act on a key, even one that was prevented.
  if (action && event.target.matches("select")) event.target.blur();
  if (!action) return;
  event.preventDefault();
  ACTIONS[action]();
});
