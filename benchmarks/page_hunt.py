"""The page's hunt on Chromium's software adapter, beside `search longest` for as many games.

Run it as: python benchmarks/page_hunt.py [--rules NAME] [--games N] [--over CARDS]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from beggar import play, search
from beggar.page.any_game import any_game_page

FLAGS = [
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
]
WORKERS, RATE = 4, 1e9

# This is the page's own hunt, but it keeps every long find, and the survivors of every task.
HUNT = """([rules, most, over]) => new Promise((done, failed) => {
  const [stop, deals, { survivors }] = [new AbortController(), [], Sifter.prototype];
  Object.assign(window, { quarry: quarryOf(rules), tasks: [] });
  let games = 0, last;
  Sifter.prototype.survivors = function (...task) { return (last = survivors.apply(this, task)); };
  const found = (finds, totals) => {
    tasks.push(last);  // On this adapter a batch is one task.
    deals.push(...finds.map(({ deal }) => deal));
    if ((games += totals.games) < most) return;
    stop.abort();
    done([games, deals]);
  };
  hunt(quarry, stop.signal, { toBeat: () => over, found, went() {} }).catch(failed);
})"""
FOLLOW_UP = """async ([over, atLeast, known]) => {
  const [call, results] = [startWorker(quarry, new AbortController().signal), []];
  for (const [task, cards] of tasks.entries()) {
    const lasts = (_, at) => known[task][Math.floor(at / 52)] >= atLeast;
    results.push(await call("followUp", known ? cards.filter(lasts) : cards, over));
  }
  const finds = results.flatMap((result) => result.finds);
  return [results.map(({ lengths }) => lengths.join()), finds.length];
}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--games", type=float, default=2e8)
    parser.add_argument("--over", type=int, default=3500, help="count the games longer than this")
    parser.add_argument("--seeds", type=int, default=3, help="for the search")
    given = parser.parse_args()

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        file, page = Path(folder, "beggar.html"), browser.new_page(offline=True)
        file.write_text(any_game_page(), "utf-8")
        page.goto(file.as_uri())
        games, deals = page.evaluate(HUNT, [given.rules, given.games, given.over])

        started = page_seconds(browser)
        texts, _ = page.evaluate(FOLLOW_UP, [given.over, 0, None])
        seconds = page_seconds(browser) - started
        known = [[int(cards) for cards in text.split(",") if cards] for text in texts]
        lengths = sorted((cards for task in known for cards in task), reverse=True)
        speed = len(lengths) / seconds
        # A higher bar keeps about the longest of these survivors.
        afforded = WORKERS * speed * page.evaluate("WORKERS_LOAD") * games / RATE
        bar = lengths[min(int(afforded), len(lengths) - 1)]
        _, with_bar = page.evaluate(FOLLOW_UP, [given.over, bar, known])

    ours = sum(play(deal, given.rules).cards > given.over for deal in set(deals))
    how = {"games": games, "keep": 100 + 3 * ours}
    runs = [search("longest", given.rules, seed=1 + seed, **how) for seed in range(given.seeds)]
    counts = [sum(game.cards > given.over for game in run.found) for run in runs]
    theirs = max(sum(counts), 1) / len(counts)
    print(f"Finds over {given.over:,} cards in {games:,} games")
    print(f"  search longest  {theirs:.0f}, the mean of {counts}")
    print(f"  the page        {ours} ({ours / theirs:.0%}), from {len(lengths):,} survivors")
    print(f"One worker follows up {speed:,.0f} survivors in a CPU second.")
    print(f"{WORKERS} keep up with {RATE:,.0f} games a second at a bar of about {bar:,} cards,")
    print(f"where the page would have had {with_bar} of its finds ({with_bar / theirs:.0%}).")


def page_seconds(browser):
    """Give the CPU time of the processes that run pages and their workers."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(each["cpuTime"] for each in processes if each["type"] == "renderer")


if __name__ == "__main__":
    main()
