"""`beggar verify`: replay a list of deals."""

import json
import re
import shutil
import sys
from tempfile import SpooledTemporaryFile
from typing import IO

import click

from beggar.cli import options
from beggar.cli.commands.play import dealt_option, was_given
from beggar.game.rules import get_rules

_IN_MEMORY = 2**22


@click.command("verify")
@click.argument("file", shell_complete=options.complete_file)
@options.rules
@options.deck
@options.players
@dealt_option
@click.option(
    "--columns",
    metavar="TITLES",
    help="Name the columns where the file does not, as in year,deal,cards,tricks. "
    "A column with any other title, such as year or -, is not checked.",
)
@options.as_json
def command(
    file: str,
    rules: str,
    deck: str | None,
    players: int | None,
    dealt: str,
    columns: str | None,
    as_json: bool,
) -> int:
    """Replay a list of deals and check its claims.

    FILE (- for standard input) is a table, JSON, or free text in which a deal takes the counts
    around it. The report says how it was read. The exit code is 1 if a claim fails or belongs to
    no deal.

    \b
    Examples:
      beggar verify records.csv
      beggar verify finds.txt --rules kingplayer --json
      beggar verify finds.txt --columns -,cards,deal
      echo "J-/---- 9 3" | beggar verify -
    """
    from beggar.cli import verify_text  # these are too slow to load for --help
    from beggar.formats.deal_file import read_lines
    from beggar.formats.deal_list import read_list
    from beggar.formats.reading import Reading
    from beggar.jobs.verify import verify
    from beggar.jobs.verify_summary import Summary, results_json

    chosen = get_rules(rules, deck)
    reading = Reading(read_lines(file.removeprefix(" ")), players, dealt, chosen.deck)
    titles = re.split("[,;]", columns) if columns else None
    # Nothing is printed until the last line has been read, since any line may be bad input.
    with (
        SpooledTemporaryFile(_IN_MEMORY, "w+") as skipped,
        SpooledTemporaryFile(_IN_MEMORY, "w+") as spooled,
    ):
        summary = Summary(reading, skipped)
        rows = summary.rows(read_list(reading, titles))
        results = summary.count(
            verify(rows, chosen if was_given("rules") else None, chosen.deck if deck else None)
        )
        if as_json:
            spooled.writelines(results_json(results))
            sys.stdout.write(json.dumps(summary.to_json())[:-1])
            _print_array("skipped", skipped)
            _print_array("results", spooled)
            sys.stdout.write("}\n")
        else:
            click.echo(verify_text.report(results, summary))
    verify_text.warn(summary, as_json)
    return 1 if summary.failed or summary.unchecked else 0


def _print_array(key: str, items: IO[str]) -> None:
    """Each of the spooled items starts with a comma."""
    items.seek(0)
    items.read(len(", "))
    sys.stdout.write(f', "{key}": [')
    shutil.copyfileobj(items, sys.stdout)
    sys.stdout.write("]")
