"""What a graph says of the results that it shows."""

from collections.abc import Sequence

from beggar.errors import BeggarError
from beggar.formats.wording import counted, deck_in_words
from beggar.plot.canvas import check_kind
from beggar.results.distribution import Distribution


def check_alike(results: Sequence[Distribution]) -> None:
    """Refuse what cannot share a figure."""
    if not isinstance(results, Sequence) or not results:
        raise BeggarError("there is nothing to draw: give a result of simulate, or a list of them")
    for result in results:
        check_kind(result, Distribution, "simulate or enumerate_deals")
    if len({result.by for result in results}) > 1:
        raise BeggarError("some lengths are in cards and some in tricks: measure them all one way")


def facts_of(result: Distribution) -> dict[str, str]:
    return {
        "rules": f"{result.rules} rules",
        "deck": deck_in_words(result.rules),
        "players": f"{result.players} players",
    }


def sample_of(result: Distribution) -> str:
    seed = f", seed {result.seed}" if result.is_sample else ""
    return deals_played(result) + seed


def deals_played(result: Distribution) -> str:
    return counted(result.games, "random deal" if result.is_sample else "deal")


def shared_and_own(facts: Sequence[dict[str, str]]) -> tuple[list[str], list[str]]:
    """Give the facts that hold for all, which a caption may state, and a label for each."""
    same = [key for key in facts[0] if len({each[key] for each in facts}) == 1]
    labels = [", ".join(v for key, v in each.items() if v and key not in same) for each in facts]
    return [facts[0][key] for key in same if facts[0][key]], labels


def samples_in_words(results: Sequence[Distribution]) -> str:
    """Say which deals were played for each result."""
    if all(not one.is_sample and one.games == one.rules.deck.deals for one in results):
        return "every deal played"
    sizes = sorted({result.games for result in results})
    fewest = f"{sizes[0]:,} to " if len(sizes) > 1 else ""
    games, seeds = f"{fewest}{counted(sizes[-1], 'game')} each", {one.seed for one in results}
    if None in seeds:
        return f"{games}, {'some ' * (len(seeds) > 1)}enumerated"
    return f"{games}, " + (
        f"seed {results[0].seed}" if len(seeds) == 1 else f"seeds {results[0].seed} and others"
    )
