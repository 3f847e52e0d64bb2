"""What can be seen of a replay, on screens of each shape."""

import pytest

from beggar import play, plot
from beggar.game.engine import Position, tricks_from
from beggar.page.index import Link
from beggar.page.replay import replay_page
from beggar.results.player_colours import player_colours
from tests.page.test_replay import press, shuffled_game

pytestmark = pytest.mark.slow

SCREENS = {"phone": (390, 720), "laptop": (1280, 800), "sideways": (844, 390), "small": (320, 568)}
PUPILS = [f"Christopher Alexander {number}" for number in range(52)]
HIDDEN = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const points = [0.25, 0.75].flatMap((across) => [0.25, 0.75].map((down) =>
    [left + across * (right - left), top + down * (bottom - top)]));
  const owner = element.matches(".corner") ? element.parentElement : element;
  return !points.every((point) => owner.contains(document.elementFromPoint(...point)));
}).map((element) => element.outerHTML.slice(0, 120))"""
TOO_SMALL = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) =>
    element.checkVisibility() && getComputedStyle(element).clipPath === "none");
  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  const font = (element) => parseFloat(getComputedStyle(element).fontSize);
  const height = (element) => element.getBoundingClientRect().height;
  return [
    ...shown("a, button, input, select, summary").filter((element) => height(element) < 44),
    ...shown("body *").filter((element) => hasText(element) && font(element) < 11),
  ].map((element) => element.outerHTML.slice(0, 120));
}"""
CONTROLS = "header button, #dock button, #speed, #slider"


def opened(show, game, screen, names=()):
    page = show(replay_page(game, names))
    page.set_viewport_size(dict(zip(("width", "height"), SCREENS[screen], strict=True)))
    return page


@pytest.mark.parametrize("screen", ["phone", "laptop", "sideways"])
@pytest.mark.parametrize("players", [2, 8, 52])
def test_every_seat_count_and_control_is_in_sight(show, players, screen):
    page = opened(show, shuffled_game(players), screen, PUPILS[:players])
    for moment in (1, 14, 45):
        page.locator("#slider").fill(str(moment))
        parts = ".seat, .seat:not(.out) .count, .state:not(:empty), #said, #next"
        assert page.evaluate(HIDDEN, f"{CONTROLS}, {parts}") == []


@pytest.mark.parametrize("players", [5, 52])
def test_a_short_phone_shows_the_result_and_nothing_is_too_small(show, players):
    page = show(replay_page(shuffled_game(players), back=Link("Games", "index.html")))
    page.set_viewport_size({"width": 375, "height": 553})
    page.locator("#slider").fill("45")
    assert page.evaluate(TOO_SMALL) == []
    for key in ("h", "r", "Home", "End"):
        page.keyboard.press(key)
        assert page.evaluate(TOO_SMALL) == []
        assert page.evaluate(HIDDEN, f"{CONTROLS}, #result:not([hidden])") == []


def test_a_small_crowd_fills_a_wide_screen(show):
    page = opened(show, shuffled_game(11), "laptop")
    page.keyboard.press("ArrowRight")
    assert 6 * page.locator(".seat").first.bounding_box()["width"] > 0.7 * SCREENS["laptop"][0]


def test_no_tag_touches_a_count_while_a_crowd_plays(show):
    page = opened(show, shuffled_game(52), "phone")
    touching, most = page.evaluate("""() => {
      const all = (selector) => [...document.querySelectorAll(selector)];
      let [touching, most] = [0, 0];
      while (all("[data-seating=crowd]").length) {
        const counts = all(".seat:not(.out) .count").map((count) => count.getBoundingClientRect());
        for (const tag of all(".on-turn .state, .owed .state")) {
          const a = tag.getBoundingClientRect();
          touching += counts.some((b) =>
            a.left < b.right - 0.5 && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
          most = Math.max(most, tag.parentElement.querySelector(".count").textContent);
        }
        all("[data-action=card-on]")[0].click();
      }
      return [touching, most];
    }""")
    assert touching == 0 and most >= 10


def test_a_table_too_full_for_the_screen_follows_the_player_on_turn(show):
    page = opened(show, shuffled_game(52), "small")
    press(page, "Hands up")
    for moment in (1, 45, 3):
        page.locator("#slider").fill(str(moment))
        assert page.evaluate(HIDDEN, ".seat") != []
        assert page.evaluate(HIDDEN, f"{CONTROLS}, .on-turn") == []
        assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize(
    "names",
    [PUPILS, [f"Team {a} of the school {b}" for a in "ABC" for b in "XYZ"], PUPILS[:8]],
    ids=["numbered", "alike twice over", "large seats"],
)
def test_long_names_stay_apart(show, names):
    page = opened(show, shuffled_game(len(names)), "phone", names)
    shown = page.locator(".short-name" if len(names) > 8 else ".name")
    assert len(set(shown.all_inner_texts())) == len(names)
    assert shown.evaluate_all("all => all.every(n => n.scrollWidth <= n.clientWidth + 1)")
    assert shown.first.bounding_box()["height"] > 8


@pytest.mark.parametrize("screen", ["phone", "laptop", "sideways"])
def test_every_card_of_a_large_pile_can_be_read(show, screen):
    page = opened(show, play("-" * 25 + "J/" + "-" * 26), screen)
    for cards in (15, 30, 51):
        page.locator("#slider").fill(str(cards))
        assert page.locator("#pile .corner").count() == cards
        assert page.evaluate(HIDDEN, "#pile .corner") == []
        assert page.locator("#pile .card").first.bounding_box()["width"] > 34
        assert f"{cards} in the pile" in page.inner_text("#progress")


@pytest.mark.parametrize("players", [9, 20, 52])
def test_the_last_two_players_never_share_a_colour(players):
    for seed in range(30):
        game = shuffled_game(players, seed=seed)
        colours = player_colours(game)
        events = []
        for _ in tricks_from(Position(game.deal.hands), game.rules, events.append):
            pass
        last_out = [event.seat for event in events if event.kind == "out"][-7:]
        assert len({colours[seat] for seat in (*last_out, game.winner - 1)}) == 8


@pytest.mark.parametrize("players", [3, 52])
def test_the_page_and_the_graph_give_a_player_one_colour_and_name(show, players):
    game, names = shuffled_game(players), PUPILS[:players]
    colours = show(replay_page(game, names)).locator(".seat")
    colours = colours.evaluate_all("all => all.map(s => s.style.getPropertyValue('--colour'))")
    lines = plot.game_figure(game, names=names).axes[0].lines
    drawn = {line.get_label(): line.get_color() for line in lines if line.get_label() in names}
    assert len(set(drawn.values())) == min(players, 8)
    assert drawn.items() <= dict(zip(names, colours, strict=True)).items()
