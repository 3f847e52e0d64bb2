"""What `beggar play` prints of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from beggar.cli import render
from beggar.formats.game_json import describe
from beggar.formats.transcript import trace, transcript
from beggar.game.engine import Game, Length
from beggar.game.records import published_as, rank_of
from beggar.game.rules import get_rules
from beggar.game.told_apart import period_told_apart

_LABEL_WIDTH = 8
_HOW_TO_DEAL = (
    "Stack the pack face down in this order, from the top. Deal one card at a time,\n"
    "starting with the first player, and put each card on top of that player's last."
)


@dataclass(frozen=True)
class Report:
    """A game, and what was asked about it."""

    game: Game
    seed: int | None
    names: Sequence[str]
    stack: Sequence[str]
    with_transcript: bool
    with_trace: bool

    def to_json(self) -> dict[str, Any]:
        asked = {
            "names": self.names,
            "stack": self.stack,
            "transcript": self.with_transcript and list(transcript(self.game, self.names)),
            "trace": self.with_trace and list(trace(self.game)),
        }
        period, first_return = _told_apart(self.game) or (None, None)
        return {
            **describe(self.game, self.seed),
            "period_told_apart": period and period._asdict(),
            "return_told_apart": first_return and first_return._asdict(),
            **{key: value for key, value in asked.items() if value},
        }

    def to_text(self) -> str:
        setting, result = self._setting(), _result(self.game)
        details = self._details() | _standing(self.game)
        stack = _stack(self.stack) if self.stack else ""
        tricks = _trace(self.game) if self.with_trace else ""
        if self.with_transcript:  # a story does not start with its ending
            story = "\n".join(render.wrapped("\n".join(transcript(self.game, self.names))))
            parts = [_labelled(setting), stack, story, tricks, _labelled(details | result)]
        else:
            parts = [_labelled(setting | result | details), stack, tricks]
        return "\n\n".join(filter(None, parts))

    def _setting(self) -> dict[str, str]:
        rules = self.game.rules
        return {
            "Deal": str(self.game.deal),
            "Rules": str(rules),
            "Deck": "" if rules.deck == get_rules(str(rules)).deck else str(rules.deck),
            "Seed": "" if self.seed is None else str(self.seed),
            "Names": ", ".join(self.names),
        }

    def _details(self) -> dict[str, str]:
        game = self.game
        if apart := _told_apart(game):
            period, first_return = map(render.length, apart)
            return {
                "Return": f"after {render.length(game)}",
                "Repeats": str(game.last_position),
                "Exact": f"with every card told apart: period {period};\n"
                f"return after {first_return}",
            }
        return {
            "Winner": self.names[game.winner - 1] if self.names and game.winner else "",
            "Hands": "".join(f"{n}: {hand}" for n, hand in enumerate(game.hands, 1) if hand),
            "Pile": game.pile,
        }


def _told_apart(game: Game) -> tuple[Length, Length] | None:
    """A loop's period and first return, when every single card must be back in its place."""
    period, lead_in = period_told_apart(game), game.lead_in
    if not period or not lead_in:
        return None
    return period, Length(lead_in.cards + period.cards, lead_in.tricks + period.tricks)


def _standing(game: Game) -> dict[str, str]:
    """What the register of records has to say of a game."""
    lines = {}
    if record := published_as(game):
        link = "shares its cycle with " if game.period else "merges with "
        itself = record.deal == str(game.deal)
        lines["Known"] = f"{'' if itself else link}the game of {record.credit}"
    if rank := rank_of(game):
        lines["Rank"] = f"number {rank} by length in `beggar records`, for these rules and players"
    return lines


def _result(game: Game) -> dict[str, str]:
    outcome = render.outcome(game)
    fits = _LABEL_WIDTH + len(outcome) <= render.WIDTH
    return {"Result": outcome if fits else outcome.replace("; ", ";\n")}


def _labelled(values: Mapping[str, str]) -> str:
    """Each value that is not empty, beside its label."""
    lines = (
        f"{'' if later else label:{_LABEL_WIDTH}}{line}"
        for label, text in values.items()
        for later, line in enumerate(render.wrapped(text, render.WIDTH - _LABEL_WIDTH))
    )
    return "\n".join(lines)


def _stack(cards: Sequence[str]) -> str:
    return "\n".join([_HOW_TO_DEAL, *(f"{n:5}. {card}" for n, card in enumerate(cards, 1))])


def _trace(game: Game) -> str:
    rows = [{**trick, "hands": "/".join(trick["hands"])} for trick in trace(game)]
    return render.table(list(rows[0]), [list(row.values()) for row in rows])
