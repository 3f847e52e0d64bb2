"""The library as a notebook uses it."""

import sys

import numpy as np
import pytest

import beggar
from beggar.kernels.arrays import to_row
from beggar.results.tables import to_csv
from tests.support.games import CASELLA, RECORD

MIXED = [RECORD, "J--/-Q-", CASELLA, "J-/--/Q-", "--J/-Q-", "1: 7 Q 2   2: J 10 A"]


def columns(outcomes):
    return [column.tolist() for column in outcomes]


@pytest.mark.parametrize("rules", ["standard", "kingplayer"])
@pytest.mark.parametrize(
    "form", [list, iter, np.array, "\n\n".join, lambda texts: map(beggar.parse_deal, texts)]
)
def test_deals_and_text_of_any_shapes_keep_their_order(rules, form):
    games = [beggar.play(deal, rules) for deal in MIXED]
    expected = zip(*((game.cards, game.tricks, game.winner or 0) for game in games), strict=True)
    assert columns(beggar.play_many(form(MIXED), rules)) == list(map(list, expected))


def test_no_deals():
    assert columns(beggar.play_many([])) == [[], [], []]


@pytest.mark.parametrize(
    ("deals", "options", "message"),
    [
        (["J-/--", "J-/-?"], {}, "deal 2"),
        (["J-/-A"], {"deck": "J=1,-=3"}, "has no A"),
        (["J-/--"], {"hand_sizes": [1, 3]}, "leave it out"),
        (["J-/--"], {"players": 3}, "deal 1"),
        (["J-/--", 7], {}, "list of deals"),
        (None, {}, "list of deals"),
    ],
)
def test_bad_deals(deals, options, message):
    with pytest.raises(beggar.BeggarError, match=message):
        beggar.play_many(deals, **options)


@pytest.mark.parametrize("deck", ["J=4,Q=4,K=4,A=4,-=36", "J=9,A=9,-=70"])
def test_a_batch_of_shuffles_is_the_seeds_own(deck):
    rows = beggar.shuffled_many(7, 20, first=5, deck=deck)
    singly = [to_row(beggar.shuffled(7, index, deck=deck).cards) for index in range(5, 25)]
    assert rows.tolist() == np.array(singly).tolist()


def test_a_batch_that_could_not_fit_is_refused():
    with pytest.raises(beggar.BeggarError, match="games must be"):
        beggar.shuffled_many(1, 1e12)


def test_reprs_fit_on_a_line_or_two():
    search = beggar.search("longest", strategy="random", games=1000, seed=1)
    for result in (beggar.play(CASELLA), beggar.simulate(1000, seed=1), search):
        assert len(repr(result)) < 120


def test_tables():
    pytest.importorskip("pandas")
    game, lengths = beggar.play("J--/-Q-"), beggar.simulate(10, seed=1)
    assert beggar.to_pandas(game).to_csv(index=False, lineterminator="\n") == to_csv(game)
    assert beggar.to_pandas(lengths).set_index("cards").games.to_dict() == lengths.histogram
    assert beggar.to_pandas([lengths])["mean"].tolist() == [lengths.mean]
    assert beggar.to_pandas([game, beggar.play(CASELLA)]).period_cards.iloc[1] == 440
    played = beggar.to_pandas(beggar.play_many([RECORD]))
    assert played.to_dict("records") == [{"cards": 8344, "tricks": 1164, "winner": 2}]


def test_a_table_needs_a_result_and_pandas(monkeypatch):
    with pytest.raises(beggar.BeggarError, match="odds=True"):
        beggar.to_pandas(None)
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(beggar.BeggarError, match="pip install pandas"):
        beggar.to_pandas(beggar.play("J/-"))


def test_tables_of_a_forecast_ancestors_and_a_verification():
    pytest.importorskip("pandas")
    chances = beggar.forecast("Mum 30, Ann 22", games=10, seed=1)
    wins = beggar.to_pandas(chances).set_index("player").wins.to_dict()
    assert wins == dict(zip(("Mum", "Ann"), chances.wins, strict=True))
    merging = beggar.ancestors("J--Q/-K-")
    assert [*beggar.to_pandas(merging).deal] == [str(game.deal) for game in merging.found] != []
    verified = beggar.to_pandas(beggar.verify([f"{RECORD} {n} cards" for n in (8344, 9)]))
    assert verified[["line", "cards", "ok"]].values.tolist() == [[1, 8344, True], [2, 8344, False]]


def test_play_takes_a_row_of_shuffles():
    rows = beggar.shuffled_many(seed=1, games=3)
    assert beggar.play(rows[2]) == beggar.play(beggar.shuffled(1, 2))
    for wrong in (rows, [0, 1, 6], [0, 1, -1], np.array(3)):
        with pytest.raises(beggar.BeggarError, match="one row"):
            beggar.play(wrong)


@pytest.mark.parametrize("rules", ["standard", "kingplayer,lead=payer"])
def test_a_game_gives_its_tricks_and_positions(rules):
    game = beggar.play(beggar.shuffled(3, players=3), rules, leader=2)
    tricks = list(game.trace())
    last = tricks[-1]
    assert (last["trick"], last["cards"], last["hands"]) == (game.tricks, game.cards, [*game.hands])
    hands = game.deal.hands
    for trick in tricks:
        alone = next(beggar.play(beggar.Deal(hands), rules, leader=trick["leader"]).trace())
        assert (alone["pile"], alone["hands"]) == (trick["pile"], trick["hands"])
        hands = trick["hands"]
