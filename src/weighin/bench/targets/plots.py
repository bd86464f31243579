"""Plots of `auto`'s breaking points, and of its accuracy against cost."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from weighin.bench.plots import STYLE, save
from weighin.bench.references import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE
from weighin.bench.tables import printable
from weighin.bench.targets.arena import Played
from weighin.bench.targets.cost import CARES, Frontier
from weighin.bench.targets.scores import accuracy

_BLUES = ("#0072b2", "#56b4e9", "#009e73")
_SHOWN_BELOW_BEST = 0.2  # much weaker models would flatten the part that matters


def plot_breaking(path: Path, by_liars: Sequence[Played]) -> None:
    with rc_context(STYLE):
        figure = Figure(figsize=(7, 3.8), layout="constrained")
        axes = figure.add_subplot(xlabel="dishonest agents of ten (simulated)", ylabel="% right")
        settings = list(by_liars[0])
        for setting, color in zip(settings, _BLUES, strict=True):
            right = [100 * accuracy(played[setting]["auto"]) for played in by_liars]
            axes.plot(right, "o-", color=color, label=f"auto, {setting.labels}")
        for name, line in ((HONEST_VOTE, "--"), (PLAIN_VOTE, ":")):
            right = [100 * accuracy(played[settings[0]][name]) for played in by_liars]
            axes.plot(right, line, color="black", label=name)
        axes.legend(loc="lower left")
        save(figure, path, "Where auto breaks")


def plot_frontiers(path: Path, frontiers: Sequence[Frontier]) -> None:
    columns = min(2, len(frontiers))
    rows = -(-len(frontiers) // columns)
    with rc_context(STYLE):
        figure = Figure(figsize=(max(7, 4.5 * columns), 3 * rows + 0.8), layout="constrained")
        for number, frontier in enumerate(frontiers, 1):
            _draw(figure.add_subplot(rows, columns, number, xscale="log", ylabel="% right"), frontier)
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
        save(figure, path, "Accuracy against cost at list prices, with truth for a tenth of the tasks")


def _draw(axes: Axes, frontier: Frontier) -> None:
    points = {row.method: (1000 * (row.cost or 0.0), 100 * row.accuracy.mean) for row in frontier.rows}
    floor = frontier.singles[0].accuracy - _SHOWN_BELOW_BEST
    singles = [(1000 * each.cost, 100 * each.accuracy) for each in frontier.singles if each.accuracy >= floor]
    axes.plot(*zip(*singles, strict=True), ".", color="#999999", label="single models, within 20 points")
    curve = list(points.values())[: len(CARES)]
    axes.plot(*zip(*curve, strict=True), "o-", color=_BLUES[0], ms=4, label="auto, by care")
    for care, point in zip(CARES, curve, strict=True):
        offset = (4, -11) if care in CARES[1::2] else (-3, 5)  # neighbours take turns, or they would collide
        axes.annotate(
            f"{care:g}", point, offset, textcoords="offset points", ha="center", color=_BLUES[0], size=7
        )
    axes.plot(*points[PLAIN_VOTE], "s", color="black", mfc="white", label="plain vote")
    axes.plot(*points[BEST_AGENT], "D", color="#d55e00", ms=5, label="each team's best, in hindsight")
    axes.set_title(printable(frontier.dataset), loc="left")
    axes.set_xlabel("US dollars for 1,000 tasks")
    axes.margins(y=0.1)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
