"""Figures on a caller's Axes, in a narrow column, and of several results."""

from functools import cache
from itertools import combinations

import matplotlib
import pytest
from matplotlib.figure import Figure

from beggar import BeggarError, enumerate_deals, play, plot, search, shuffled, simulate
from tests.plot.test_graphs import line, words

PANELS = {"game": 1, "distribution": 2, "odds": 2, "players": 3, "decks": 3, "search": 2}
THEIRS = {"font.size": 7, "lines.linewidth": 0.5, "axes.prop_cycle": "cycler(color=['#123456'])"}
each_kind = pytest.mark.parametrize("kind", PANELS)


@cache
def subject(kind):
    match kind:
        case "game":
            return play(shuffled(1, players=52))
        case "players":
            return [simulate(300, r, players=n) for r in ("standard", "camicia") for n in (3, 2)]
        case "decks":
            return [enumerate_deals(f"J=2,-={k}", players=n) for k in (8, 9) for n in (2, 3, 4)]
        case "search":
            return search("shortest", strategy="genetic", games=1500, seed=1)
    return simulate(2000, seed=1, odds=True)


def draw(kind, **given):
    return getattr(plot, f"{kind}_figure")(subject(kind), **given)


def keys(figure):
    return [text.get_text() for text in figure.axes[0].get_legend().get_texts()]


def assert_legible(figure):
    """Headings, labels and legends are large enough, on the paper, and clear of each other."""
    figure.draw_without_rendering()
    texts = list(figure.texts)
    for panel in figure.axes:
        legend = panel.get_legend()
        texts += [panel.xaxis.label, panel.yaxis.label, *(legend.get_texts() if legend else ())]
        assert panel.get_window_extent().height > 0.6 * figure.dpi
    boxes = [text.get_window_extent() for text in texts if text.get_text()]
    assert min(text.get_fontsize() for text in texts) >= 7
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


@each_kind
def test_a_figure_follows_the_settings_of_whoever_gives_the_axes(kind):
    for panels in {1, PANELS[kind]}:
        with matplotlib.rc_context(THEIRS):
            figure = Figure((3.4, 2 * panels), layout="constrained")
            assert draw(kind, ax=figure.subplots(panels)) is figure
            assert_legible(figure)
        assert len(figure.axes) == panels and not figure.texts
        assert all(panel.lines and panel.spines["top"].get_visible() for panel in figure.axes)
        assert figure.axes[0].get_legend().get_texts()[0].get_fontsize() == 7
        assert max(each.get_linewidth() for each in figure.axes[0].lines) <= 0.5
        assert kind == "game" or "#123456" in [each.get_color() for each in figure.axes[0].lines]


@each_kind
def test_our_own_figure_shrinks_to_a_column(kind):
    figure = draw(kind)
    figure.set_size_inches(3.4, 0.7 * figure.get_figheight())
    assert_legible(figure)


@each_kind
def test_the_wrong_axes_are_refused(kind):
    for wrong in (Figure().subplots(2, 2), Figure(), "ax", []):
        with pytest.raises(BeggarError, match="give one Matplotlib Axes"):
            draw(kind, ax=wrong)


def test_no_pdf_has_a_type_3_font(beggar, tmp_path):
    command = "simulate", "--games", 99, "--compare", "kingplayer", "--width", 3.4
    assert beggar(*command, "--plot", tmp_path / "a.pdf").code == 0
    assert b"/MediaBox [ 0 0 244.8 " in (tmp_path / "a.pdf").read_bytes()
    plot.save(plot.game_figure("J-/--", ax=Figure().subplots()), tmp_path / "b.pdf")
    plot.game_figure("J-/--").savefig(tmp_path / "c.pdf")
    for name in "abc":
        pdf = (tmp_path / f"{name}.pdf").read_bytes()
        assert b"/Type3" not in pdf and b"/FontFile2" in pdf


def test_each_group_has_a_line_and_the_caption_only_what_all_share():
    figure = draw("decks")
    assert keys(figure) == ["2 players", "3 players", "4 players"]
    assert figure.texts[1].get_text().startswith("standard rules, with J=2, every deal played")
    means = [result.mean for result in subject("decks") if result.players == 3]
    assert figure.axes[1].lines[1].get_xydata().tolist() == [[8, means[0]], [9, means[1]]]
    figure = draw("players")
    assert keys(figure) == ["standard rules", "camicia rules"]
    assert list(figure.axes[0].lines[0].get_xdata()) == [2, 3]
    assert "rules" not in figure.texts[1].get_text()


def test_a_grid_of_decks_and_repeated_samples_do_not_zigzag():
    grid = [enumerate_deals(f"J={jacks},-={k}") for jacks in (1, 2) for k in (5, 6, 7)]
    assert keys(plot.decks_figure(grid)) == ["with J=1", "with J=2"]
    twice = [simulate(9, players=n, seed=seed) for seed in (1, 2) for n in (2, 3)]
    assert keys(plot.players_figure(twice)) == [f"9 random deals, seed {n}" for n in (1, 2)]


def test_distributions_of_different_sizes_share_a_figure():
    figure = plot.distribution_figure([simulate(300, seed=1), simulate(900, players=3, seed=1)])
    assert keys(figure) == ["2 players", "3 players"]
    assert [sum(each.get_ydata()) for each in figure.axes[0].lines] == pytest.approx([1, 1])
    assert "standard rules, 300 to 900 games each, seed 1" in words(figure)


def test_names_stay_text_in_a_graph():
    figure = plot.game_figure("J-/--/--", names=[r"$\oops$", "_Bob", "李"])
    assert keys(figure) == [r"$\oops$", "_Bob", "Player 3"]
    assert r"$\oops$ wins" in words(figure) and line(figure, "_Bob")[1][0] == 2
