"""What is in a store's file. Every key is spelled out here, so names elsewhere are free to change.

Each run is one row: JSON that a person can read, the packed checkpoint, and a checksum of both.
Format 4 is written. A row of format 2 or 3 lacks the keys that are read with a default, and format
1 is converted as it is read.
"""

from __future__ import annotations

import hashlib
import json
import math
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from beggar.game.deal import Deal
from beggar.game.engine import Game, Length
from beggar.game.goals import GOALS, Goal
from beggar.game.rules import JOKER, ORDINARY, Deck, Rules
from beggar.quest import Quest, flag_name, option_name
from beggar.runs import (
    KINDS,
    Best,
    Candidate,
    Checkpoint,
    Credit,
    Find,
    Kind,
    Milestone,
    Run,
    Stint,
    is_long,
)
from beggar.store.packing import pack, unpack

if TYPE_CHECKING:
    from beggar.kernels.tally import Tally

FORMAT = 4
APPLICATION_ID = int.from_bytes(b"BEGG")

_BEFORE_FORMAT_3 = "0.1.0"
_MEASUREMENTS = ("simulate", "enumerate")
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;  -- nobody sees the file until it is whole
    PRAGMA synchronous = OFF;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE runs (run TEXT NOT NULL, checkpoint BLOB NOT NULL, checksum TEXT NOT NULL);
"""


class DamageError(Exception):
    """The bytes of a file are not those that were saved. Nothing else is called damage."""


class StoredFind(NamedTuple):
    """This is what a store says of a find, until the reference engine has replayed it."""

    kind: Kind
    deal: str
    cards: int
    tricks: int
    games: int
    long_game: dict[str, Any] | None = None
    """A long loop or an undecided game is not replayed each time, so this holds the rest of it."""

    @property
    def is_undecided(self) -> bool:
        return bool(self.long_game and not self.long_game["period"])

    def as_saved(self, rules: Rules) -> Game | None:
        """Give the game, if the store holds all of it."""
        if not (rest := self.long_game):
            return None
        return Game(
            Deal.of(self.deal),
            rules,
            self.cards,
            self.tricks,
            winner=None,
            period=rest["period"] and Length(*rest["period"]),
            hands=tuple(rest["hands"]),
            pile="",
            last_position=Deal.of(rest["last"]),
            least_position=rest["cycle"] and Deal.of(rest["cycle"]),
        )


class StoredRun:
    """This is one row of a store. Its `run` lacks the finds and the checkpoint, which take time."""

    def __init__(self, text: str, packed: bytes, had_checksum: bool = True) -> None:
        self.text, self.packed, self.had_checksum = text, packed, had_checksum
        saved = json.loads(text)
        self.run = _read_run(saved)
        self.finds = [StoredFind(*find) for find in saved["finds"]]
        self.aside = [StoredFind(*find) for find in saved.get("aside", ())]

    @classmethod
    def of(cls, run: Run, packed: bytes | None = None) -> StoredRun:
        """Make the row of a run, with its own checkpoint or with one that is `packed` already."""
        # A strategy may give NumPy's numbers.
        text = json.dumps(_run_json(run), default=np.generic.item)
        return cls(text, packed or pack(_checkpoint_json(run.checkpoint)))

    def checkpoint(self) -> Checkpoint | Tally | None:
        saved = unpack(self.packed)
        read = _read_checkpoint if self.run.quest.is_search else _read_tally
        return read(saved) if saved else None


def write_rows(path: Path, runs: Iterable[StoredRun]) -> None:
    """Write runs into a new file."""
    rows = [(run.text, run.packed, _checksum(run.text, run.packed)) for run in runs]
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO runs VALUES (?, ?, ?)", rows)


def read_rows(database: sqlite3.Connection, version: int) -> list[StoredRun]:
    """Read a store's runs."""
    if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
        raise DamageError("its pages do not fit together")
    if version == 1:
        try:
            return list(map(_plausible, _rows_from_format_1(database)))
        except (zlib.error, AttributeError, LookupError, TypeError, ValueError) as error:
            # With no checksum, a value that cannot be read is the only sign of damage.
            raise DamageError(error) from None
    if version not in (2, 3, 4):
        raise DamageError(f"there is no format {version}")
    rows = database.execute("SELECT run, checkpoint, checksum FROM runs ORDER BY rowid").fetchall()
    if not rows or not all(_is_whole(*row) for row in rows):
        raise DamageError("a run does not match its checksum")
    return [StoredRun(text, packed) for text, packed, _ in rows]


def _is_whole(text: object, packed: object, checksum: object) -> bool:
    return (
        isinstance(text, str) and isinstance(packed, bytes) and _checksum(text, packed) == checksum
    )


def _plausible(stored: StoredRun) -> StoredRun:
    run, finds = stored.run, stored.finds
    amounts = [run.games, run.seconds, *(each.games for each in finds)]
    amounts += [amount for each in run.history for amount in (each.games, each.seconds)]
    if any(find.kind not in KINDS for find in finds) or not all(0 <= n < math.inf for n in amounts):
        raise DamageError("a run holds a value that cannot be")
    return stored


def _checksum(text: str, packed: bytes) -> str:
    return hashlib.sha256(text.encode() + packed).hexdigest()


def _rows_from_format_1(database: sqlite3.Connection) -> Iterator[StoredRun]:
    """Format 1 had tables for finds and history, and no dates, bests or checksums."""

    def of_run(run: int, table: str, columns: str) -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE run = ? ORDER BY place"
        return database.execute(query, (run,)).fetchall()

    query = "SELECT id, settings, seed, games, seconds, checkpoint FROM runs ORDER BY id"
    for run, settings, seed, games, seconds, checkpoint in database.execute(query).fetchall():
        fields = {
            "settings": json.loads(settings),
            "finds": of_run(run, "finds", "kind, deal, cards, tricks, games"),
            "seed": seed,
            "games": games,
            "seconds": seconds,
            "started": None,
            "saved": None,
            "tail": unpack(checkpoint).get("tail", (0, 0)),
            "bests": [],
            "history": of_run(run, "history", "games, seconds, best, generation, mean"),
        }
        yield StoredRun(json.dumps(fields, allow_nan=False), checkpoint, had_checksum=False)


def _settings_json(quest: Quest) -> dict[str, Any]:
    rules, options = quest.rules, {flag_name(name): value for name, value in quest.options.items()}
    return {
        "goal": quest.purpose,
        "rules": {
            "name": rules.name,
            "deck": str(rules.deck),
            "last_card_first": rules.last_card_first,
            "out_at_once": rules.out_at_once,
            "payer_leads": rules.payer_leads,
        },
        "players": quest.players,
        "by": quest.by,
        "keep": quest.keep,
        "strategy": quest.strategy,
        "version": quest.version,
        "options": {"odds": True} if quest.odds else options,
    }


def _read_quest(saved: dict[str, Any], seed: int | None) -> Quest:
    rules, measures = saved["rules"], saved["goal"] in _MEASUREMENTS
    options = {option_name(flag): value for flag, value in saved["options"].items()}
    if options.get("one_in", 0) is None and not _seat_hunted_both_ways(Deck.parse(rules["deck"])):
        del options["one_in"]  # It was not used, so the run goes on without it.
    return Quest(
        goal=Goal.LONGEST if measures else GOALS[saved["goal"]],
        rules=Rules(
            rules["name"],
            rules["deck"],
            last_card_first=rules["last_card_first"],
            out_at_once=rules["out_at_once"],
            payer_leads=rules.get("payer_leads", False),
        ),
        players=saved["players"],
        by=saved["by"],
        keep=saved["keep"],
        seed=seed or 0,
        job=saved["goal"] if measures else "search",
        strategy=saved["strategy"],
        version=saved.get("version", 1),
        options={} if measures else options,
        odds=measures and "odds" in options,
    )


def _seat_hunted_both_ways(deck: Deck) -> bool:
    """Tell whether `seat` of 0.2.0 did so even without `one_in`, as the sieve refused the deck."""
    ordinary, penalties = deck.count(ORDINARY), len(deck.penalty_cards)
    took_it = ordinary <= 36 and 1 <= penalties <= 16 and not deck.count(JOKER)
    return took_it and (ordinary < 10 or penalties == 1)


def _history_json(history: Iterable[Milestone]) -> list[Any]:
    return [[each.games, each.seconds, each.best, each.generation, each.mean] for each in history]


def _read_history(rows: list[Any]) -> list[Milestone]:
    return [
        Milestone(games=games, seconds=seconds, best=best, generation=generation, mean=mean)
        for games, seconds, best, generation, mean in rows
    ]


def _find_json(find: Find) -> list[Any]:
    game = find.game
    row: list[Any] = [find.kind, str(game.deal), game.cards, game.tricks, find.games]
    if is_long(game):
        cycle = game.least_position and str(game.least_position)
        last = str(game.last_position)
        row.append({"period": game.period, "hands": game.hands, "last": last, "cycle": cycle})
    return row


def _run_json(run: Run) -> dict[str, Any]:
    return {
        "settings": _settings_json(run.quest),
        "finds": list(map(_find_json, (*run.finds, *run.undecided))),
        "aside": list(map(_find_json, run.aside)),
        "seed": run.quest.seed_used,
        "games": run.games,
        "seconds": run.seconds,
        "started": run.started,
        "saved": run.saved,
        "release": run.release,
        "finished": run.finished,
        "machine": run.machine,
        "finder": run.finder,
        "credits": {deal: [c.finder, c.machine, c.date] for deal, c in run.credits.items()},
        "stints": [
            [s.began, s.first_game, s.games, s.seconds, s.saved, s.finder, s.machine]
            for s in run.stints
        ],
        "tail": run.overshoot,
        "at_least": run.own_bound,
        "bests": [[best.length, best.games, best.seconds, best.date] for best in run.bests],
        "history": _history_json(run.history),
    }


def _read_run(saved: dict[str, Any]) -> Run:
    return Run(
        _read_quest(saved["settings"], saved["seed"]),
        games=saved["games"],
        seconds=saved["seconds"],
        started=saved["started"],
        saved=saved["saved"],
        release=saved.get("release", _BEFORE_FORMAT_3),
        finished=saved.get("finished", False),
        machine=saved.get("machine"),
        finder=saved.get("finder"),
        credits={deal: Credit(*credit) for deal, credit in _credits(saved).items()},
        stints=tuple(Stint(*stint) for stint in _stints(saved)),
        overshoot=tuple(saved["tail"]),
        own_bound=saved.get("at_least", 0),
        bests=tuple(
            Best(length=length, games=games, seconds=seconds, date=date)
            for length, games, seconds, date in saved["bests"]
        ),
        history=tuple(_read_history(saved["history"])),
    )


def _credits(saved: dict[str, Any]) -> dict[str, list[Any]]:
    """Before format 4, every find had the run's names, and only a best had a date."""
    if "credits" in saved:
        return dict(saved["credits"])
    names, dates = (saved.get("finder"), saved.get("machine")), {b[1]: b[3] for b in saved["bests"]}
    finds = (*saved["finds"], *saved.get("aside", ()))
    return {deal: [*names, dates.get(games)] for _, deal, _, _, games, *_ in finds}


def _stints(saved: dict[str, Any]) -> list[list[Any]]:
    """Before format 4, a run was known only as a whole."""
    whole = [
        saved["started"],
        0,
        *map(saved.get, ("games", "seconds", "saved", "finder", "machine")),
    ]
    return list(saved.get("stints", [whole]))


def _checkpoint_json(checkpoint: Checkpoint | Tally | None) -> dict[str, Any]:
    if checkpoint is None:
        return {}
    if not isinstance(checkpoint, Checkpoint):
        return _tally_json(checkpoint)
    return {
        "boards": [[str(deal), length, games] for (deal, length), games in checkpoint.kept],
        "state": checkpoint.state,
        "lessons": checkpoint.lessons,
        "task": checkpoint.task,
        "games": checkpoint.games,
        "best": checkpoint.best,
        "tail": list(checkpoint.overshoot),
        "history": _history_json(checkpoint.history),
    }


def _read_checkpoint(saved: dict[str, Any]) -> Checkpoint:
    return Checkpoint(
        kept=[(Candidate(Deal.of(deal), length), games) for deal, length, games in saved["boards"]],
        state=saved["state"],
        lessons=saved.get("lessons", []),
        task=saved["task"],
        games=saved["games"],
        best=saved["best"],
        overshoot=tuple(saved["tail"]),
        history=_read_history(saved["history"]),
    )


def _tally_json(tally: Tally) -> dict[str, Any]:
    return {
        "wins": tally.wins.tolist(),
        "histogram": tally.histogram.tolist(),
        "tricks": tally.other_total,
        "shortest": tally.shortest and [tally.shortest.length, tally.shortest.game],
        "longest": tally.longest and [tally.longest.length, tally.longest.game],
        "loops": tally.loops,
        "holdings": None if tally.holdings is None else tally.holdings.tolist(),
    }


def _read_tally(saved: dict[str, Any]) -> Tally:
    from beggar.kernels.tally import Extreme, Tally  # loads Numba, which listing a store need not

    shortest, longest = (
        end and Extreme(length=end[0], game=end[1]) for end in (saved["shortest"], saved["longest"])
    )
    return Tally(
        wins=np.array(saved["wins"], np.int64),
        histogram=np.array(saved["histogram"], np.int64),
        other_total=saved["tricks"],
        shortest=shortest,
        longest=longest,
        loops=list(saved["loops"]),
        holdings=np.array(saved["holdings"], np.int64) if saved.get("holdings") else None,
    )
