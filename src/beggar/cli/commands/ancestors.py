"""`beggar ancestors`"""

from itertools import islice

import click

from beggar.cli import options, render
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
    "--limit", type=options.Count(), default="200k", show_default=True, help="Positions to search."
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
) -> None:
    """List every equal deal that merges with a game or leads into its cycle.

    The longest come first.

    \b
    Examples:
      beggar ancestors ---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA
      beggar ancestors --one-trick --J--Q--/-K-
    """
    from beggar.formats.deal_file import read_deal
    from beggar.game import backward
    from beggar.game.engine import play

    chosen = get_rules(rules, deck)
    game = play(read_deal(source, deck=chosen.deck), chosen)
    players = len(game.deal.deck.hand_sizes(game.deal.players if players is None else players))
    if one_trick:
        positions = backward.predecessors(game.deal, chosen, players=players)
    else:
        positions = backward.merging_positions(game, players=players)
    searched = enumerate(islice(positions, min(limit, 10**18)), 1)
    games, count = [], 0
    for count, position in searched:  # noqa: B007 - the last count is reported
        if one_trick or position.is_dealt_to(players):
            games.append(play(position, chosen))
    complete = next(positions, None) is None
    games.sort(key=lambda found: (-found.cards, found.deal))

    if as_json:
        deals = [found.to_json() for found in games]
        render.print_json(
            game.to_json() | {"deals": deals, "positions": count, "complete": complete}
        )
    else:
        for found in games:
            click.echo(f"{found.deal}  {render.outcome(found)}")
        kind = "position" if one_trick else "equal deal"
        render.note(f"{render.counted(len(games), kind)}, from a search of {count:,}.")
    if not complete:
        render.note("There are more positions to search: raise --limit to go on.")
