"""The keys and the slider, also after the mouse has been used."""

import pytest

from beggar import play
from beggar.page.replay import replay_page
from tests.page.test_replay import LOOP, drag, engine_moments, on_screen, press, shuffled_game

pytestmark = pytest.mark.slow


def place(page):
    return int(page.input_value("#slider"))


def is_playing(page):
    return page.inner_text("[data-action=play]").strip() == "Pause"


def test_a_clicker_and_space_work_after_a_speed_is_chosen(show):
    page = show(replay_page(shuffled_game()))
    for key, playing in [("PageDown", False), ("Space", True), ("Space", False)]:
        page.click("#progress")
        page.focus("#speed")
        page.select_option("#speed", label="Slow")
        page.keyboard.press(key)
        assert (page.input_value("#speed"), is_playing(page)) == ("0.4", playing)
    assert place(page) == 2


def test_home_and_end_choose_a_speed_while_that_has_the_focus(show):
    page = show(replay_page(shuffled_game()))
    page.click("#progress")
    page.focus("#speed")
    for key, speed in [("End", "200"), ("Home", "0.4")]:
        page.keyboard.press(key)
        assert (page.input_value("#speed"), place(page)) == (speed, 0)


def test_space_plays_after_a_click_and_presses_a_button_after_tab(show):
    page = show(replay_page(shuffled_game()))
    for key in ("Enter", "Space"):
        press(page, "Show result")
        press(page, "Show result")
        page.keyboard.press(key)
        assert page.is_hidden("#result")
    assert is_playing(page)
    page.keyboard.press("Tab")
    page.focus("[data-action=show-result]")
    page.keyboard.press("Space")
    assert page.is_visible("#result") and is_playing(page)


def test_the_slider_has_a_large_step_and_a_clicker_keeps_its_small_one(show):
    game = shuffled_game()
    page, tenth = show(replay_page(game)), -(-(len(engine_moments(game)) - 1) // 10)
    at = drag(page, 0.3)
    steps = {"ArrowUp": tenth, "PageDown": 1, "Shift+PageDown": tenth, "ArrowDown": -tenth}
    for key, step in (steps | {"Shift+PageUp": -tenth}).items():
        page.keyboard.press(key)
        assert place(page) == (at := at + step)


def test_a_loop_keeps_its_round_and_its_mark(show):
    page = show(replay_page(play(LOOP)))
    page.keyboard.press("End")
    drag(page, 0.5)
    assert page.is_visible("#cycle")
    for key in ("End", "ArrowRight"):
        page.keyboard.press(key)
    for move in (lambda: drag(page, 0.7), lambda: page.keyboard.press("End")):
        move()
        assert "round 2" in page.inner_text("#progress") and page.is_visible("#cycle")
    assert f"{34 + 2 * 440} cards played" in page.inner_text("#progress")
    page.keyboard.press("Home")
    assert page.is_hidden("#cycle")


def test_the_slider_and_the_table_agree_after_back(show):
    game = shuffled_game()
    page = show(replay_page(game))
    drag(page, 0.6)
    page.goto("about:blank")
    page.go_back()
    assert on_screen(page) == engine_moments(game)[place(page)]


def test_help_opens_over_the_table_and_stops_the_game(show):
    page = show(replay_page(shuffled_game()))
    press(page, "Play")
    press(page, "Help")
    page.keyboard.press("r")
    assert "Keys:" in page.get_by_role("dialog").inner_text()
    assert not is_playing(page) and page.is_hidden("#result")
    press(page, "Close")
    page.keyboard.press("Space")
    assert is_playing(page) and page.is_hidden("#help")
    page.keyboard.press("?")
    assert page.is_visible("#help")
