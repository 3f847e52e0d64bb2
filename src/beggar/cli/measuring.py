"""What `simulate` and `enumerate` share: what to measure, and showing one distribution."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from beggar.cli import graphs, render
from beggar.game.goals import MEASURES

if TYPE_CHECKING:
    from beggar.results.distribution import Distribution

by_option = click.option(
    "--by",
    type=click.Choice(MEASURES, case_sensitive=False),
    default="cards",
    show_default=True,
    help="What to measure lengths in.",
)
odds_option = click.option(
    "--odds", is_flag=True, help="Player 1's chance of winning, by the penalty cards dealt."
)


def show(
    result: Distribution, plot: Path | None, csv: Path | None, as_json: bool, **more_keys: object
) -> None:
    from beggar.cli import distribution_text

    kind: Literal["distribution", "odds"] = "distribution" if result.odds is None else "odds"
    with graphs.written(kind, result, plot, csv):
        if as_json:
            render.print_json(distribution_text.to_json(result) | more_keys)
        else:
            sampled = result.seed is not None
            click.echo(distribution_text.describe(result, histogram=sampled and plot is None))
