"""`play` takes names as labels, a leader and players who are out, and `verify` reads the same."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import beggar as library
from beggar import Deal, checking
from beggar.formats.pack import FRENCH, drawn_from
from beggar.game.goals import Goal
from beggar.game.rules import STANDARD
from beggar.game.standing import best_known
from tests.support.games import CASELLA, RECORD, any_rules, deals

A, B = RECORD.split("/")
UNEVEN = Deal((A[:20], A[20:] + B[:6], B[6:]))
NAMES = ("Mum", "Jack", "Aunt May", "Zoë", "Queen", "Dad")


def with_gaps(deal, gaps):
    """The same hands, with an empty one before each of these places."""
    hands = list(deal.hands)
    for gap in sorted(gaps, reverse=True):
        hands.insert(gap, "")
    return Deal(hands)


def spelt(deal, how):
    if how == "letters":
        return deal.hands
    if how == "digits":
        return [hand.translate(str.maketrans("-JQKA", "01234")) for hand in deal.hands]
    cards = drawn_from(FRENCH, deal)
    if how == "in full":
        return [", ".join(hand) for hand in cards]

    def short(card):
        face, _, suit = card.partition(" of ")
        return (face if face.isdigit() else face[0]) + (suit[0].upper() if how == "suits" else "")

    return [" ".join(map(short, hand)) for hand in cards]


def labelled(hands, between):
    return between.join(f"{name}: {hand}" for name, hand in zip(NAMES, hands, strict=False))


LAYOUTS = {
    "slashes": "/".join,
    "names": lambda hands: labelled(hands, " "),
    "names and slashes": lambda hands: labelled(hands, " / "),
    "a line each": lambda hands: labelled(hands, "\n"),
    "aligned": lambda hands: "\n".join(
        f"{n + ':':11}{h}" for n, h in zip(NAMES, hands, strict=False)
    ),
    "headings": lambda hands: labelled(hands, "\n").replace(": ", ":\n"),
    "numbered headings": lambda hands: "\n".join(f"{n}:\n{h}" for n, h in enumerate(hands, 1)),
    "numbers": lambda hands: " ".join(f"{n}: {hand}" for n, hand in enumerate(hands, 1)),
    "a number a line": lambda hands: "\n".join(f"{n}: {hand}" for n, hand in enumerate(hands, 1)),
}


@given(deals(), any_rules, st.lists(st.integers(0, 6), max_size=3), st.data())
def test_seats_keep_their_numbers(deal, rules, gaps, data):
    table = with_gaps(deal, gaps)
    seats = [seat for seat, hand in enumerate(table.hands, 1) if hand]
    first = data.draw(st.integers(0, deal.players - 1))
    seats = seats[first:] + seats[:first]
    turned = library.play(Deal(deal.hands[first:] + deal.hands[:first]), rules, limit=5000)
    game = library.play(table, rules, leader=seats[0], limit=5000)
    if not (game.is_undecided or turned.is_undecided):
        assert (game.cards, game.tricks, game.period) == (
            turned.cards,
            turned.tricks,
            turned.period,
        )
        assert game.winner == (turned.winner and seats[turned.winner - 1])
        assert tuple(game.hands[seat - 1] for seat in seats) == turned.hands
        assert library.play(game) == game


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("how", ["letters", "digits", "ranks", "suits", "in full"])
def test_a_table_is_the_same_to_play_and_to_verify(layout, how, tmp_path):
    for gaps in ([], [1], [0], [3], [0, 0, 2]):
        table = with_gaps(UNEVEN, gaps)
        text = LAYOUTS[layout](spelt(table, how))
        (file := tmp_path / "table.txt").write_text(text, "utf-8")
        game = library.play(text)
        assert game.deal == library.play(file).deal == table, text
        claimed = f"{text.rstrip()}\n{game.cards} cards, player {game.winner} wins\n\n"
        checked = library.verify((claimed * 2).splitlines(), for_json=True)
        assert [each["deal"] for each in checked.to_json()["results"]] == [str(table)] * 2, text
        assert (checked.ok, checked.claims) == (True, 2), text


@pytest.mark.parametrize("layout", ["slashes", "names"])
@pytest.mark.parametrize("how", ["letters", "digits", "ranks"])
@pytest.mark.parametrize("gaps", [[], [0], [1], [3]])
def test_a_claim_beside_a_table(layout, how, gaps):
    game = library.play(table := with_gaps(UNEVEN, gaps))
    line = f"{LAYOUTS[layout](spelt(table, how))}; {game.cards} cards, player {game.winner} wins"
    checked = library.verify([line], for_json=True)
    assert (checked.ok, checked.claims) == (True, 1)
    assert checked.to_json()["results"][0]["deal"] == str(table)


@pytest.mark.parametrize(
    "text", ["Mum: 7 J Dad: K 2", "Mum: J-\nBo:\nDad: -Q", "J-//-Q", "//J-/-Q", "// J-/-Q"]
)
def test_a_few_cards(beggar, text):
    (checked,) = beggar("verify", "-", "--json", stdin=text).json["results"]
    assert checked["deal"] == beggar("play", text, "--json").json["deal"]


def test_a_finder_before_each_deal_is_no_player():
    checked = library.verify([f"Nessler: {A}{B}", f"Casella: {CASELLA}", f"# {RECORD}"])
    assert (checked.checked, checked.skipped) == (2, 1)


@pytest.mark.parametrize("more", ["", "--transcript", "--trace", "--json", "--trace --json"])
@pytest.mark.parametrize("table", [with_gaps(UNEVEN, [0, 0]), with_gaps(Deal(CASELLA), [1, 2])])
@pytest.mark.parametrize("leader", [[], ["--leader", "aunt may"]])
def test_what_is_printed_reads_back(beggar, table, leader, more):
    arguments = ("play", labelled(table.hands, " "), *leader)
    game, text = beggar(*arguments, "--json").json, beggar(*arguments, *more.split()).out
    checked = beggar("verify", "-", "--json", stdin=text * 2)
    assert (checked.code, checked.json["claims"]) == (0, 2)
    assert {each["cards"] for each in checked.json["results"]} == {game["cards"]}
    assert beggar("play", "-", "--json", stdin=text).json["cards"] == game["cards"]


def test_a_leader_by_name(beggar, tmp_path):
    files = [tmp_path / name for name in ("game.png", "game.html", "game.csv")]
    table = ("play", f"Mum: {B}", "Dad:", f"Ann: {A}", "--leader", "Ann")
    run = beggar(*table, "--transcript", "--plot", files[0], "--plot", files[1], "--csv", files[2])
    for line in ("Leader  player 3", "Ann leads.", "Mum wins after 8,344", "player 1 wins"):
        assert line in run.out
    assert "Known   the game of Nessler" in run.out
    assert files[2].read_text().splitlines()[1:3] == ["0,26,0,26", "1,26,0,25"]
    assert all(file.stat().st_size for file in files)
    data = beggar(*table, "--json", "--trace").json
    assert (data["deal"], data["leader"], data["trace"][0]["leader"]) == (f"{B}//{A}", 3, 3)
    assert data["names"] == ["Mum", "Dad", "Ann"]


def test_only_what_a_dealer_gives_the_leader_is_ranked(beggar):
    assert "Rank    number 1" in beggar("play", f"{B}/{A}", "--leader", 2).out
    assert "Rank" not in beggar("play", f"{A}//{B}").out
    best = Deal(best_known(Goal.LONGEST, STANDARD, 3).deal)
    assert "Rank" in beggar("play", best).out
    assert "Rank" not in beggar("play", best.led_by(2)).out
    assert "Rank" in beggar("play", best.led_by(2), "--leader", 3).out


def test_a_saved_deck_starts_with_the_leader(beggar, tmp_path):
    beggar("play", f"{B}/{A}", "--leader", 2, "--save", file := tmp_path / "deck.json")
    assert library.play(file).deal == Deal(RECORD)
    assert beggar("play", "--players", 3, "--leader", 2, "--save", file).refused("--leader")


@pytest.mark.parametrize("how", ["letters", "ranks", "in full"])
def test_a_line_for_each_name(beggar, how):
    text = "\n".join(spelt(UNEVEN, how))
    for source, stdin in ((text, None), ("-", text)):
        run = beggar("play", source, "--names", "Ann,Bob,Cy", "--json", stdin=stdin)
        assert run.json["deal"] == str(UNEVEN)
    (checked,) = beggar("verify", "-", "--players", 3, "--json", stdin=text).json["results"]
    assert checked["deal"] == str(UNEVEN)


def test_a_suited_deal_names_what_it_lacks(beggar):
    text = "/".join(spelt(Deal(RECORD), "suits"))
    assert not beggar("play", text).err
    assert "it lacks the 7 of hearts." in beggar("play", text.replace("7H", "")).err
    assert "it lacks the 7 of hearts." in beggar("play", text.replace("7H", "7S")).err
    assert "lacks" not in beggar("play", "7H JS/KD 2C").err


def test_other_jobs_pass_over_those_who_are_out(monkeypatch):
    table = with_gaps(Deal(CASELLA), [1])
    assert library.ancestors(table).found == library.ancestors(CASELLA).found
    game = library.play("/".join(CASELLA.split("/")[::-1]), leader=2)
    assert library.ancestors(game).found == library.ancestors(CASELLA).found
    assert list(library.predecessors("/--J-/-K")) == list(library.predecessors("--J-/-K"))
    tables = [f"{A}//{B}", f"/{A}/{B}/", table, RECORD]
    assert library.play_many(tables).winner.tolist() == [3, 3, 0, 2]
    monkeypatch.setattr(checking, "KERNEL_FROM", 1)
    checked = library.verify(["J-//---- 9 3 1", "/--/J-Q 3 1 3"] * 20)
    assert (checked.checked, checked.failed) == (40, 0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["J-//-Q", "--leader", 2], "player 2 is out"),
        (["J-/-Q", "--leader", 3], "no player 3"),
        (["J-/-Q", "--leader", 0], "no player 0"),
        (["Mum: J- Dad: -Q", "--leader", "Ann"], "Mum, Dad"),
        (["Mum: J- Mum: -Q"], "two players are called"),
        (["Mum: J- Dad: -Q", "--names", "Dad,Mum"], "leave --names out"),
        (["Mum: J- Dad:"], "at least two players"),
        (["Mum: J- Da\x1bd: -Q"], "cannot be printed"),
        (["| J- | -Q |"], "empty hand"),
        (["J-\n-Q\n--\nK-", "--names", "A,B,C"], "cannot tell"),
        ([json.dumps({"deal": "J-/-Q", "leader": 2}), "--leader", 1], "already says who leads"),
    ],
)
def test_refusals(beggar, arguments, words):
    assert beggar("play", *arguments).refused(words)
