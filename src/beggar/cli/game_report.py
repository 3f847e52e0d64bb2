"""What `beggar play` prints of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from beggar.cli import render
from beggar.formats.notation import unevenness
from beggar.formats.transcript import trace, transcript
from beggar.formats.wording import WIDTH, wrapped
from beggar.game.engine import Game
from beggar.game.rules import get_rules
from beggar.game.standing import standing_of
from beggar.game.told_apart import told_apart

_LABEL_WIDTH = 8
_HOW_TO_DEAL = (
    "Stack the pack face down in this order, from the top. Deal one card at a time,\n"
    "starting with the first player, and put each card on top of that player's last."
)


@dataclass(frozen=True)
class Report:
    """A report is a game, and what was asked about it."""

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
        return self.game.to_json(self.seed) | {key: value for key, value in asked.items() if value}

    def to_text(self) -> str:
        setting, result, standing = self._setting(), _result(self.game), standing_of(self.game)
        details = self._details() | {"Known": standing.known_as, "Rank": standing.place}
        told = transcript(self.game, self.names) if self.with_transcript else []
        middle = [
            _stack(self.stack) if self.stack else "",
            "\n".join(wrapped("\n".join(told))),
            _trace(self.game) if self.with_trace else "",
        ]
        if not any(middle):
            return _labelled(setting | result | details)
        # The result comes last, where it stays on the screen.
        return "\n\n".join(filter(None, [_labelled(setting), *middle, _labelled(details | result)]))

    def _setting(self) -> dict[str, str]:
        rules = self.game.rules
        return {
            "Deal": str(self.game.deal),
            "Dealt": unevenness(self.game.deal),
            "Rules": str(rules),
            "Deck": "" if rules.deck == get_rules(str(rules)).deck else str(rules.deck),
            "Seed": "" if self.seed is None else str(self.seed),
            "Names": ", ".join(self.names),
            "Leader": f"player {self.game.leader}" if self.game.chosen_leader else "",
        }

    def _details(self) -> dict[str, str]:
        game = self.game
        if apart := told_apart(game):
            period, first_return = map(render.length, apart)
            return {
                "Return": f"after {render.length(game)}",
                "Repeats": str(game.last_position),
                "Exact": f"with every card told apart: period {period};\n"
                f"return after {first_return}",
            }
        return {
            "Winner": self.names[game.winner - 1] if self.names and game.winner else "",
            "Hands": " ".join(f"{n}: {hand}" for n, hand in enumerate(game.hands, 1) if hand),
            "Pile": game.pile,
        }


def _result(game: Game) -> dict[str, str]:
    outcome = render.outcome(game)
    fits = _LABEL_WIDTH + len(outcome) <= WIDTH
    return {"Result": outcome if fits else outcome.replace("; ", ";\n")}


def _labelled(values: Mapping[str, str]) -> str:
    """Put each value that is not empty, beside its label."""
    lines = (
        f"{'' if later else label:{_LABEL_WIDTH}}{line}"
        for label, text in values.items()
        for later, line in enumerate(wrapped(text, WIDTH - _LABEL_WIDTH))
    )
    return "\n".join(lines)


def _stack(cards: Sequence[str]) -> str:
    return "\n".join([_HOW_TO_DEAL, *(f"{n:5}. {card}" for n, card in enumerate(cards, 1))])


def _trace(game: Game) -> str:
    rows = [{**trick, "hands": "/".join(trick["hands"])} for trick in trace(game)]
    return render.table(list(rows[0]), [list(row.values()) for row in rows])
