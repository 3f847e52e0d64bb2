"""The index of a study's folder."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from beggar.formats.table import Table
from beggar.page.index import Graph, Heading, Link, Part, index_page

TITLE = "Kingplayer's study, run again"

# Titles, by the name of their files without the ending.
GAMES = {
    **{f"game-{n}-players": f"A shuffled game for {n} players" for n in (2, 5, 52)},
    "evolved-shortest": "The shortest game that this run bred",
    "evolved-longest": "The longest game that this run bred",
    "kingplayer-shortest": "Kingplayer's shortest saved game",
    "kingplayer-longest": "Kingplayer's longest saved game",
}
GRAPHS = {
    **{f"lengths-{n}-players": f"How long games last with {n} players" for n in (2, 3, 4)},
    "players": "Lengths by the number of players",
    "genetic-shortest": "The genetic search for a short game",
    "genetic-longest": "The genetic search for a long game",
    **GAMES,
}


def _titled(table: Table) -> Table:
    """A column without a title has Kingplayer's figure for the one before it."""
    pairs = pairwise(["", *table.header])
    return table._replace(header=[title or f"Its {before.lower()}" for before, title in pairs])


def study_page(summary: Sequence[str | Table], files: Collection[str]) -> str:
    """Give the page of a study's summary, with the replays and graphs that it got to write."""
    parts: list[Part] = [_titled(part) if isinstance(part, Table) else part for part in summary]
    games = [
        (Link(title, f"{name}.html"), Link("Text", f"{name}.txt"), Link("JSON", f"{name}.json"))
        for name, title in GAMES.items()
        if f"{name}.html" in files
    ]
    parts += [Heading("Games to watch"), Table(("Replay", "Transcript", "Deck"), games)]
    parts.append(Heading("Graphs"))
    parts += [
        Graph(title, f"{name}.png", f"{name}.csv")
        for name, title in GRAPHS.items()
        if f"{name}.png" in files
    ]
    return index_page("study", TITLE, parts)
