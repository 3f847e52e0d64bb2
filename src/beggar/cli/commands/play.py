"""`beggar play`: one game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from beggar.cli import graphs, options, render
from beggar.cli.options import Command
from beggar.errors import BeggarError
from beggar.files import write_file
from beggar.formats.deal_json import kingplayer_json
from beggar.formats.notation import DEALT, Entry, deck_mismatch, unevenness
from beggar.formats.pack import real_cards, stacked
from beggar.formats.players import agreed_names, get_names, names_for
from beggar.formats.transcript import MAX_CARDS_TOLD, check_tellable, transcript
from beggar.formats.wording import WIDTH, wrapped
from beggar.game.engine import Game
from beggar.game.rules import KINGPLAYER, STANDARD, get_rules
from beggar.game.shuffle import get_seed
from beggar.game.standing import standing_of
from beggar.game.told_apart import told_apart
from beggar.jobs.play import play, shuffled
from beggar.naming import Named, leader_of, named_table

_LABEL_WIDTH = 8
_HOW_TO_DEAL = (
    "Stack the pack face down in this order, from the top. Deal one card at a time,\n"
    "starting with the first player, and put each card on top of that player's last."
)


@click.command("play", cls=Command)
@click.argument("words", metavar="[GAME]", nargs=-1, type=options.GameName())
@options.rules
@options.deck
@options.players
@options.seed
@options.dealt
@click.option("--names", metavar="A,B", help="What to call the players, as in Ann,Bob.")
@click.option(
    "--leader",
    metavar="WHO",
    help="Who lays the first card, by name or number.  [default: the first with cards]",
)
@click.option(
    "--limit",
    type=options.Count(),
    help="Call the game undecided after this many cards.  [default: 50M]",
)
@click.option("--transcript", is_flag=True, help="Tell the game card by card.")
@click.option("--trace", is_flag=True, help="Give one line for each trick.")
@click.option("--stack", is_flag=True, help="List how to stack a real pack to deal this game.")
@click.option(
    "--plot",
    "plots",
    type=options.Output(graphs.PAGE, *options.PLOT_FORMATS),
    multiple=True,
    help="Write a replay to watch (.html), or a graph (.png, .svg or .pdf). It may be repeated.",
)
@options.csv
@click.option(
    "--save", type=options.Output(".json"), help="Save the deal as a Kingplayer deck (.json)."
)
@options.as_json
def command(
    words: tuple[str | Path, ...],
    rules: str | None,
    deck: str | None,
    players: int | None,
    seed: int | None,
    dealt: str | None,
    names: str | None,
    leader: str | None,
    limit: int | None,
    transcript: bool,
    trace: bool,
    stack: bool,
    plots: tuple[Path, ...],
    csv: Path | None,
    save: Path | None,
    as_json: bool,
) -> None:
    """Play one deal, or a shuffled one.

    GAME is a deal: each hand, top card first, with / between hands and - for an ordinary card.
    A player who is out has an empty hand, as in J--//-Q-. Other notations work too. Or it is a
    file (- for standard input), a list, a store, or a finder in beggar records. Of several games
    the longest is played, under the rules saved with it.

    \b
    Examples:
      beggar play ---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---
      beggar play Nessler,2012
      beggar play --names Ann,Bob,Cy --plot game.html
      beggar play --seed 7 --players 4 --transcript
      beggar play "Mum: 7 Q 2 9  Ann: J 10 A 5" --leader Ann --trace
      beggar play deck.json --rules kingplayer --plot game.png
    """
    graphs.check_apart(*words, *plots, csv, save)
    called = get_names(names)
    if words and seed is not None:
        raise BeggarError("--seed shuffles a new deal: give a deal or a seed, not both")
    if dealt and not words:
        raise BeggarError("--dealt describes a given list of cards: give one, or leave it out")
    if words:
        named = named_table(
            _joined(words),
            rules,
            deck,
            players=players,
            likely_players=len(called) or None,
            dealt=dealt or DEALT[0],
        )
    else:
        chosen, seed = get_rules(STANDARD if rules is None else rules, deck), get_seed(seed)
        players = (len(called) or 2) if players is None else players
        named = Named(Entry(shuffled(seed, deck=chosen.deck, players=players), None, {}), chosen)
    deal, chosen, notes = named.entry.deal, named.rules, _notes(named, rules, dealt)
    called = agreed_names(called, named.entry.names)
    names_for(deal.players, called)  # refuses too many or too few
    pack = stacked(deal, real_cards(deal, chosen)) if stack else []
    game = play(deal, chosen, limit=limit, leader=leader_of(named, leader, called))
    tellable = game.cards <= MAX_CARDS_TOLD
    report = _Report(game, seed, called, pack, transcript and tellable, trace and tellable)
    saved = _for_kingplayer(game) if save else ""
    for note in notes:
        render.note(f"Note: {note}.")
    with graphs.written(report.game, plots, csv, called):
        try:
            render.show(report, _Report.to_text, as_json)
        finally:
            if save:
                write_file(save, saved)
    if transcript or trace:
        check_tellable(game)


def _for_kingplayer(game: Game) -> str:
    """Turn the table, since there the first hand always leads."""
    turned = game.deal.led_by(game.leader)
    if game.deal.is_equal and not turned.is_equal:
        raise BeggarError(
            "a saved deck deals its odd cards from the leader on, and these hands differ: leave "
            "--leader out, or keep the output of --json"
        )
    return kingplayer_json(replace(game, deal=turned, leader=1))


def _joined(words: tuple[str | Path, ...]) -> str | Path:
    """Put together a deal that was typed with spaces and without quotes."""
    if words[1:] and any(isinstance(w, Path) and len(str(w)) > 3 and w.is_file() for w in words):
        raise BeggarError("play takes one deal or one file: use beggar verify for a list")
    return " ".join(str(word).strip() for word in words) if words[1:] else words[0]


def _notes(named: Named, rules: str | None, dealt: str | None) -> list[str]:
    """Say what was assumed of a given game."""
    entry, notes = named.entry, []
    if dealt and entry.dealt != dealt:
        raise BeggarError("this deal already says who holds which card: leave --dealt out")
    if mismatch := deck_mismatch(entry.deal, named.rules.deck):
        notes.append(f"this is not the full deck: {mismatch}")
    if entry.dealt == "halves" and not dealt:
        notes.append(
            "the cards were cut into a stretch for each player; if they were dealt in turn, "
            "give --dealt"
        )
    if "placecount" in entry.facts and "rules" not in entry.facts and not rules:
        notes.append(f"Kingplayer's own count for this deck needs --rules {KINGPLAYER.name}")
    return notes


@dataclass(frozen=True)
class _Report:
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
            "trace": self.with_trace and list(self.game.trace()),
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
    rows = [{**trick, "hands": "/".join(trick["hands"])} for trick in game.trace()]
    return render.table(list(rows[0]), [list(row.values()) for row in rows])
