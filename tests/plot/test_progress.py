"""The graphs of a search for endless games, and of a store."""

import re

from beggar import plot, search
from beggar.plot.progress import store_figure
from beggar.results.combined import read_stores


def title(figure):
    return figure.texts[0].get_text()


def ends(figure):
    return {line.get_label(): line.get_ydata()[-1] for line in figure.axes[0].lines}


def test_endless_games_have_the_same_best_in_text_and_graph(beggar, tmp_path):
    store = tmp_path / "hunt.db"
    line = ("search", "infinite", "--strategy", "grow", "--rules", "camicia")
    text = beggar(*line, "--games", "1M", "--seed", 6, "--keep", 3, "--store", store).out
    best, cycle = (
        int(re.search(rf"{name} +a period of (\d+)", text)[1]) for name in ("Best", "Any cycle")
    )
    figure = store_figure(read_stores(store))
    assert best < cycle
    assert title(figure).endswith(f": {best} cards")
    assert (ends(figure)["Any cycle"], ends(figure)["Best with an equal deal"]) == (cycle, best)


def test_no_cycle_yet():
    figure = plot.search_figure(search("infinite", strategy="grow", games=1, seed=1))
    assert title(figure).endswith("none")
    assert figure.axes[0].texts[0].get_text() == "No cycle found"


def test_a_store_has_a_line_for_each_run(tmp_path):
    stores, bests = [], {}
    for seed in (1, 2):
        store = tmp_path / f"{seed}.db"
        result = search("longest", strategy="random", games=2000, keep=1, seed=seed, store=store)
        stores.append(store)
        bests[f"Run {seed}"] = result.best.cards
    figure = store_figure(read_stores(*stores))
    assert ends(figure) == bests | {"Published record: 8,344 cards": 8344}
    assert title(figure).endswith(f": {max(bests.values()):,} cards")
