"""The rules that keep `verify` from passing what it has not read, whatever the text."""

import json
import random
import re
from contextlib import suppress

import pytest

from beggar import BeggarError, checking, parse_deal, play, shuffled, verify
from beggar.formats import deal_json
from beggar.formats.lists.files import read_lines
from beggar.game.rules import CAMICIA
from tests.formats.test_notation import NOTATIONS, REAL

GAMES = [play(shuffled(22, index)) for index in range(12)]
GAME, OTHER = GAMES[:2]
DEAL, (A, B) = str(GAME.deal), GAME.deal.hands


def checked(text, **options):
    result = verify(text.split("\n"), **options)
    return result.ok, result.to_json()


def deals(text, **options):
    return [each["deal"] for each in checked(text, **options)[1]["results"]]


def digits(cards):
    return cards.translate(str.maketrans("-JQKA", "01234"))


LAYOUTS = [
    ("", "{deal},{cards},{tricks},{winner}"),
    ("", "{deal} {cards}"),
    ("", "({cards}, {tricks}, '{deal}'),  // year 2019"),
    ("", "{n}. {deal} tricks: {tricks}, {cards:,} cards, won by player {winner}"),
    ("", "seed=7 deal={deal} cardCount={cards} num_tricks={tricks} winner={winner}"),
    ("", "{deal}\nwinner: P{winner}\ncards: {cards}\n"),
    ("", "Ann (6 May 2021) took {tricks} tricks and {cards} turns:\n1: {a}\n2: {b}\n"),
    (
        "",
        "Deal    {deal}\nResult  {cards} cards, {tricks} tricks; player {winner} wins\nBy      Ann",
    ),
    ("", "Deal    {deal}\nCards   {cards}\nTricks  {tricks}\nWinner  {winner}\n"),
    ("", '{{"deal": "{deal}", "cards": {cards}, "tricks": {tricks}, "winner": {winner}}}'),
    ("", '{{"start": {{"A": "{a}", "B": "{b}"}}, "turns": {cards}}}'),
    ("", '{{"deal": "{deal}", "stats": {{"cards": {cards}, "tricks": {tricks}}}}}'),
    ("", '{{"start": "{deal}", "loop": false, "cards": {cards}}}'),
    ("", '{{"game": {{"deal": "{deal}"}}, "stats": {{"cards": {cards}}}}}'),
    ("", '{{"p1": "{a}", "p2": "{b}", "turns": {cards}}}'),
    ("", '{{"left": "{a}", "right": "{b}", "turns": {cards}}}'),
    ("", "Player 1\n{a}\nPlayer 2\n{b}\n{cards} cards\n"),
    ("", "Deal    {deal}\nIt took {tricks} tricks\nResult  {cards} cards\n"),
    ("", "{deal} beggar search longest --rules standard,lead=taker --seed 1  # {cards} cards"),
    ("", "{deal},https://example.org/7,{cards}"),
    ("", "2024-05-06 12:30 1: {a} 2: {b} {cards} cards, by=Ann"),
    ("", "Club: open night; Mum: {a} Dad: {b} {cards} cards, finder: Ann"),
    ("Longest games, by Ann", "{deal},{cards}"),
    ("who;pack;tricks;turns", "Ann;{deal};{tricks};{cards}"),
    ("| winner | deal | cards |\n|---|---|---|", "| {winner} | `{deal}` | {cards} |"),
    ("   no   player 1   player 2   length", "   {n}   {a}   {b}   {cards}"),
]


def passes(text):
    with suppress(BeggarError):
        return verify(text.split("\n")).ok
    return False


def with_made_up_claim(header, form, rows, chance):
    """A true list, with a false count or winner added under an unknown title, or under none."""
    row, title = chance.choice(rows), "".join(chance.choices("bdfgjquvwxz", k=5))
    loser = 3 - row["winner"]
    value = chance.choice([row["cards"] + 7, 2000, 10**7, loser, "AB"[loser - 1], f"P{loser}"])
    texts = [form.format(**each) for each in rows]
    text = texts[at := rows.index(row)]
    if form.startswith("{{"):
        texts[at] = json.dumps(json.loads(text) | {title: value})
    elif gap := re.search(r";| \||   ", header):
        header = re.sub(r"(?m)\A.*$", lambda line: line[0] + gap[0] + title, header)
        header, texts[at] = header.replace("| |", "|"), f"{text.removesuffix(' |')}{gap[0]}{value}"
    else:
        label = chance.choice(["", f"{title} ", f"{title}: ", f"{title}=", f"{title:8}"])
        text = text.removesuffix("\nBy      Ann")  # whatever follows that title is a name
        texts[at] = text.rstrip("\n") + chance.choice([" ", ", ", "\n"]) + f"{label}{value}\n"
    return "\n".join([header, *texts]).strip()


@pytest.mark.parametrize(("header", "form"), LAYOUTS)
def test_no_list_passes_once_a_claim_is_changed_or_a_false_one_added(header, form):
    chance = random.Random(form)
    for _ in range(12):
        rows = [
            vars(game) | dict(zip("ab", game.deal.hands, strict=True), n=n)
            for n, game in enumerate(chance.sample(GAMES, chance.randint(1, 3)), 1)
        ]  # fmt: skip

        def text(rows=rows):
            return "\n".join([header, *(form.format(**row) for row in rows)]).strip()

        ok, result = checked(text())
        assert (ok, result["claims"]) == (True, len(rows)), text()
        added = with_made_up_claim(header, form, rows, chance)
        assert not passes(added), added
        row, field = chance.choice(rows), chance.choice(re.findall("{(cards|tricks|winner)", form))
        wrong = [3 - row[field]] if field == "winner" else [0, row[field] + 1, 1999, 2024, 10**7]
        row[field] = chance.choice(wrong)
        assert not checked(text())[0], text()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (f"{DEAL} steps=77", "steps=77"),
        (f"{DEAL} {GAME.cards} cards, 77 captures", "77"),
        (f"{DEAL} {GAME.cards} cards mode=fast", "mode=fast"),
        (f"{DEAL} {GAME.cards} {GAME.tricks} {GAME.winner} 77", "77"),
        (f"77,Ann,{DEAL},{GAME.cards}", "77"),
        (f"{DEAL} lasts over 9000 cards", "over 9000"),
        (f"{DEAL} {GAME.cards} cards; winner: Ann", "winner: ann"),
        (f"game = run('{DEAL}')\nassert game.size == 77", "77"),
        (f"{DEAL} one of the games of 9000 cards", "games of 9000"),
        (f"{DEAL}\none of the games over 9000 cards", "over 9000"),
        (f"{DEAL} c7", "c7"),
        (f"Games over 5000 cards\n{DEAL}", "5000"),
        (f"{DEAL} {GAME.cards} cards, lasted 2019", "2019"),
        (f"2019,Ann,{DEAL},{GAME.cards}", "2019"),
        (f"{DEAL} {GAME.cards} cards, seed 7,4212", "4212"),
        (f"{DEAL} A finished {GAME.cards}", "a"),
        (f"(4212) {DEAL} {GAME.cards} cards", "4212"),
        (f"0 {DEAL}\n1 {DEAL}\n4212 {DEAL}", "4212"),
        (f"5000001 {DEAL}", "5000001"),
        (f"{DEAL} {GAME.cards} cards\nwinner,B", "winner"),
        (f"{DEAL} {GAME.cards} cards\nbeggar search shortest --prove 4212", "4212"),
        (f"no. of cards,deal\n4212,{DEAL}", "4212"),
        (f"deal,cards,verdict\n{DEAL},{GAME.cards},never ends", "never ends"),
        (json.dumps({"steps": 77, "game": {"deal": DEAL, "cards": GAME.cards}}), "steps"),
        (json.dumps({"deal": DEAL, "stats": {"cards": GAME.cards, "steps": 77}}), "stats"),
        (f"Deal    {DEAL}\nCards   {GAME.cards}\nScoops  77", "77"),
        (f"By      Ann\nDeck    {DEAL}\nCards   {GAME.cards}\nScoops  77", "77"),
        (f"North: {A[4:]}\nSouth: {B}\nPile: {A[:4]}", "Pile"),
        (f"{DEAL},{GAME.cards},{GAME.tricks},P1", "p1"),
        (f"{DEAL},{GAME.cards},{GAME.tricks},A", "a"),
        (f"{DEAL} {GAME.cards} cards, B loses", "loses"),
        (f'{{"deal": "{DEAL}", "cards": [77]}}', "cards"),
        (f"{A}{B}\nplayers: 4", "players: 4"),
        (f"score: 77\n{DEAL}", "77"),
        (f"Deal    {DEAL}\nScore   77 cards", "77"),
        (f"{DEAL}\n\nIt came to 77 in all", "77"),
        (f"{DEAL} {GAME.cards} cards\nLine 3 has 77 captures", "77"),
    ],
)
def test_whatever_is_left_beside_a_deal_is_named(text, named):
    ok, result = checked(text)
    assert (ok, result["failed"], result["unchecked"]) == (False, 0, 1)
    assert named in result["skipped"][-1]["text"]


@pytest.mark.parametrize(
    "aside",
    ["seed=7", "seed 7", "(Ann, year 2019)", "on 6/5/2024", "on 2024-05-06 12:30",
     "after 3,000,000 games", "beggar search longest --seed 7 --games 500",
     "https://example.org/7?a=1"],
)  # fmt: skip
def test_what_is_known_to_be_no_count_passes(aside):
    assert checked(f"3) {DEAL} {GAME.cards} cards {aside}")[0]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"{DEAL} seed 7", "seed"),
        (f"{DEAL} on 2019-05-06", "date"),
        (f"year,deal,cards\n2019,{DEAL},{GAME.cards}", "year"),
        (json.dumps({"index": 77, "game": {"deal": DEAL}}), "index"),
        (f"Deal    {DEAL}\nCards   {GAME.cards}\nRecord  77 cards", "Record"),
        (f"deal,cards\n{DEAL},{GAME.cards}\nTotal,77", "Total"),
    ],
)
def test_what_passes_as_no_count_is_named(text, name):
    ok, result = checked(text)
    assert ok
    assert result["read_as"]["taken"][name] is None


@pytest.mark.parametrize(
    "form", ["{} {} cards, 77", "{} {} cards\nscore 77", "deal,cards,x\n{},{},7"]
)
@pytest.mark.parametrize("kernel_from", [1, 2000])
def test_a_row_with_something_unread_is_not_ok(beggar, monkeypatch, form, kernel_from):
    monkeypatch.setattr(checking, "KERNEL_FROM", kernel_from)
    text = "\n".join([form.format(DEAL, GAME.cards)] * 20)
    assert {each["ok"] for each in checked(text)[1]["results"]} == {None}
    assert beggar("verify", "-", stdin=text).out.count("  unchecked\n") == 20


def test_a_column_is_passed_over_by_a_dash_or_as_a_run_of_row_numbers():
    text = f"giro,deal\n1,{DEAL}\n2,{DEAL}"
    assert checked(text)[0]
    assert not checked(text := text.replace("2,", "7,"))[0]
    assert checked(text, columns="-,deal")[0]
    assert not checked(text, columns="giro,deal")[0]


def test_named_hands_stop_at_a_whole_deck():
    assert deals(f"Ann: {A}\nBob: {B}\nCy: {B}\nDi: {A}") == [DEAL, f"{B}/{A}"]


def test_numbers_after_names_are_no_hands():
    assert deals(f"Deals tried: 101\nLoops found: 20\n\n{DEAL}") == [DEAL]


def test_a_line_names_the_players_of_the_flat_lists_below_it():
    four = str(parse_deal(A + B, players=4))
    assert deals(f"4 players\n{A}{B}\n{DEAL}") == [four, DEAL]
    assert deals(json.dumps({"players": 4, "decks": [A + B, A + B]})) == [four, four]


def test_json_has_a_key_for_each_of_any_number_of_hands():
    hands = {f"player{seat}": hand for seat, hand in enumerate(re.findall("....", A + B), 1)}
    assert deals(json.dumps(hands, sort_keys=True)) == ["/".join(hands.values())]


def test_bare_numbers_must_show_that_they_are_counts(beggar):
    text = f"7311 {DEAL}\n9053 {OTHER.deal}"
    ok, result = checked(text)
    assert (ok, result["claims"], result["failed"], result["unchecked"]) == (False, 0, 0, 2)
    assert [each["ok"] for each in result["results"]] == [None, None]
    report = beggar("verify", "-", stdin=text).out
    assert "--columns" in report and "FAILED" not in report
    assert checked(text, columns="-,deal")[0]
    for right in (OTHER.cards, OTHER.cards + 1):  # the second by a habit of counting
        _, result = checked(f"7311 {DEAL}\n{right} {OTHER.deal}")
        assert (result["results"][0]["ok"], result["unchecked"]) == (False, 0)


@pytest.mark.parametrize(
    "text",
    [
        f"First hand:\n{A}\nSecond hand:\n{B}",
        f"Player 1:\n{' '.join(digits(A))}\nPlayer 2:\n{' '.join(digits(B))}",
        f"{A} 11\n{B} 5",
        "\n".join(re.findall(".{1,11}", A + B)),
        "cards = [" + ",\n  ".join(map(", ".join, re.findall(".{1,10}", digits(A + B)))) + "]",
        f"left,right,note\n{A},{B},x",
    ],
)
def test_pieces_of_a_deck_are_one_deal(text):
    assert deals(text) == [DEAL]


def test_pieces_make_up_the_deck_of_the_rules_above_them():
    deal = shuffled(1, deck=CAMICIA.deck)
    assert deals("\n".join(["Rules: camicia", *deal.hands])) == [str(deal)]


@pytest.mark.parametrize(
    ("text", "words"),
    [(f"{A}\n{B[1:]}", "51 cards"), ("\n".join(re.findall(".{13}", A + B)), "4 hands or one list")],
)
def test_unclear_pieces_get_a_message(beggar, text, words):
    assert beggar("verify", "-", stdin=text).refused("line 1", words)


@pytest.mark.parametrize("gap", [",", "\t", ";", " | ", "   "])
def test_a_header_is_known_by_its_shape(gap):
    ok, result = checked(f"{gap.join(['nr', 'Blatt', 'Dauer'])}\n{gap.join(['77', DEAL, '5'])}")
    assert (ok, result["read_as"]["taken"]) == (False, {"nr": None, "Blatt": "deal", "Dauer": None})


@pytest.mark.parametrize(
    "title", ["Our finds", "Deals found", "Our finds,", "deal,cards\nHello, world"]
)
def test_a_title_or_a_note_is_no_header(title):
    assert not checked(f"{title}\n{DEAL}{',' if ',' in title else ' '}9999")[0]


@pytest.mark.parametrize(
    "line",
    [
        *(text for text in NOTATIONS.values() if "\n" not in text),
        (A + B).translate(str.maketrans("JQKA", "1234")),
        "|".join(re.findall("....", A + B)),
        f"('{A}', '-')",
        "7, J, 4, 9, Q, 2, 2, 8,  K, A, 3",
        f"{digits(A + B)[:-2]}|{digits(B[-2:])}",
        " ".join(rank.replace("10", "X") + suit for hand in REAL for rank, suit in hand),
        " ".join(rank + "♠❤♦♣"["SHDC".index(suit)] + "\ufe0f" for rank, suit in REAL[0] + REAL[1]),
    ],
)
def test_a_line_that_play_takes_is_the_same_deal_in_a_list(line):
    assert deals(f"{DEAL}\n{line}\n{DEAL}") == [DEAL, str(parse_deal(line)), DEAL]


@pytest.mark.parametrize("line", ["A K", "7 J 10 Q", "010 20", "JQ"])
def test_so_is_a_few_cards_on_their_own(line):
    assert deals(line) == [str(parse_deal(line))]


def test_an_x_with_a_suit_is_a_ten():
    assert str(parse_deal("XH X/JS XC")) == "-X/J-"


def test_a_leader_on_a_line_of_its_own_leads():
    assert checked(f"{B}/{A}\nleader: 2\n{GAME.cards} cards, player {3 - GAME.winner} wins")[0]


def test_uneven_hands_are_said_to_be(beggar):
    position = f"{A}{B[:5]}/{B[5:]}"
    report = beggar("verify", "-", stdin=f"{DEAL}\n{position}").out
    assert "Line 2 is a position with uneven hands (31, 21 cards)" in report
    assert [each["uneven"] for each in checked(f"{DEAL}\n{position}")[1]["results"]] == [
        False,
        True,
    ]
    assert "uneven hands (31, 21 cards)" in beggar("play", position).out
    assert beggar("play", position, "--json").json["uneven"]


def test_our_json_reads_back_at_any_length(monkeypatch):
    text = "\n".join([f"# {DEAL} 1", "J--/-J-", *(f"{game.deal} {game.cards}" for game in GAMES)])
    report = "".join(verify(text.split("\n")).json_text())
    monkeypatch.setattr(deal_json, "MAX_JSON", 600)
    assert checked(report)[0]
    assert deals(report) == deals(text)
    assert not checked(report.replace(f'"cards": {GAME.cards},', '"cards": 1,'))[0]


@pytest.mark.parametrize(
    "value",
    [
        {"cards": 1, "game": {"deal": DEAL, "cards": GAME.cards}},
        {"deals": [DEAL, DEAL], "cards": [1, 2]},
        {"deals": [DEAL, DEAL], "winners": [1, 2]},
        [{"deal": DEAL}, 999],
    ],
)
def test_counts_around_the_deals_of_json_are_not_dropped(value):
    ok, result = checked(json.dumps(value))
    assert (ok, result["failed"], result["unchecked"]) == (False, 0, 1)


@pytest.mark.parametrize("gap", ["", " "])
def test_valid_utf8_reads_as_utf8(tmp_path, gap):
    chance, file = random.Random(1), tmp_path / "deck.txt"
    pack = [rank + "♠♥♦♣"["SHDC".index(suit)] for hand in REAL for rank, suit in hand]
    for start in ["\x1b[1m", "\n" * 2**18, *[""] * 100]:
        file.write_text(start + (text := gap.join(chance.sample(pack, 52))), "utf-8")
        assert list(read_lines(str(file)))[-1].endswith(text)
