// Showing only the rows of the rules and players that the reader chose.

const choices = find("#choices");

function showChosen() {
  const wanted = findAll("select", choices).filter((select) => select.value);
  for (const row of findAll("tr[id]")) row.hidden = wanted.some(({ name, value }) => row.dataset[name] !== value);
  for (const section of findAll("section")) section.hidden = !find("tr[id]:not([hidden])", section);
  write("#none", find("section:not([hidden])") ? "" : "No game here has these rules and players.");
}

if (choices) {
  choices.hidden = false;
  choices.addEventListener("change", () => {
    showChosen();
    (find("section:not([hidden])") ?? find("#none")).scrollIntoView();
  });
  addEventListener("pageshow", () => setTimeout(showChosen)); // After Back, the browser chooses again.
}
