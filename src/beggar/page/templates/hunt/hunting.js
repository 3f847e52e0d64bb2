// The hunt: while the GPU sifts one batch of tasks, workers follow up the last and deal the next.
// It waits on no timer, since a browser slows those down in a tab that is out of sight.

const POOLS_FOR_GPU = 16; // Each player has so many, and each pair is a task: 256 fill a large GPU.
const FEWEST_GAMES = 2 ** 16; // in a task
const MOST_GAMES = 2 ** 23; // A pair of pools deals no more without repeating itself.
const BATCH_SECONDS = 3;
const WORKERS_LOAD = 0.7; // The bar is set to keep them busy for this share of the time.
const BURSTS_TO_HALVE = 3.7; // So much more patience halves the survivors.
const MOST_PATIENCE = 100;
const MEASURED_BEYOND = 450; // Of the games that outlast the bar by so many cards, none is missed.

/** All that a hunt under these rules needs to know. */
const quarryOf = (preset) => ({ ...given.hunts[preset], sieve: given.sieve, rules: readRules(preset) });

/** Start a worker, and give a function that calls one of its own by name, with the quarry first. */
function startWorker(quarry, signal) {
  const serve = "onmessage = ({ data: [name, ...given] }) => postMessage(self[name](...given));";
  const parts = [find("#engine").text, shuffle, diceFor, joined, find("#hunt-worker").text, serve];
  const source = URL.createObjectURL(new Blob([parts.join("\n")], { type: "text/javascript" }));
  const worker = new Worker(source);
  const calls = [];
  worker.onmessage = ({ data }) => calls.shift().resolve(data);
  worker.onerror = ({ message }) => calls.shift()?.reject(new Error(message ?? "a worker could not start"));
  signal.addEventListener("abort", () => {
    worker.terminate();
    URL.revokeObjectURL(source);
  });
  return (name, ...values) =>
    new Promise((resolve, reject) => {
      calls.push({ resolve, reject });
      worker.postMessage([name, quarry, ...values]);
    });
}

/** Have the workers deal so many pools for each player. */
function dealPools(workers, count, series = String(Math.random())) {
  const deal = (seat) => upTo(count).map((nth) => workers[nth % workers.length]("dealPool", seat, series));
  return Promise.all([Promise.all(deal(0)), Promise.all(deal(1))]);
}

/** A fault may show only with many tasks, so the known one is played as often as a batch has tasks. */
async function checkDevice(sifter, call, pools, tasks, { sieve, answer }) {
  const { sifted } = await sifter.sift(pools, Array(tasks).fill([0, 0]), sieve.check.games, sieve.check.patience);
  for (const survivors of sifted) {
    const isRight = (await call("checksum", survivors())) === answer;
    if (!isRight) throw new Error("the GPU got a known answer wrong, so it would miss finds");
  }
}

/** Move the bar to where the workers would have had the right load. */
function patienceFor(load, patience, { leastPatience }) {
  const change = Math.round(BURSTS_TO_HALVE * Math.log2(load / WORKERS_LOAD));
  return within(leastPatience, patience + Math.max(change, -2), MOST_PATIENCE);
}

/** Share a batch's survivors among the workers, and give the seconds that each spent on average. */
async function followBatch(workers, { sifted, games, patience }, { cardsInBurst }, watcher) {
  const measuredFrom = patience * cardsInBurst + MEASURED_BEYOND;
  const waiting = sifted.values();
  let spent = 0;
  const takeTasks = async (call) => {
    for (const survivors of waiting) {
      const { finds, lengths, seconds } = await call("followUp", survivors(), watcher.toBeat());
      const beyond = lengths.map((cards) => cards - measuredFrom).filter((cards) => cards >= 0);
      watcher.found(finds, { games, reached: beyond.length, excess: sum(beyond) });
      spent += seconds;
    }
  };
  await Promise.all(workers.map(takeTasks));
  return spent / workers.length;
}

/**
 * Hunt until the signal says to stop, or throw if the device fails. The `watcher` gives the length
 * `toBeat`, and is told what each task `found` and how each batch `went`.
 */
async function hunt(quarry, signal, watcher) {
  const sifter = await Sifter.open(quarry, signal);
  signal.throwIfAborted();
  const workers = upTo(within(1, (navigator.hardwareConcurrency ?? 2) - 1, 8)).map(() => startWorker(quarry, signal));
  const count = sifter.isSoftware ? 1 : POOLS_FOR_GPU;
  const tasks = upTo(count).flatMap((leader) => upTo(count).map((other) => [leader, other]));
  const checkPools = await dealPools(workers, 1, quarry.sieve.check.series);

  let [games, patience, checkedAt] = [FEWEST_GAMES, quarry.leastPatience, -Infinity];
  let pools = await dealPools(workers, count);
  let last = { sifted: [], games, patience, seconds: Infinity };
  for (;;) {
    if (secondsNow() > checkedAt + quarry.sieve.checkEvery) {
      await checkDevice(sifter, workers[0], checkPools, tasks.length, quarry);
      checkedAt = secondsNow();
    }
    const began = secondsNow();
    const [batch, nextPools, spent] = await Promise.all([
      sifter.sift(pools, tasks, games, patience),
      dealPools(workers, count),
      followBatch(workers, last, quarry, watcher),
    ]);
    const rate = (games * tasks.length) / (secondsNow() - began);
    watcher.went({ name: sifter.name, isSoftware: sifter.isSoftware, rate });

    patience = patienceFor(spent / last.seconds, last.patience, quarry);
    games = within(FEWEST_GAMES, Math.round(games * Math.min(BATCH_SECONDS / batch.seconds, 4)), MOST_GAMES);
    [last, pools] = [batch, nextPools];
  }
}
