"""Hunting from the page, on Chromium's software adapter."""

import csv
import json
from functools import cache, reduce

import numpy as np
import pytest

from beggar import play, search, shuffled
from beggar.game.backward import ancestors
from beggar.game.records import MANNS_REGISTER, found_by
from beggar.game.rules import get_rules
from beggar.kernels.arrays import to_deal
from beggar.kernels.sieve import cpu, hands
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import Sifting, surviving_deals
from beggar.page.any_game import any_game_page
from beggar.page.hunt import ANSWERS, CHECK
from beggar.page.replay import replay_page
from beggar.searching.outlook import Prospects
from tests.page.test_any_game import go, result
from tests.page.test_layout import TOO_SMALL
from tests.page.test_replay import LOOP, RECORD, press

slow = pytest.mark.slow
both_rules = pytest.mark.parametrize("rules", ["standard", "kingplayer"])
html = cache(any_game_page)
PATIENT = {"timeout": 180_000}
CALL = "(rules, ...call) => startWorker(quarryOf(rules), new AbortController().signal)(...call)"
WATCH_DEVICES = """() => {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function () {
    return (window.device = await requestDevice.call(this));
  };
}"""


@pytest.fixture
def page(show):
    page = show(html())
    go(page, "hunt")
    return page


@pytest.fixture
def hunter(page):
    if not page.evaluate("async () => Boolean(await navigator.gpu?.requestAdapter())"):
        pytest.skip("needs a WebGPU adapter")
    page.evaluate(WATCH_DEVICES)
    return page


def games_so_far(page):
    return int(page.inner_text("#games-hunted").replace(",", ""))


def hunt_past(page, games):
    press(page, "Start")
    page.wait_for_function(
        f"find('#games-hunted').textContent.replaceAll(',', '') > {games} || !stopHunt",
        polling=100,
        **PATIENT,
    )
    assert page.inner_text("#hunt-mistake") == ""


def saved(page, file):
    with page.expect_download() as download:
        press(page, "Save finds")
    download.value.save_as(file)
    return list(csv.DictReader(file.read_text("utf-8").splitlines()))


def keep(page, deals, rules="standard"):
    finds = [{"deal": str(deal)} for deal in deals]
    page.evaluate("([rules, finds]) => { keepFinds(rules, finds); drawHunt() }", [rules, finds])


def known_task(page, rules):
    """Give the pools of the device's check as the page deals them, and the CPU's survivors."""
    dealt = page.evaluate(
        f"""async ([rules, series]) => {{
          const pools = [0, 1].map((seat) => ({CALL})(rules, "dealPool", seat, series));
          return (await Promise.all(pools)).map((pool) => [pool.cards.join(), pool.coded.join()]);
        }}""",
        [rules, CHECK["series"]],
    )
    pools = tuple(
        hands.Pool(
            seat,
            np.array(cards.split(","), np.uint8).reshape(hands.POOL, -1),
            np.array(coded.split(","), np.uint32).reshape(
                (hands.POOL, -1) if seat else (-1, hands.LEADER_WORDS)
            ),
        )
        for seat, (cards, coded) in enumerate(dealt)
    )
    task = Sifting(pools, CHECK["games"], CHECK["patience"])
    return pools, surviving_deals(task, cpu.sift(Layout.of(get_rules(rules)), task))


def test_only_this_page_has_the_shaders():
    assert '"shader"' in html() and '"shader"' not in replay_page(play(RECORD))


@slow
@both_rules
def test_pools_are_coded_and_the_known_answer_is_given_as_on_the_cpu(page, rules):
    (pools, survivors), layout = known_task(page, rules), Layout.of(get_rules(rules))
    for seat, pool in enumerate(pools):
        numbers = np.zeros((hands.POOL, layout.leader_cards + 1), np.uint32)
        hands._code(pool.rows, seat, layout.demand_bits, layout.last_card_first, numbers)
        coded = numbers if seat else hands._planes(numbers, layout.card_bits)
        assert np.array_equal(pool.coded, coded)
    checksum = reduce(lambda total, card: (31 * total + card) % 2**32, survivors.ravel().tolist())
    assert len(survivors) > 300 and checksum == ANSWERS[get_rules(rules)]


@slow
@both_rules
def test_a_worker_plays_forwards_and_backwards_as_the_reference(page, rules):
    def follow_up(rows):
        return page.evaluate(
            f"([rules, cards]) => ({CALL})(rules, 'followUp', cards, 0)",
            [rules, rows.ravel().tolist()],
        )

    pools, survivors = known_task(page, rules)
    rows = np.hstack([pool.rows[:500] for pool in pools])  # These end in every way.
    lengths = [play(to_deal(row, (26, 26)), rules).cards for row in rows]
    assert follow_up(rows)["lengths"] == lengths

    deals, longest = [to_deal(row, (26, 26)) for row in survivors[:12]], []
    for deal in deals:
        equal = (one for one in ancestors([deal], get_rules(rules)) if one.is_equal)
        longest.append(max(play(one, rules).cards for one in equal))
    finds = follow_up(survivors[:12])["finds"]
    assert sorted(find["cards"] for find in finds) == sorted(longest)
    assert all(play(find["deal"], rules).cards == find["cards"] for find in finds)
    assert sum(longest) > sum(play(deal, rules).cards for deal in deals)


@slow
@both_rules
def test_a_hunt_saves_true_finds_that_the_commands_read(hunter, rules, beggar, tmp_path):
    page, file, finder = hunter, tmp_path / "finds.csv", '=Zoë "7", <b>; 5B'
    page.select_option("#hunt-rules", rules)
    assert page.evaluate("window.device") is None and page.workers == []
    hunt_past(page, 50_000)
    assert "software" in page.inner_text("#adapter") and page.inner_text("#rate")[0] in "123456789"
    press(page, "Pause")
    assert page.evaluate("device.lost.then((why) => why.reason)") == "destroyed"

    page.fill("#finder", finder)
    rows = saved(page, file)
    games = [play(row["deal"].lstrip("'"), rules) for row in rows]
    assert len(set(games)) == 10 and games[-1].cards > 1650
    for row, game in zip(rows, games, strict=True):
        assert game.deal.is_equal and game.deal.deck == game.rules.deck and game.winner
        assert (int(row["cards"]), int(row["tricks"])) == (game.cards, game.tricks)
        assert not any(cell.startswith(("=", "-")) for cell in row.values())
    assert beggar("verify", file).code == 0
    assert beggar("play", file, "--json").json["cards"] == games[0].cards
    around = search("longest", strategy="merge", around=file, games=1, workers=1)
    assert around.best.cards >= games[0].cards and around.best.rules == games[0].rules
    shown = beggar("gallery", tmp_path / "site", file, "--json").json["games"]
    assert [game["credit"] for game in shown] == [finder] * 10

    before = page.inner_text("#hunted"), games_so_far(page)
    page.reload()
    assert (page.inner_text("#hunted"), games_so_far(page)) == before
    assert page.input_value("#finder") == finder and page.locator("b").count() == 0
    page.locator("#finds a").first.click()
    assert result(page).endswith(f"after {games[0].cards:,} cards.")


@slow
def test_a_lost_or_faulty_device_stops_the_hunt_and_costs_no_find(hunter):
    page = hunter
    hunt_past(page, 0)
    go(page, "play")
    assert page.inner_text("nav [href='#hunt']") == "Hunt (on)"
    go(page, "hunt")
    page.evaluate("device.destroy()")
    page.get_by_text("the GPU was lost").wait_for(**PATIENT)
    games, finds = games_so_far(page), page.inner_text("#finds")
    assert games and finds

    page.evaluate("""() => {  // This device drops half of its games.
      const { sift } = Sifter.prototype;
      Sifter.prototype.sift = function (pools, tasks, games, patience) {
        return sift.call(this, pools, tasks, games / 2, patience);
      };
    }""")
    press(page, "Start")
    page.get_by_text("got a known answer wrong").wait_for(**PATIENT)
    page.evaluate("() => { GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {} }")
    press(page, "Start")
    page.get_by_text("cut the work short").wait_for(**PATIENT)
    assert (games_so_far(page), page.inner_text("#finds")) == (games, finds)


@slow
def test_the_tasks_of_a_batch_keep_to_their_own_pools(hunter):
    """The software adapter hunts one task at a time, where a GPU has hundreds."""
    together, apart = hunter.evaluate("""async () => {
      const [quarry, { signal }] = [quarryOf("standard"), new AbortController()];
      const sifter = await Sifter.open(quarry, signal);
      const pools = await dealPools([startWorker(quarry, signal)], 2);
      const found = async (pools, tasks) =>
        (await sifter.sift(pools, tasks, 2 ** 14, 20)).sifted.map((cards) => cards().join());
      const [tasks, apart] = [[[0, 1], [1, 0], [1, 1]], []];
      for (const [one, other] of tasks) {
        apart.push(...(await found([[pools[0][one]], [pools[1][other]]], [[0, 0]])));
      }
      return [await found(pools, tasks), apart];
    }""")
    assert together == apart and len(set(apart)) == 3


@slow
def test_the_bar_rises_while_the_workers_are_behind_and_falls_again(page):
    bars = page.evaluate("""() => new Promise((done, failed) => {
      const [stop, bars] = [new AbortController(), []];
      window.followBatch = async (_, { sifted, patience, seconds }) => {
        if (!sifted.length) return 0;
        if (bars.push(patience) === 5) done(bars), stop.abort();
        return bars.length < 3 ? 8 * seconds : 0;  // Two batches take far too long to follow up.
      };
      const sift = async (_, __, games, patience) =>
        ({ sifted: [() => []], games, patience, seconds: 1 });
      Sifter.open = async () => ({ sift, isSoftware: true });
      hunt({ ...quarryOf("standard"), answer: 0 }, stop.signal, { went() {} }).catch(failed);
    })""")
    assert bars[0] + 11 <= bars[2] and bars[0] < bars[4] < bars[3]


@slow
def test_two_tabs_add_up_and_storage_is_not_trusted(page, tmp_path):
    other = page.context.new_page()
    other.goto(page.url)
    deals = [shuffled(1, index) for index in range(16)]
    for tab, own in [(page, deals[:4]), (other, deals[4:12]), (page, deals[12:])]:
        keep(tab, own)
        tab.evaluate("addToTotals('standard', { games: 1000, reached: 1, excess: 5 })")
    for false in ("<img src=x>", "=1+1", LOOP, RECORD.replace("/-", "-/"), RECORD.lower()):
        other.evaluate("key => localStorage.setItem(key, '9999')", f"beggar find standard {false}")
    other.evaluate("localStorage.setItem('beggar totals standard x', '<img src=x> 1 1')")
    other.close()
    page.reload()
    best = sorted((play(deal).cards for deal in deals), reverse=True)[:10]
    assert [int(row["cards"]) for row in saved(page, tmp_path / "finds.csv")] == best
    assert games_so_far(page) == 3000 and page.locator("img").count() == 0


@slow
def test_finds_can_be_saved_where_the_browser_stores_nothing(page, tmp_path):
    page.evaluate("Object.defineProperty(window, 'localStorage', { get() { throw Error() } }) && 0")
    keep(page, [shuffled(1, index) for index in range(12)])
    assert page.is_visible("#unsaved") and len(saved(page, tmp_path / "finds.csv")) == 10


@slow
def test_where_the_best_stands_and_whom_to_tell(page):
    page.set_viewport_size({"width": 320, "height": 568})
    for deal, words in [
        (shuffled(1, 0), "below all the published records, which start at 4,791"),
        (found_by("Collins")[0].deal, "number 9 among the published records. It is 1,431 cards"),
        (RECORD, "number 2"),
    ]:
        keep(page, [deal])
        assert words in page.inner_text("#standing") and page.is_hidden("#new-record")
    page.evaluate("given.hunts.standard.record.cards--, drawHunt()")
    assert page.get_by_role("link", name="Richard Mann").get_attribute("href") == MANNS_REGISTER
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.evaluate(TOO_SMALL) == []


@slow
def test_the_forecast_is_the_commands(page):
    run = search("longest", games=1e7, seed=1, keep=10, workers=1)
    theirs, rate = Prospects.of(run), 1e8
    finds = json.dumps([{"cards": game.cards} for game in run.found])
    totals = dict(zip(("games", "reached", "excess"), (run.games, *run.overshoot), strict=True))
    forecast = f"record => outlookOf({finds}, {json.dumps(totals)}, {rate}, record)"
    assert page.evaluate(forecast, 4000) == {
        "hour": theirs.likely_best(3600 * rate),
        "day": theirs.likely_best(86_400 * rate),
        "toPass": pytest.approx(theirs.games_to_reach(4001) / rate),
    }
    assert page.evaluate(forecast, 8344) is None and not theirs.is_steady(8344)


@slow
def test_without_webgpu_it_gives_the_command(page):
    page.select_option("#hunt-rules", "kingplayer")
    page.evaluate("() => { if (navigator.gpu) navigator.gpu.requestAdapter = async () => null }")
    if page.is_enabled("#start-hunt"):
        press(page, "Start")
    page.get_by_text("beggar search longest --rules kingplayer").wait_for()
    page.add_init_script("delete Navigator.prototype.gpu")
    page.reload()
    assert page.is_visible("#no-webgpu") and page.is_disabled("#start-hunt")
