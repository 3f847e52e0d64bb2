"""`beggar play`: one game."""

import os
from pathlib import Path

import click
from click.core import ParameterSource

from beggar.cli import graphs, options, render
from beggar.cli.game_report import Report
from beggar.errors import BeggarError
from beggar.files import write_file
from beggar.formats.claims import claim_of
from beggar.formats.deal_file import read_entry
from beggar.formats.deal_json import kingplayer_json
from beggar.formats.notation import DEALT, deck_mismatch
from beggar.formats.pack import real_cards, stacked
from beggar.formats.players import names_for, read_names
from beggar.game.deal import Deal
from beggar.game.engine import play
from beggar.game.rules import KINGPLAYER, Rules, get_rules
from beggar.game.shuffle import get_seed, shuffled

PAGE = ".html"

dealt_option = click.option(
    "--dealt",
    type=click.Choice(DEALT, case_sensitive=False),
    default=DEALT[0],
    help="How a flat list of cards was dealt: a stretch to each player (the default), "
    "or in turn, with the first or the last card on top.",
)


def was_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


@click.command("play")
@click.argument("source", metavar="[DEAL or FILE]", nargs=-1, shell_complete=options.complete_file)
@options.rules
@options.deck
@options.players
@options.seed
@dealt_option
@click.option("--names", metavar="A,B", help="What to call the players, as in Ann,Bob.")
@click.option("--transcript", is_flag=True, help="Tell the game card by card.")
@click.option("--trace", is_flag=True, help="Give one line for each trick.")
@click.option("--stack", is_flag=True, help="List how to stack a real pack to deal this game.")
@click.option(
    "--plot",
    type=options.Output(PAGE, *options.PLOT_FORMATS),
    help="Write a replay to watch (.html), or draw a graph (.png, .svg or .pdf).",
)
@options.csv
@click.option(
    "--save", type=options.Output(".json"), help="Save the deal as a Kingplayer deck (.json)."
)
@options.as_json
def command(
    source: tuple[str, ...],
    rules: str,
    deck: str | None,
    players: int | None,
    seed: int | None,
    dealt: str,
    names: str | None,
    transcript: bool,
    trace: bool,
    stack: bool,
    plot: Path | None,
    csv: Path | None,
    save: Path | None,
    as_json: bool,
) -> None:
    """Play one deal, or a shuffled one.

    A deal is each hand, top card first, with / between hands and - for an ordinary card.
    Other notations work too, and FILE may be - for standard input.

    \b
    Examples:
      beggar play ---AJ--Q---------QAKQJJ-QK/-----A----KJ-K--------A---
      beggar play --names Ann,Bob,Cy --plot game.html
      beggar play --seed 7 --players 4 --transcript
      beggar play "1: 7 Q 2 9  2: J 10 A 5" --trace
      beggar play deck.json --rules kingplayer --plot game.png
    """
    graphs.check_apart(*filter(os.path.isfile, source), plot, csv, save)
    called = () if names is None else read_names(names)
    if source:
        if seed is not None:
            raise BeggarError("--seed shuffles a new deal: give a deal or a seed, not both")
        deal, chosen, notes = _given(source, rules, deck, players, dealt)
    else:
        if was_given("dealt"):
            raise BeggarError("--dealt describes a given list of cards: give one, or leave it out")
        chosen, seed, notes = get_rules(rules, deck), get_seed(seed), []
        players = (len(called) or 2) if players is None else players
        deal = shuffled(seed, 0, deck=chosen.deck, players=players)
    names_for(deal.players, called)  # refuses too many or too few
    pack = stacked(deal, real_cards(deal, chosen)) if stack else []
    report = Report(play(deal, chosen), seed, called, pack, transcript, trace)
    if plot and plot.suffix.lower() == PAGE:
        from beggar.page.replay import replay_page  # its template library is slow to load

        write_file(plot, replay_page(report.game, called))
        plot = None
    if save:
        write_file(save, kingplayer_json(report.game))
    for note in notes:
        render.note(note)
    with graphs.written("game", report.game, plot, csv):
        if as_json:
            render.print_json(report.to_json())
        else:
            click.echo(report.to_text())


def _given(
    words: tuple[str, ...], name: str, deck: str | None, players: int | None, dealt: str
) -> tuple[Deal, Rules, list[str]]:
    """The deal, the rules (a saved game brings its own), and notes for the user."""
    if len(words) > 1 and any(len(word) > 3 and os.path.isfile(word) for word in words):
        raise BeggarError("play takes one deal or one file: use beggar verify for a list")
    source = words[0] if len(words) == 1 else " ".join(word.strip() for word in words)
    entry = read_entry(source, players=players, dealt=dealt, deck=get_rules(name, deck).deck)
    if was_given("dealt") and entry.dealt != dealt:
        raise BeggarError("this deal already says who holds which card: leave --dealt out")
    saved = claim_of(entry.facts.items())
    rules = get_rules(name, deck) if was_given("rules") else get_rules(saved.rules or name, deck)
    if saved.deck and not deck and str(rules) == saved.rules:
        rules = get_rules(rules, saved.deck)
    notes = []
    if mismatch := deck_mismatch(entry.deal, rules.deck):
        notes.append(f"Note: this is not the full deck: {mismatch}.")
    if entry.dealt == "halves" and not was_given("dealt"):
        notes.append(
            "Note: the cards were cut into a stretch for each player; "
            "if they were dealt in turn, give --dealt."
        )
    if "placecount" in entry.facts and not saved.rules and not was_given("rules"):
        notes.append(f"Note: Kingplayer's own count for this deck needs --rules {KINGPLAYER.name}.")
    return entry.deal, rules, notes
