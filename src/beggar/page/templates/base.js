// What every page's script uses. Text is only ever set as text, so a user's words cannot be markup.

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const copyOf = (template) => find(template).content.firstElementChild.cloneNode(true);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

const figure = (number) => number.toLocaleString("en");
const counted = (number, thing) => `${figure(number)} ${thing}${number === 1 ? "" : "s"}`;

/** Set an element's text, unless a screen reader would only hear the same words again. */
function write(selector, text, within = document) {
  if (find(selector, within).textContent !== text) find(selector, within).textContent = text;
}
