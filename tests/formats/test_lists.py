import json
import random

import pytest

from beggar import play, shuffled
from beggar.formats.lists.layouts import read_list
from beggar.formats.lists.reading import Reading
from beggar.formats.table import csv_text
from beggar.game.rules import FULL_DECK

LONG = "---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---"  # 8344 cards, 1164 tricks
LOOP = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
A, B = LONG.split("/")
DIGITS = LONG.translate(str.maketrans("-JQKA/", "01234-"))
GAMES = [play(shuffled(9, index)) for index in range(12)]
ONE, TWO = GAMES[:2]


@pytest.fixture
def verify(beggar):
    return lambda text, *flags: beggar("verify", "-", "--json", *flags, stdin=text)


def deals(run):
    return [result["deal"] for result in run.json["results"]]


def skipped(run):
    return [line["line"] for line in run.json["skipped"]]


# Each holds the long game once, with its cards as {0} or, with a separator, {1},344.
LISTS = {
    "commas": f"{LONG},{{0}},1164",
    "spaces": f"{LONG}  {{1}},344  1,164",
    "tabs": f"{LONG}\t{{1}} 344\t1 164",
    "semicolons": f"{LONG};{{1}}.344;1.164",
    "quoted": f'"{LONG}","{{1}},344","1,164"',
    "exponent": f"{LONG},{{1}}.344E+03",
    "fenced": f"```csv\n#1 {LONG} {{0}} # a comment\n```",
    "counts first": f"{{0}},1164,2,{A}{B}",
    "count before dots": f"{{0}}: {LONG.replace('-', '.')}",
    "digits": f"{DIGITS} {{0}} 1164",
    "spaced hands": f"{A} {B} {{0}}",
    "ranks": " ".join(LONG).replace("-", "7") + ",{0}",
    "words": f"Nessler (year 2022): {LONG} - {{1}},344 cards, 1,164 tricks; player 2 wins",
    "words first": f"{LONG} tricks: 1164 turns: {{0}}",
    "a numbered sentence": f"Line 1: {LONG} takes {{0}} cards.",
    "a sentence": f"A game of {{0}} cards is {LONG}.",
    "a credit": f"Nessler, 2022,{LONG},{{0}},1164",
    "named total": f"total best,{LONG},{{0}}",
    "claim above": f"My best: 1164 tricks, {{0}} cards\n1: {A}\n2: {B}",
    "claim below": f"Starting hands: {LONG}\nThere were {{0}} turns\nThere were 1164 tricks",
    "claim before labels": f"On Monday, {{0}} cards: 1: {A} 2: {B}",
    "labels like titles": f"{LONG}\nCards: {{0}}, Tricks: 1164",
    "wrapped": f"{LONG[:40]}\n{LONG[40:]}\n{{0}} cards",
    "hands on two lines": f"play(('{A}',\n      '{B}'))\nTotal turns: {{0}}",
    "a title with the deck's size": f"The 52-card deck\n{LONG} {{0}}",
    "json with a named deck": f'{{{{"deck": "standard", "deals": [["{LONG}", {{0}}]]}}}}',
    "title": f"Records of 2022-01-03\n\nTricks,Deal,Cards\n,,\n1164,{LONG},{{0}}.0\n\nTotal,,9",
    "other titles": f"by;deck;hands;turns\nNessler;{LONG};1164;{{0}}",
    "hand columns": f"player 2,player 1,cards\n{B},{A},{{0}}",
    "a leader": f"deal,leader,cards,winner\n{B}/{A},2,{{0}},1",
    "spaced header": f"deal tricks cards\n{LONG} 1164 {{0}}",
    "unknown title": f"no.  tricks  cards  deal\n  1    1164   {{0}}  {LONG}",
    "empty cell": f"by          period  cards  deal\nR. Nessler  -  {{0}}  {LONG}",
    "bullets": f"- {A}\n- {B}\n{{0}} cards",
    "markdown": f"| By | Deal | Cards |\n|---|---|---|\n| Nessler | `{LONG}` | {{0}} |",
    "cell of two lines": f'deal,note,cards\n{LONG},"one, ""two""\nthree",{{0}}',
    "json": f'{{{{"found": [{{{{"deal": "{LONG}", "cards": {{0}}}}}}]}}}}',
    "fenced json": f'```json\n{{{{\n"deal": "{LONG}",\n"cards": {{0}}\n}}}}\n```\nThe end',
    "json row": f'[["{A}", "{B}", {{0}}, 1164]]',
    "json of other keys": f'[{{{{"start": "{LONG}", "stats": {{{{"turns": {{0}}}}}}}}}}]',
}


@pytest.mark.parametrize("form", LISTS.values(), ids=LISTS)
def test_claims_are_checked_in_every_layout(verify, form):
    right = verify(form.format(8344, 8))
    assert (right.code, deals(right), right.json["claims"]) == (0, [LONG], 1)
    wrong = verify(form.format(9344, 9))
    # A bare number that is wrong may be no count at all, unless another one is right.
    assert (wrong.code, wrong.json["failed"] + wrong.json["unchecked"]) == (1, 1)
    assert wrong.json["results"][0]["claim"]["cards"] == 9344


def test_the_report_says_how_the_file_was_read(beggar, verify):
    text = f"Our finds\n\nno.,turns,deal\n1,8344,{A}{B}\n# by Ann"
    assert beggar("verify", "-", stdin=text).out.split("\n\n")[-2].splitlines() == [
        "Read as a table: 'turns' as cards, deal.",
        "Not checked: 'no.'.",
        "Taken as --dealt halves: 1 flat list.",
        "Skipped 2 lines:",
        "  line 1: 'Our finds'",
        "  line 5: '# by Ann'",
    ]
    assert verify(text).json["skipped"][0] == {"line": 1, "text": "Our finds"}
    assert verify(text).json["read_as"] == {
        "layouts": ["a table"],
        "taken": {"no.": None, "turns": "cards", "deal": "deal"},
        "dealt": {"halves": 1},
    }


@pytest.mark.parametrize(
    "text",
    [
        f"{LONG} 8344 cards\n9000 cards",
        f"{LONG}\n\n9000 cards",
        f"{LONG}\ncards,9000",
        f"{LONG}\n8344 1164",
        f"{LONG} 8344 cards\n\nB leads",
        f"{LONG}\n{LONG.replace('-', 'o')} 8344 cards",
        f"{LONG}\nAnn had J-- and -K-",
        f"{LONG}\n\nA note\n\nIt never ends",
        f"deal,cards\n{LONG},8344\n,9000",
        f"by,deal,cards\nAnn,{LONG},8344\nBob,lost,9000",
        f'[{{"deal": "{LONG}", "cards": 8344}},\n{{"cards": 9000}}]',
    ],
)
def test_a_line_that_was_not_checked_is_no_success(beggar, verify, text):
    run = verify(text)
    assert (run.code, run.json["failed"], run.json["unchecked"]) == (1, 0, 1)
    assert skipped(run)[-1] == text.count("\n") + 1
    assert "1 line NOT CHECKED" in beggar("verify", "-", stdin=text).out


def test_short_first_rows_are_not_titles(verify):
    run = verify(f"player 1,player 2,cards\nQ--,-K-,99\n-J,--A,88\n{A},{B},8344")
    assert (deals(run), run.json["failed"]) == (["Q--/-K-", "-J/--A", LONG], 2)


@pytest.mark.parametrize("numbers", [("1.", "2."), ("#7", "#8"), ("0:", "1:"), ("01", "02")])
def test_row_numbers_are_no_claims(verify, numbers):
    run = verify("\n".join(f"{number} {LONG}" for number in numbers))
    assert (run.code, run.json["checked"], run.json["claims"]) == (0, 2, 0)


def test_columns_name_what_the_file_does_not(verify):
    text = f"rango  esito  turni  gpu  mazzo\n230084040307  TERMINATA  8344  4001  {DIGITS}"
    assert "not checked: 'rango', 'esito', 'turni', 'gpu'" in verify(text).err
    run = verify(text, "--columns", "-,status,cards,-,deal")
    assert (run.code, run.json["claims"]) == (0, 1)
    assert verify(f"{LONG},1164,8344", "--columns", "deal,tricks,cards").code == 0


@pytest.mark.parametrize("row", [",,1164,2", ";n/a;1164", " ? 1164", " - 8344 1164"])
def test_a_missing_count_does_not_shift_the_others(verify, row):
    run = verify(LONG + row)
    assert (run.code, run.json["claims"]) == (0, 1)


@pytest.mark.parametrize(
    ("words", "loops"),
    [
        (",infinite", True),
        (" 474 66 loop", True),
        (" never ends, period 440 cards, 62 tricks", True),
        (" period_cards=440", True),
        ("\nIt is infinite, loop detected after 474 turns\n- the loop is 440 turns long", True),
        ("\nloop: yes", True),
        (" loop=false", False),
        (" is not a loop", False),
        (" does not loop", False),
    ],
)
def test_claims_that_a_deal_loops_or_does_not(verify, words, loops):
    failed = [verify(deal + words).json["failed"] for deal in (LOOP, LONG)]
    assert failed == [not loops, loops]


def test_json_keys_are_used_or_named(verify):
    run = verify(json.dumps({"playerA": B, "playerB": A, "leader": "B", "steps": 9, "loop": True}))
    assert (deals(run), run.json["results"][0]["claim"]) == ([LONG], {"status": "loop"})
    assert "not checked: 'steps'" in run.err


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "shape",
    [
        str,
        lambda deal: deal.cards,
        lambda deal: deal.hands,
        lambda deal: [list(h) for h in deal.hands],
    ],
)
def test_a_json_array_of_deals_is_not_one_deal(verify, shape, indent):
    run = verify(json.dumps([shape(ONE.deal), shape(TWO.deal)], indent=indent))
    assert deals(run) == [str(ONE.deal), str(TWO.deal)]


def test_hands_may_run_down_the_columns(beggar, verify, tmp_path):
    text = csv_text(["Player 1", "Player 2"], zip(A, B, strict=True))
    assert deals(verify(text)) == [LONG]
    (tmp_path / "deal.csv").write_text(text)
    assert beggar("play", tmp_path / "deal.csv", "--json").json["deal"] == LONG


def test_deals_over_two_lines(verify):
    text = f"1: {A}\n2: {B}\n\n{B}\n{A}\n1: {A}{B}\n2: {B}{A}\n"
    assert [(result["line"], result["deal"]) for result in verify(text).json["results"]] == [
        (1, LONG),
        (4, f"{B}/{A}"),
        (6, LONG),
        (7, f"{B}/{A}"),
    ]


def test_a_line_names_the_rules_of_the_deals_below_it(verify):
    run = verify(f"Rules: kingplayer\n{LONG}\n{LONG}\nRules: standard,lead=payer\n{LONG}")
    rules = [result["rules"] for result in run.json["results"]]
    assert rules == ["kingplayer", "kingplayer", "standard,lead=payer"]


def test_rules_beside_a_json_list_hold_for_its_deals(verify):
    assert (
        verify(json.dumps({"deals": [LONG, LOOP], "rules": "kingplayer"})).json["rules"]
        == "kingplayer"
    )


def test_lines_without_a_deal_are_not_all_held():
    lines = iter(["# a note"] * 1000)
    next(read_list(Reading(lines, None, "halves", FULL_DECK)))
    assert len(list(lines)) > 800


def test_bullets_are_no_cards(beggar):
    assert beggar("play", "-", "--json", stdin=f"- {A}\n- {B}").json["deal"] == LONG


def random_list(chance, games, cards):
    """A list in some layout, and which of its lines are titles and notes."""
    notation = chance.choice(
        [str, lambda deal: deal.cards, lambda deal: " ".join(deal.hands),
         lambda deal: str(deal).translate(str.maketrans("-JQKA/", "01234-"))]
    )  # fmt: skip
    rows = [
        {"by": chance.choice(["Ann", "total", "Jack Lee"]), "deal": notation(game.deal),
         "turns": count, "tricks": game.tricks}
        for game, count in zip(games, cards, strict=True)
    ]  # fmt: skip
    keys = chance.sample(list(rows[0]), 4)
    gap = chance.choice([",", ";", "\t", " | ", "   "])
    header, form = chance.choice(
        [
            (gap.join(keys), gap.join(f"{{{key}}}" for key in keys)),
            ("", '{{"by": "{by}", "deal": "{deal}", "turns": {turns}, "tricks": {tricks}}}'),
            ("", gap.join(["{by}", "{deal}", "{turns}", "{tricks}"])),
            ("", "{by}: {deal} ({turns:,} cards, {tricks} tricks)"),
            ("", "{turns} turns, {tricks} tricks\n{deal}"),
            ("", "Starting hands: {deal}\nturns: {turns}\nIt took {tricks} tricks"),
        ]
    )
    notes = ["Best deals of 2024", "# checked twice", "after 12 seconds, 40000 tried", "Page 2"]
    lines = []
    for block in filter(None, [header, *(form.format(**row) for row in rows)]):
        lines += chance.choices(["", ",,,", *notes], k=chance.randint(0, 2)) + block.split("\n")
    return "\n".join(lines), [at for at, line in enumerate(lines, 1) if line in notes]


def test_random_lists_give_back_every_deal_claim_and_note(verify):
    chance = random.Random(1)
    for _ in range(100):
        games = chance.sample(GAMES, chance.randint(1, 4))
        cards = [game.cards + chance.choice([0, 0, 0, 1000]) for game in games]
        text, notes = random_list(chance, games, cards)
        run = verify(text)
        assert deals(run) == [str(game.deal) for game in games], text
        claimed = [each.get("claim", each)["cards"] for each in run.json["results"]]
        assert (claimed, run.json["claims"], skipped(run)) == (cards, len(games), notes), text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["no deal"]),
        ("deal,cards\n", ["no deal"]),
        (f"{LONG}\n{LONG.replace('Q', 'Z', 1)}", ["line 2", "'Z'"]),
        (f"{LONG.replace('Q', 'Z', 1)}\n{LONG}", ["line 1", "'Z'"]),
        (LONG.replace("Q", "X", 1), ["line 1", "has no X"]),
        (f"{LONG}, {LONG}", ["line 1", "several deals"]),
        (f"{LONG} 8344 cards or 8345 cards", ["line 1", "8344 or 8345"]),
        (f"deal,cards\n{LONG},many", ["line 2", "'many'"]),
        (f"deal,cards\n{LONG},-5", ["line 2", "'-5'"]),
        (f"deal,cards\n{LONG},1\n{LONG},8,344", ["line 3", "3 cells under 2 titles"]),
        (f"deal;cards\n{LONG};1.000", ["line 2", "decimal or thousands"]),
        (f'deal,note\n{LONG},"open\n{LONG},', ["never closed"]),
        (f"deal,rules\n{LONG},camicia", ["line 2", "has no A"]),
        (f'A title\n[\n{{"deal": "{LONG}"}}\n{{}}]', ["line 4, column 1"]),
        (f'[{{"deal": "{LONG}"}}, {{"deal": 7, "cards": 1}}]', ["no single deal"]),
        (json.dumps({"playerA": A, "playr B": B}), ["no single deal"]),
        (f"{LONG} leader: 3\n{LONG}", ["line 1", "no player 3"]),
        (b"PK\x03\x04\x14\0\0\0\x08\0", ["not a text file"]),
    ],
)
def test_bad_input_gets_one_line_and_no_json(verify, text, words):
    assert verify(text).refused(*words)
