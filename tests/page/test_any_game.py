"""The page that needs no Python."""

import math
import random
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest

from beggar import forecast, play
from beggar.game.rules import PENALTY
from beggar.page.any_game import any_game_page
from beggar.results.forecast import chance_in_words, how_long
from tests.jobs.test_long_games import HUGE
from tests.page.test_layout import TOO_SMALL
from tests.page.test_replay import LOOP, RECORD, on_screen, press

slow = pytest.mark.slow


@pytest.fixture
def page(show):
    page = show(any_game_page())
    page.evaluate("() => { Math.random = diceFor('a seed'); }")
    return page


def go(page, link):
    """Follow a link, and wait until the page has."""
    page.evaluate(
        "to => new Promise(done => { addEventListener('hashchange', done); location.hash = to })",
        link,
    )


def result(page):
    page.wait_for_selector("#replay")
    page.keyboard.press("End")
    return page.inner_text("#result")


def mistakes(page, rows):
    return page.locator(f"{rows} > :visible .mistake").all_inner_texts()


def test_the_command_writes_one_small_file(beggar, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "beggar.html" in beggar("page").out and beggar("page", "a.html").code == 0
    assert beggar("page", "notes.txt").refused(".html")
    assert beggar("page", "missing/a.html").refused("does not exist")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.html", "beggar.html"]
    assert Path("a.html").read_text("utf-8") == any_game_page()
    assert Path("a.html").stat().st_size < 300_000


@slow
def test_a_shuffle_has_a_link_that_survives_reload_and_back(page):
    page.select_option("#preset", "camicia")
    page.click("summary")
    page.select_option("#lead", "payer")
    page.select_option("#pack", label="Without the fours and fives")
    page.fill("#names", "Ann, B & b, Cy")
    page.keyboard.press("Tab")
    press(page, "Shuffle and watch")
    ending = result(page)
    deal, rest = page.url.partition("#deal=")[2].split("&", 1)
    assert rest == "rules=camicia,lead=payer&deck=J=4,Q=4,K=4,-=20&names=Ann,B%20%26%20b,Cy"
    game = play(deal, "camicia,lead=payer")
    assert list(map(len, game.deal.hands)) == [11, 11, 10]
    assert ending == f"{['Ann', 'B & b', 'Cy'][game.winner - 1]} wins after {game.cards:,} cards."
    cards = page.inner_html("#table")
    page.reload()
    assert (result(page), page.inner_html("#table")) == (ending, cards)
    page.go_back()
    assert page.input_value("#names") == "Ann, B & b, Cy" and page.is_hidden("#replay")
    assert page.get_by_label("Cy (10 cards)").input_value() == game.deal.hands[2]


@slow
def test_a_famous_game_keeps_its_credit(page):
    page.get_by_label("Famous game").select_option(label="8,344 cards (Nessler, 2022)")
    press(page, "Watch it")
    assert result(page) == "Player 2 wins after 8,344 cards."
    assert page.inner_text("#replay h1") == "The game of Nessler, 2022"
    assert "Published at https://" in page.text_content("#help")
    go(page, f"deal={LOOP}")
    assert "cycle starts at trick 5, card 35" in result(page)


@slow
def test_a_deal_is_tapped_or_typed_and_a_mistake_stands_beside_its_hand(page):
    for key in ("7", "J", "K", "Undo", "10"):
        press(page, key)
    assert page.inner_text("#cards-left").startswith("49 cards left in the pack: 34 ordinary, 3 J")
    second = page.get_by_label(re.compile(r"Player 2 \("))
    for typed, mistake in [("q 2 jjjj", "5 jacks"), ("X", "no joker"), ("q z", "“Z” is not")]:
        second.fill(typed)
        assert [mistake in text for text in mistakes(page, "#hands")] == [False, True]
    press(page, "Watch this deal")
    assert page.is_hidden("#replay")
    second.fill("q 2 9 k")
    page.select_option("#deal-leader", "Player 2")
    press(page, "Watch this deal")
    page.wait_for_selector("#replay")
    assert page.url.endswith("#deal=7J10/Q29K&rules=standard&leader=2")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert page.inner_text("#said") == "Player 1 pays a 7."
    assert on_screen(page) == ["J-", "--K", "Q-"]


@slow
def test_tapping_goes_on_to_the_next_hand_and_a_whole_deal_can_be_pasted(page):
    page.select_option("#players", "26")
    for key in ("A", "2", "3", "Undo", "Undo", "K", "Q"):
        press(page, key)
    hands = "all => all.map(field => field.value)"
    assert page.locator("textarea:visible").evaluate_all(hands)[:3] == ["A K", "Q", ""]
    page.locator("textarea").first.evaluate("""field => {
      field.value = "-J/Q//K";
      field.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
    }""")
    assert page.locator("textarea:visible").evaluate_all(hands) == ["-J", "Q", "", "K"]


@slow
def test_ranks_mean_what_they_do_on_the_command_line(page):
    for deal, rules in [
        ("7 A 3 K/2 4 J", "camicia"),
        ("7 2 K/9 J", "camicia"),
        ("T X/2 A", "bataille"),
    ]:
        go(page, f"deal={quote(deal)}&rules={rules}")
        assert on_screen(page) == [*play(deal, rules).deal.hands, ""]


@slow
def test_a_bad_link_gets_a_message_and_its_text_stays_text(page):
    markup = "<b><img src=x>"
    for link, words in {
        "nonsense": "Cannot use “nonsense”",
        "deal=J/-&deal=Q/-": "once each",
        "deal=J--": "2 to 52 hands",
        "deal=J/%E0%A4": "Hand 2",
        "deal=J/": "two players",
        "deal=J/-/&leader=3": "cannot lead",
        "deal=J/-&leader=3": "no player “3”",
        "deal=A/-&rules=camicia": "no ace",
        "deal=J/-&rules=constructor": "no rules called",
        "deal=J/-&rules=lead=nobody": "no house rule",
        "deal=J/-&deck=J=999999999": "2 to 520 cards",
        "deal=J/-&names=A,A": "Two players",
        "deal=J/-&names=A,B,C": "3 names",
        f"deal=J/-&deck={markup}": markup.upper(),
        f"deal=J/{'-' * 520}": "limit is 520",
        f"deal=J/{'2' * 1_000_000}": "too long",
        f"deal={HUGE}": "over 250,000 cards",
    }.items():
        go(page, link)
        assert words in page.inner_text("#bad-link") and page.is_visible("#shuffle"), link[:50]
        assert page.locator("b, img").count() == 0
    go(page, f"deal=J/--&names={markup},%22%27")
    assert result(page) == f"{markup} wins after 4 cards."
    page.reload()
    for link in ("forecast", "play"):
        go(page, link)
        assert markup in page.inner_text("#home") and page.locator("b, img").count() == 0


@slow
@pytest.mark.parametrize(
    ("table", "rules", "deck", "leader"),
    [
        ("20/8/16/8", "standard", None, 3),
        ("30:JJJ/0/22:JA", "kingplayer,lead=payer", None, 1),
        ("5/4:J", "standard", "J=2,-=7", 2),
    ],
)
def test_forecasts_agree_with_the_commands(page, table, rules, deck, leader):
    games = 8000
    theirs = forecast(table, rules, deck=deck, leader=leader, games=games, seed=1, workers=1)
    sizes = [len(hand.cards) for hand in theirs.table.hands]
    known = [[PENALTY[rank] for rank in hand.among] for hand in theirs.table.hands]
    wins, loops, median = page.evaluate(
        """([text, deck, sizes, known, leader, games]) => {
          const rules = readRules(text, deck);
          const tally = new Tally(dealer(rules.deck, sizes, known), rules, leader - 1);
          while (tally.games < games) tally.playOne();
          return [sizes.map((_, seat) => tally.wins[seat] ?? 0), tally.loops, tally.quantile(0.5)];
        }""",
        [rules, deck, sizes, known, leader, games],
    )
    for ours, its in zip([*wins, loops], [*theirs.wins, theirs.loops], strict=True):
        assert abs(ours - its) <= 4 * math.sqrt(2 * its * (1 - its / games))
    error = 4 * math.sqrt(0.5 / theirs.finished)
    assert theirs.quantile(0.5 - error) <= median <= theirs.quantile(0.5 + error)


@slow
def test_the_words_and_rounding_are_the_commands(page):
    dice, blank, results = random.Random(1), forecast(games=1, seed=1, workers=1), []
    for _ in range(400):
        scale = dice.choice([3, 30, 300, 30_000])
        lengths = sorted({1 + int(dice.expovariate(1 / scale)) for _ in range(dice.randint(1, 60))})
        most = dice.choice([1, 10, 300, 100_000])
        histogram = {cards: dice.randint(1, most) for cards in lengths}
        games = sum(histogram.values())
        won, loops = round(games * dice.random() ** dice.choice([1, 9])), dice.choice([0, 0, most])
        results.append(replace(blank, wins=(won, games - won), loops=loops, histogram=histogram))
    results.append(replace(blank, wins=(25, 175), histogram={75: 200}))  # halves
    results.append(replace(blank, wins=(0, 0), loops=5, histogram={}))
    results += [forecast(deal) for deal in (RECORD, LOOP)]
    said = page.evaluate(
        """(results) => results.map(([wins, loops, lengths, isCertain]) => {
          const tally = Object.assign(new Tally(), { wins, loops, finished: sum(wins) });
          tally.lengths = new Map(lengths);
          const chances = [0, 1].map((seat) => chanceInWords(tally, seat, isCertain));
          return [...chances, howLong(tally, isCertain)];
        })""",
        [[one.wins, one.loops, list(one.histogram.items()), one.is_certain] for one in results],
    )
    assert said == [[chance_in_words(r, 0), chance_in_words(r, 1), how_long(r)] for r in results]


@slow
def test_who_will_win_before_and_during_a_game(page):
    page.select_option("#players", "3")
    page.get_by_role("link", name="Who will win?").click()
    press(page, "Who will win?")
    page.get_by_text("How do we make it shorter?").wait_for()
    answer = page.inner_text("#answer")
    usual = re.search(r"over in (\d+) minutes", answer)[1]
    assert int(re.search(r"twos to fives\s+(\d+) minutes", answer)[1]) < int(usual)

    sizes, known = page.locator(".size"), page.locator(".known")
    sizes.nth(1).fill("0")
    assert page.inner_text("#answer") == ""
    press(page, "Who will win?")
    assert "add up to 35 cards" in page.inner_text("#counts-mistake")
    sizes.nth(2).fill("34")
    known.nth(2).fill("jjjjj")
    press(page, "Who will win?")
    assert mistakes(page, "#held") == ["", "", "That makes 5 jacks, and the pack has 4."]
    known.nth(2).fill("jjjj aaaa")
    page.keyboard.press("Enter")
    page.get_by_text("Chance of winning").wait_for()
    first, out, third = page.locator("#answer td:nth-child(2)").all_inner_texts()
    assert out == "out" and int(re.search(r"\d+", third)[0]) > 3 * int(re.search(r"\d+", first)[0])


@slow
def test_the_graph_fills_and_its_longest_game_can_be_watched(page):
    go(page, "lengths")
    page.wait_for_function("lengths.games > 50")
    press(page, "Pause")
    so_far, longest = page.inner_text("#so-far"), page.inner_text("#longest")
    assert page.locator("#bars > :visible").count() > 5
    assert f"{page.evaluate('Math.max(...lengths.lengths.keys())'):,} cards" in longest
    page.click("#longest")
    assert result(page).endswith(f"after {longest.partition(': ')[2]}.")
    page.get_by_role("link", name="Back").click()
    page.wait_for_selector("#so-far")
    assert page.inner_text("#so-far") == so_far


@slow
def test_every_part_fits_a_phone_and_the_replay_takes_no_keys_from_a_form(page):
    page.set_viewport_size({"width": 320, "height": 568})
    page.get_by_text("Names, pack").press("Enter")
    page.locator("#names").press_sequentially("h r?")
    assert page.input_value("#names") == "h r?"
    for link in ("forecast", "lengths", "play"):
        go(page, link)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.evaluate(TOO_SMALL) == []
