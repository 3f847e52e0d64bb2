"""`beggar ancestors`"""

from contextlib import suppress

import click

from beggar.cli import options, render, terminal, waiting
from beggar.formats.wording import counted
from beggar.game.rules import get_rules


@click.command()
@click.argument("source", metavar="DEAL|FILE")
@options.rules
@options.deck
@click.option(
    "--players", type=int, metavar="N", help="Hands in the deals to list.  [default: as given]"
)
@click.option(
    "--one-trick", is_flag=True, help="List the positions one trick before, equal or not."
)
@click.option(
    "--limit",
    type=options.Count(),
    default="200k",
    show_default=True,
    help="Positions to search, which bounds the memory used.",
)
@options.as_json
def command(
    source: str,
    rules: str,
    deck: str | None,
    players: int | None,
    one_trick: bool,
    limit: int,
    as_json: bool,
) -> int:
    """List every equal deal that merges with a game or leads into its cycle.

    The longest come first. Ctrl-C prints those found so far.

    \b
    Examples:
      beggar ancestors ---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA
      beggar ancestors --one-trick --J--Q--/-K-
    """
    from beggar.formats.deal_file import read_entry
    from beggar.game import backward
    from beggar.game.engine import play

    chosen = get_rules(rules, deck)
    game = play(read_entry(source, deck=chosen.deck).deal, chosen)
    players = len(game.deal.deck.hand_sizes(game.deal.players if players is None else players))
    games, count, complete = [], 0, False
    with (
        waiting.progress_bar(limit, "Searching positions") as progress,
        suppress(KeyboardInterrupt),
        waiting.ctrl_c(raising=True) as stopped,
    ):
        if one_trick:
            positions = backward.predecessors(game.deal, chosen, players=players)
        else:
            positions = backward.merging_positions(game, players=players)
        while (position := next(positions, None)) and count < limit:
            if one_trick or position.is_dealt_to(players):
                games.append(play(position, chosen))
            count += 1
            progress(count)
        complete = position is None
    games.sort(key=lambda found: (-found.cards, found.deal.hands))

    if as_json:
        deals = [found.to_json() for found in games]
        render.print_json(
            game.to_json() | {"deals": deals, "positions": count, "complete": complete}
        )
    else:
        if games:
            lines = (f"{found.deal}  {render.outcome(found)}" for found in games)
            click.echo("\n".join(terminal.fitted(lines)))
        kind = "position" if one_trick else "equal deal"
        render.note(f"{counted(len(games), kind)}, from a search of {count:,}.")
    if stopped():
        render.note("Stopped early: there may be more.")
        return waiting.INTERRUPTED
    if not complete:
        render.note("There are more positions to search: raise --limit to go on.")
    return 0
