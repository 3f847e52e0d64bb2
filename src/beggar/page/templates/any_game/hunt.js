// Hunt for the record: the buttons, and what is shown. A hunt goes on behind a replay or another part.

let stopHunt = null; // While a hunt runs, this is its AbortController.
let pace = null; // how its last batch went

const huntedRules = () => find("#hunt-rules").value;

PARTS.hunt = () => {
  if (!navigator.gpu) find("#no-webgpu").hidden = false;
  drawHunt();
};

async function startHunt() {
  const preset = huntedRules();
  const { signal } = (stopHunt = new AbortController());
  pace = null;
  find("#no-webgpu").hidden = true;
  write("#hunt-mistake", "");
  drawHunt();
  let toBeat = 0;
  try {
    await hunt(quarryOf(preset), signal, {
      toBeat: () => toBeat,
      found(finds, totals) {
        addToTotals(preset, totals);
        if (!finds.length) return;
        keepFinds(preset, finds);
        toBeat = findsUnder(preset)[FINDS_KEPT - 1]?.cards ?? 0;
      },
      went(batch) {
        pace = batch;
        drawHunt();
      },
    });
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof NoWebGpu) find("#no-webgpu").hidden = false;
    else
      write(
        "#hunt-mistake",
        `The hunt stopped: ${error.message}. Your finds are kept. Press Start to try again, or update the browser and the graphics driver.`,
      );
    pauseHunt();
  }
}

function pauseHunt() {
  stopHunt.abort();
  stopHunt = null;
  drawHunt();
}

function drawHunt() {
  const preset = huntedRules();
  const quarry = quarryOf(preset);
  const [finds, totals] = [findsUnder(preset), totalsUnder(preset)];
  write("nav [href='#hunt']", stopHunt ? "Hunt (on)" : "Hunt");
  write("#start-hunt", stopHunt ? "Pause" : "Start");
  write("#no-webgpu code", `beggar search longest --rules ${preset} --time 1h`);
  find("#start-hunt").disabled = !navigator.gpu;
  find("#hunt-rules").disabled = Boolean(stopHunt);
  find("#unsaved").hidden = !unsaved.size;

  const unknown = stopHunt ? "checking the GPU…" : "not started";
  write("#record", `${counted(quarry.record.cards, "card")} (${quarry.record.credit})`);
  write("#adapter", pace ? `${pace.name}${pace.isSoftware ? " (software, not a GPU)" : ""}` : unknown);
  write("#rate", pace ? `${figure(twoFigures(pace.rate))}${stopHunt ? "" : " (stopped)"}` : unknown);
  write("#games-hunted", figure(totals.games));
  write("#outlook", pace ? outlookInWords(finds, totals, quarry.record.cards) : "");

  find("#hunted").hidden = !finds.length;
  if (finds.length) drawFinds(finds, quarry);
}

function outlookInWords(finds, totals, record) {
  const outlook = outlookOf(finds, totals, pace.rate, record);
  if (!outlook) return "It is too early to tell what to expect: that may take 200 million games.";
  const [hour, day] = [outlook.hour, outlook.day].map((cards) => figure(Math.ceil(cards / 10) * 10));
  const best = `At this rate your best has an even chance of reaching about ${hour} cards in another hour, and ${day} in a day.`;
  if (finds[0].cards > record) return best;
  return `${best} Passing the record would take this device roughly ${waitInWords(outlook.toPass)} on average. Luck matters a great deal, and a hundred such devices would need a hundredth of the time.`;
}

function drawFinds(finds, { rules, record, published, writeTo }) {
  const best = finds[0].cards;
  const ahead = published.filter((cards) => cards >= best).length;
  const place = !ahead
    ? "is longer than any published game"
    : ahead < published.length
      ? `would be number ${ahead + 1} among the published records`
      : `is below all the published records, which start at ${figure(published.at(-1))}`;
  const short = best < record.cards ? ` It is ${counted(record.cards - best, "card")} short of the record.` : "";
  write("#standing", `Your best, ${counted(best, "card")}, ${place}.${short}`);
  find("#new-record").hidden = best <= record.cards;
  Object.assign(find("#new-record a"), { textContent: writeTo.who, href: writeTo.where });

  // Leave the links alone unless they change, or one would lose the keyboard's focus.
  const links = finds.map(({ deal, cards }) =>
    element("a", { href: linkTo(deal, { rules, names: [] }), textContent: `Watch ${counted(cards, "card")}` }),
  );
  if (links.join() !== findAll("#finds a").join()) find("#finds").replaceChildren(...links);
}

for (const field of [find("#hunt-rules"), find("#finder")]) {
  const chosen = recall("choice").get(field.id);
  if (chosen && (field.id === "finder" || Object.hasOwn(given.hunts, chosen))) field.value = chosen;
  field.addEventListener("change", () => remember(`choice ${field.id}`, field.value));
}

find("#hunt-rules").addEventListener("change", () => {
  pace = null;
  drawHunt();
});
find("#start-hunt").addEventListener("click", () => (stopHunt ? pauseHunt() : startHunt()));
find("#save-finds").addEventListener("submit", () => {
  const list = findsAsCsv(huntedRules(), find("#finder").value.toWellFormed());
  const href = `data:text/csv;charset=utf-8,${encodeURIComponent(list)}`;
  element("a", { href, download: `finds-${huntedRules()}.csv` }).click();
});
