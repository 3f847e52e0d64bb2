from itertools import islice

import pytest

from beggar import play, shuffled
from beggar.formats.pack import real_cards
from beggar.formats.transcript import transcript
from beggar.game.engine import Position, play_trick, tricks_from
from beggar.game.rules import RANKS, get_rules
from beggar.page import replay
from beggar.page.replay import replay_page

pytestmark = pytest.mark.slow

RECORD = "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---"
LOOP = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
LONG_LOOP = "--K-A-Q-K-J-/--Q-K-Q-JA-J/A-K-Q-A--J--"
ON_SCREEN = """() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const demand = (card) => +card.querySelector(".demand")?.textContent || 0;
  const demands = (fan) => all(".card", fan).map(demand);
  return {
    hands: all(".hand").map(demands),
    pile: all("#pile").map(demands),
    counts: all(".count").map((count) => +count.textContent),
    states: all(".state").map((state) => state.textContent),
  };
}"""


def shuffled_game(players=2, rules="standard", seed=7):
    rules = get_rules(rules)
    return play(shuffled(seed, deck=rules.deck, players=players), rules)


def on_screen(page):
    """Each hand and then the pile, in the project's notation."""
    seen = page.evaluate(ON_SCREEN)
    assert seen["counts"] == list(map(len, seen["hands"]))
    return ["".join(RANKS[demand] for demand in fan) for fan in seen["hands"] + seen["pile"]]


def engine_moments(game):
    """As `on_screen`, at the start and after each card and each pile taken."""
    position = Position(game.deal.hands)
    moments = [[*position.hands, ""]]
    for _ in range(game.tricks):
        events = []
        position = play_trick(position, game.rules, events.append).after
        for event in events:
            *hands, pile = moments[-1]
            if event.kind == "takes":
                moments.append([*position.hands, ""])
            elif event.kind != "out":
                hands[event.seat] = hands[event.seat][1:]
                moments.append([*hands, pile + event.cards])
    return moments


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def drag(page, share):
    box = page.locator("#slider").bounding_box()
    level = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, level)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * share, level, steps=2)
    page.mouse.up()
    return int(page.locator("#slider").input_value())


@pytest.mark.parametrize(
    ("players", "rules"),
    [(2, "bataille"), (5, "kingplayer"), (52, "standard"), (3, "camicia,lead=payer")],
)
def test_stepping_dragging_and_going_back_show_the_engines_cards(show, players, rules):
    game = shuffled_game(players, rules)
    page, moments = show(replay_page(game)), engine_moments(game)
    for moment in moments[:6]:
        assert on_screen(page) == moment
        page.keyboard.press("ArrowRight")
    for share in (0.9, 0.3):
        at = drag(page, share)
        assert at / len(moments) == pytest.approx(share, abs=0.03)
        assert on_screen(page) == moments[at]
        press(page, "Back a card")
        assert on_screen(page) == moments[at - 1]
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    assert on_screen(page) == [*game.hands, game.pile]
    states = ["wins" if seat + 1 == game.winner else "out" for seat in range(players)]
    assert page.evaluate(ON_SCREEN)["states"] == states


def test_a_step_by_trick_stops_between_tricks(show):
    game = shuffled_game(3)
    page = show(replay_page(game))
    first, second = islice(tricks_from(Position(game.deal.hands), game.rules), 2)
    for button, hands in [
        ("Next trick", first.after.hands),
        ("Next trick", second.after.hands),
        ("Back a trick", first.after.hands),
        ("Back to the start", game.deal.hands),
        ("Back a trick", game.deal.hands),
    ]:
        press(page, button)
        assert on_screen(page) == [*hands, ""]
    for key in ("Shift+ArrowRight", "ArrowRight", "Shift+ArrowLeft"):
        page.keyboard.press(key)
    assert on_screen(page) == [*first.after.hands, ""]


def test_each_play_is_told_with_whose_turn_it_is_and_what_is_owed(show):
    page = show(replay_page(play("QH/7S/8D 9C"), ["Ann", "Bob", "Cy"]))
    for told, states in [
        ("The cards are dealt. Who will win? Ann to play.", ["to play", "", ""]),
        ("Ann plays the Queen of hearts. Bob owes 2 cards to Ann.", ["is owed", "owes 2", ""]),
        (
            "Bob pays the 7 of spades. Bob is out. Cy owes 1 card to Ann.",
            ["is owed", "out", "owes 1"],
        ),
        ("Cy pays the 8 of diamonds. Paid in full: the pile goes to Ann.", ["takes", "out", ""]),
        ("Ann takes the pile of 3 cards. Ann to play.", ["to play", "out", ""]),
    ]:
        assert page.get_by_role("status").inner_text().split() == told.split()
        assert page.evaluate(ON_SCREEN)["states"] == states
        assert page.locator(".owed .name").all_inner_texts() == ["Ann"] * ("is owed" in states)
        press(page, "Next card")


def test_the_page_plays_the_real_cards_of_the_transcript(show):
    game = shuffled_game(rules="kingplayer")
    page = show(replay_page(game))
    deeds = [line for line in transcript(game) if "left)" in line or "takes" in line]
    for moment in range(len(deeds) - 10, len(deeds)):
        page.locator("#slider").fill(str(moment))
        assert page.inner_text("#said").split(".")[0] in deeds[moment - 1]


def test_hands_and_the_result_stay_hidden_until_asked_for(show):
    game = shuffled_game()
    page = show(replay_page(game))

    def shown():
        cards = page.get_by_role("img").count()
        assert page.locator(".corner:visible").count() == cards
        whole_graph = "100%" in page.get_attribute("#graph", "style")
        assert ("wins after" in page.inner_text("body")) == whole_graph
        return cards, whole_graph

    assert shown() == (0, False)
    press(page, "Hands up")
    assert shown() == (52, False)
    top_card = real_cards(game.deal, game.rules)[0][0]
    assert page.get_by_role("img").first.get_attribute("aria-label") == f"the {top_card}"
    press(page, "Show result")
    assert page.inner_text("#result") == f"Player {game.winner} wins after {game.cards} cards."
    for key, then in [("h", (0, True)), ("r", (0, False)), ("End", (len(game.pile), True))]:
        page.keyboard.press(key)
        assert shown() == then


def test_playing_pausing_and_speed(show):
    game = shuffled_game()
    page, moments = show(replay_page(game)), engine_moments(game)
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.keyboard.press("Space")
    page.clock.run_for(3000)
    press(page, "Pause")
    page.clock.run_for(3000)
    assert on_screen(page) == moments[3]
    page.get_by_label("Speed").select_option(label="Flat out")
    press(page, "Play")
    page.clock.run_for(5000)
    assert on_screen(page) == moments[-1]
    press(page, "Play")
    assert on_screen(page) == moments[10]


def test_a_loop_marks_its_cycle_and_goes_round(show):
    game = play(LOOP)
    page = show(replay_page(game))
    assert page.is_hidden("#cycle")
    page.keyboard.press("End")
    assert "cycle starts at trick 5, card 35" in page.inner_text("#result")
    cycle, graph = (page.locator(part).bounding_box() for part in ("#cycle", "#graph"))
    assert (cycle["x"] - graph["x"]) / graph["width"] == pytest.approx(38 / 540, abs=0.002)
    page.evaluate(
        "for (let n = 0; n < 63; n++) document.querySelector('[data-action=trick-on]').click()"
    )
    *_, later = islice(tricks_from(Position(game.deal.hands), game.rules), game.tricks + 63)
    assert on_screen(page) == [*later.after.hands, ""]
    assert "round 3" in page.inner_text("#progress")
    assert page.locator("#slider").input_value() == str(38 + len(later.pile) + 1)


@pytest.mark.parametrize("deal", [RECORD, LONG_LOOP])
def test_the_longest_games_are_small_and_open(show, deal):
    game = play(deal)
    html = replay_page(game)
    assert len(html.encode()) < 500_000
    page = show(html)
    page.keyboard.press("End")
    assert on_screen(page) == [*game.hands, game.pile]
    assert f"{game.cards:,} cards played" in page.inner_text("#progress")


def test_a_name_stays_text(show):
    names = ["</script><b>", '"><i x="{{ 1 }}&amp;']
    page = show(replay_page(play("J/--"), names))
    page.keyboard.press("End")
    assert page.locator(".name").all_inner_texts() == names
    assert page.inner_text("#result") == "</script><b> wins after 4 cards."
    assert page.locator("b, i").count() == 0


def test_motion_and_colours_follow_the_viewers_settings(show):
    page = show(replay_page(shuffled_game()))
    step = """() => {
      document.querySelector("[data-action=card-on]").click();
      return [document.getAnimations().length, getComputedStyle(document.body).backgroundColor];
    }"""
    still, light = page.evaluate(step)
    page.emulate_media(reduced_motion="no-preference", color_scheme="dark")
    moving, dark = page.evaluate(step)
    assert still == 0 < moving
    assert light != dark


def test_a_notebook_shows_the_same_replay(show):
    game = shuffled_game()
    frame = show(game._repr_html_()).frames[1]
    press(frame, "Next card")
    assert on_screen(frame) == engine_moments(game)[1]


def test_a_game_beyond_the_limit_gets_its_result_but_no_page(beggar, tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "MAX_CARDS_PLAYED", 8343)
    run = beggar("play", RECORD, "--plot", tmp_path / "a.html")
    assert run.code == 2 and "Result" in run.out
    assert all(words in run.err for words in ("8,344 cards", "8,343 at most", ".png"))
    assert not list(tmp_path.iterdir())
    assert play(RECORD)._repr_html_() is None


def test_a_notebook_that_strips_the_frame_still_shows_the_result():
    assert "Player 2 wins after 8,344 cards" in play(RECORD)._repr_html_().partition("<iframe")[0]
