"""The games that a gallery shows."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from beggar.formats.game_json import outcome_json
from beggar.game.engine import Game
from beggar.game.goals import Goal, length_of
from beggar.game.standing import best_known, standing_of


class Credited(NamedTuple):
    game: Game
    credit: str | None = None
    source: str | None = None
    """This is where it was published, or the command that finds it."""
    release: str | None = None
    """This version of `beggar` runs that command."""

    @property
    def standing(self) -> str:
        """Say where the game stands in the register."""
        game, standing = self.game, standing_of(self.game)
        if game.is_undecided:
            return "undecided"
        is_itself = standing.published and standing.published.credit == self.credit
        place = _as_good_as_the_best(game) or standing.place.replace(
            "`beggar records`", "the register"
        )
        parts = (
            place if game.deal.is_equal else "not an equal deal",
            "" if is_itself else standing.known_as,
        )
        return "; ".join(filter(None, parts))


def _as_good_as_the_best(game: Game) -> str | None:
    for goal in (goal for goal in Goal if goal.endless == bool(game.period)):
        best = best_known(goal, game.rules, game.deal.players)
        if (
            best
            and best.game.deal.deck == game.deal.deck
            and best.length.cards == length_of(game, "cards")
        ):
            equals = "" if best.deal == str(game.deal) else "equals "
            return f"{equals}the {goal.best_is} {'possible' if best.proven else 'known'}"
    return None


def page_name(game: Game) -> str:
    """Name a replay by its game alone, so that a link to it holds as the gallery grows."""
    digest = hashlib.sha256(f"{game.deal} {game.rules} {game.rules.deck}".encode()).hexdigest()
    return f"game-{digest[:12]}.html"


@dataclass(frozen=True)
class Gallery:
    folder: Path
    title: str
    games: list[Credited]
    to_guess: list[Game]
    """These are shuffled from the `seed`, and their results are not told."""
    seed: int | None
    files: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """Give the result as `beggar gallery --json` prints it. Each game names its own table."""
        written = set(self.files)
        games = [
            outcome_json(each.game)
            | {"credit": each.credit, "source": each.source, "release": each.release}
            | {"standing": each.standing}
            | {"page": name if (name := page_name(each.game)) in written else None}
            for each in self.games
        ]
        return dict.fromkeys(("rules", "deck", "players")) | {
            "seed": self.seed,
            "games": games,
            "shuffled": len(self.to_guess),
            "folder": str(self.folder),
            "files": self.files,
        }
