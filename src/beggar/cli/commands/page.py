"""`beggar page`"""

from pathlib import Path

import click

from beggar.cli.options import Command
from beggar.errors import quoted
from beggar.files import check_output, write_file


@click.command(cls=Command)
@click.argument("file", required=False, type=click.Path(path_type=Path))
def command(file: Path | None) -> None:
    """Write one web page that plays any deal, without Python.

    The page also says who is likely to win and how long games last, and hunts for the longest
    game. It needs no network. FILE is beggar.html by default.

    \b
    Examples:
      beggar page
      beggar page cards.html
    """
    from beggar.page.any_game import PAGE, any_game_page

    file = file or Path(PAGE)
    check_output(file, [".html"])
    write_file(file, any_game_page())
    click.echo(f"Wrote {quoted(file, 200)}: open it in a browser.")
