"""`beggar verify`: replay a list of deals."""

import gc
import sys
from typing import Any

import click

from beggar.cli import options
from beggar.cli.parsing import Command


@click.command("verify", cls=Command)
@click.argument("source", metavar="FILE", type=click.Path(readable=False, allow_dash=True))
@options.rules
@options.deck
@options.players
@options.dealt
@click.option(
    "--columns",
    metavar="TITLES",
    help="Name the columns where the file does not, as in year,deal,cards,tricks. "
    "A column with any other title, such as year or -, is not checked.",
)
@options.as_json
def command(as_json: bool, **asked: Any) -> int:
    """Replay a list of deals and check its claims.

    FILE (- for standard input) is a store, a table, JSON, or free text in which a deal takes the
    counts around it. The report says how it was read. The exit code is 1 if a claim fails or
    belongs to no deal.

    \b
    Examples:
      beggar verify records.csv
      beggar verify finds.txt --rules kingplayer --json
      beggar verify finds.txt --columns -,cards,deal
      echo "J-/---- 9 3" | beggar verify -
    """
    from beggar.cli import verify_text  # These are too slow to load for --help.
    from beggar.jobs.verify import verify

    gc.set_threshold(20_000)  # or each batch of rows is searched for garbage many times over
    result = verify(**options.given(**asked), for_json=as_json)
    if as_json:
        sys.stdout.writelines(result.json_text())
    click.echo("" if as_json else verify_text.report(result))
    verify_text.warn(result, as_json)
    return 0 if result.ok else 1
