"""Notable deals. Only the deals are written down: their counts always come from playing them."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from beggar.game.backward import identity
from beggar.game.deal import Deal
from beggar.game.engine import Game, play
from beggar.game.rules import CAMICIA, KINGPLAYER, STANDARD, Rules, get_rules


@dataclass(frozen=True)
class Record:
    """A published deal with its credit, or a find of this project with its command."""

    deal: str
    rules: Rules
    by: str
    year: int
    source: str
    """Where it was published or, for our own, the command that finds it again."""

    @property
    def game(self) -> Game:
        return _played(self.deal, self.rules)

    @property
    def credit(self) -> str:
        return f"{self.by}, {self.year}"

    def to_json(self) -> dict[str, Any]:
        if self.by == "beggar":
            return self.game.to_json() | {"command": self.source}
        return self.game.to_json() | {"by": self.by, "year": self.year, "source": self.source}


@cache
def _played(deal: str, rules: Rules) -> Game:
    return play(Deal.of(deal), rules)


_MAYER = "https://github.com/matthewmayer/beggarmypython"
_LONG = "https://github.com/long-mathematics/beggar-my-neighbour-period"
_SWEEP = "https://github.com/N1k06/stracciacamicia"
_BENTON = "https://github.com/DanielJohnBenton/Kingplayer"

# fmt: off
PUBLISHED = (
    *(Record(deal, STANDARD, by, year, _MAYER) for deal, by, year in (
        ("------------KAQ----J------/-JQQK---K----JK--QA-A-JA--", "Paulhus", 1999),
        ("---JQ---K-A----A-J-K---QK-/-J-----------AJQA----K---Q", "Kleber", 1999),
        ("A-QK------Q----KA-----J---/-JAK----A--Q----J---QJ--K-", "Collins", 2006),
        ("K-KK----K-A-----JAA--Q--J-/---Q---Q-J-----J------AQ--", "Mann and Wu", 2007),
        ("----Q------A--K--A-A--QJK-/-Q--J--J---QK---K----JA---", "Nessler", 2012),
        ("--A-Q--J--J---Q--AJ-K---K-/-J-------Q------A--A--QKK-", "Anderson", 2013),
        ("-J------Q------AAA-----QQ-/K----JA-----------KQ-K-JJK", "Rucklidge", 2014),
        ("----K---A--Q-A--JJA------J/-----KK---------A-JK-Q-Q-Q", "Nessler", 2021),
        ("---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---", "Nessler", 2022),
    )),
    Record("--Q-K---K-J-A----A-JA-JK--/Q----Q-K-----J-A--------Q-", STANDARD, "JorisT78", 2026,
           "https://github.com/JorisT78/beggar-my-neighbour-results"),
    Record("---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA", STANDARD,
           "Casella and others", 2024, "https://arxiv.org/abs/2403.13855"),
    Record("A---QK-A-----Q---Q-A---QK-/-----J----J-K-J--AK-----J-", STANDARD, "Long", 2026, _LONG),
    Record("----------J--------Q-K-KQK/--------J--KQ-AAQAAJ--J---", STANDARD, "Long", 2026, _LONG),
    Record("K---------Q---J-----------/KAKAKAAJ--J-------QJQ-Q---", KINGPLAYER,
           "Benton", 2017, _BENTON),
    Record("--KJ---Q---K-----Q----JK--/QQ--AJ---A----J--K-A----A-", KINGPLAYER,
           "Benton", 2017, _BENTON),
    Record("--Q------QJ----JK---/---Q---J-Q-KJ--K-K--", CAMICIA, "drago-96", 2017,
           "https://github.com/drago-96/cavacamisa"),
    # The longest finite game, then one deal for each of the other eight cycles.
    *(Record(deal, CAMICIA, "N1k06", 2026, _SWEEP) for deal in (
        "-JK--QKK-QQ---K--J--/------J-----------QJ",
        "-------Q-KJ------J--/Q-QK-Q-K---J--K---J-",
        "-------J-----Q-Q-QJ-/J----K--K-J--Q-K-K--",
        "------------J--K-K--/---Q-Q-JQ-K-Q-KJ--J-",
        "------------J--K-K--/---Q-Q-JQ-KQ-K-J--J-",
        "------------J--K-K--/---Q-Q-JQ-K-QK-J--J-",
        "--K-K--Q-J----------/K-QK-J-----Q-Q-J--J-",
        "--K-K--Q-J----------/K-Q-KJ-----Q-Q-J--J-",
        "--K-K--Q-J----------/KQ-K-J-----Q-Q-J--J-",
    )),
)

_CYCLES_WITHOUT_DEALS = (
    Record("----AQ-A-KJ--A-----J-----A--J--K---Q--/--Q-K---Q-K-J-", STANDARD, "Long", 2026, _LONG),
    Record("--K---Q----------K-KQ-Q-KQ-A-AJ--A-A---J--------J-/J-", STANDARD, "Long", 2026, _LONG),
)

_FEWER_ORDINARY = get_rules(STANDARD, "J=4,Q=4,K=4,A=4,-=20")

OWN = tuple(Record(deal, rules, "beggar", 2026, f"beggar search {how}") for deal, rules, how in (
    ("-JJ----K--KJAQA----Q----Q-/J--------------A--KK---QA-", STANDARD,
     "longest --strategy backward --seed 3 --games 119537664"),
    ("---QJ----JAK-Q-----J-A---J/------AKA--QK----K-Q------", STANDARD,
     "longest --strategy both-ways --one-in 128 --seed 1 --games 2561671168"),
    ("---------QQ-KJ---K-A------/--J--K-Q-AK--J-J-A-Q-----A", KINGPLAYER,
     "longest --rules kingplayer --strategy both-ways --one-in 128 --seed 1 --games 1108344832"),
    ("-K---Q-AK-----Q-AJ/-K--Q-------J----/J---J-K--A--A--Q-", STANDARD,
     "infinite --players 3 --strategy grow --stay 2 --seed 1 --games 996288"),
    ("-J--AQJ-----J/----J--K-----/KA-K-A------K/--Q-A-Q-Q----", STANDARD,
     "infinite --players 4 --strategy grow --stay 2 --seed 1 --games 1587968"),
    ("Q-J--A-A-J--K-A-J-/-A-Q-Q-K-K-Q-K---J", _FEWER_ORDINARY,
     "infinite --deck J=4,Q=4,K=4,A=4,-=20 --strategy grow --stay 2 --seed 1 --games 761216"),
    ("--K-A-Q-K-J-/--Q-K-Q-JA-J/A-K-Q-A--J--", _FEWER_ORDINARY,
     "infinite --deck J=4,Q=4,K=4,A=4,-=20 --players 3 --strategy grow --stay 3 --seed 1 "
     "--games 659456"),
))
# fmt: on


def published_as(game: Game) -> Record | None:
    """The published game that this one merges with or, for a loop, shares its cycle with."""
    return _catalogue(game.rules.last_card_first).get(identity(game))


@cache
def _catalogue(last_card_first: bool) -> dict[Deal, Record]:
    return {
        identity(record.game): record
        for record in (*PUBLISHED, *_CYCLES_WITHOUT_DEALS)
        if record.rules.last_card_first == last_card_first
    }


def record_to_beat(goal: str, rules: Rules, players: int, by: str = "cards") -> int | None:
    """The best published length, or for endless games the longest period."""
    if players != 2:
        return None
    games = [record.game for record in PUBLISHED if record.rules == rules]
    if goal == "infinite":
        return max((getattr(game.period, by) for game in games if game.period), default=None)
    lengths = [getattr(game, by) for game in games if not game.period]
    if goal == "shortest":
        return min(lengths) if rules == KINGPLAYER and by == "cards" else None
    return max(lengths, default=None)
