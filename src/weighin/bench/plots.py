"""The benchmarks' plots."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from weighin.bench.datasets.graded import Dataset
from weighin.bench.disk import write_whole
from weighin.bench.drf import POOL_SIZES, TIERS, Raters, drf_with, short_pool
from weighin.bench.replay import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE, Run, replay
from weighin.bench.stats import Metrics
from weighin.bench.streams import Stream
from weighin.bench.study.summary import Cell, Summary
from weighin.bench.study.trial import TEAM
from weighin.bench.targets import CARES, Frontier, Results
from weighin.methods.selection.ucb import UpperBound

_HONEST, _DISHONEST, _QUIET = "#0072b2", "#d55e00", "#999999"  # safe for colour-blind readers
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name with a dollar sign is not a formula
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#eeeeee",
    "legend.frameon": False,
}
_COLUMNS = 4
_MOST_NAMED = 10  # agents, each in a colour of its own
_BLUES = ("#0072b2", "#56b4e9", "#009e73")
_SHOWN_BELOW_BEST = 0.2  # much weaker models would flatten the part that matters
_MARKS = {
    TEAM: ("the team", "o", "#0072b2"),
    "strong": ("strong agents", "^", "#d55e00"),
    "weak": ("weak agents", "v", "#009e73"),
}


def plot_reputation(
    path: Path, title: str, stream: Stream, runs: Mapping[str, Run], *, named: bool = False
) -> None:
    """A panel for each tracked run, and in it a line for each agent. A small team's may be `named`."""
    looks = _looks(stream, named=named and len(stream.models) <= _MOST_NAMED)
    tracked = {name: run for name, run in runs.items() if run.reputation}
    rows = ceil(len(tracked) / _COLUMNS)
    columns = ceil(len(tracked) / rows)
    with _figure(path, title, max(2.8 * columns, 7), 2.4 * rows + 1) as figure:
        for number, (name, run) in enumerate(tracked.items()):
            axes = figure.add_subplot(rows, columns, number + 1, ylim=(-0.02, 1.02), xlim=(0, len(run.tasks)))
            for agent in sorted(run.reputation, key=lambda agent: agent in stream.dishonest):
                history = run.reputation[agent]
                axes.plot(range(1, len(history) + 1), history, lw=1.2, **looks[agent])
            axes.set_title(f"{_printable(name)}: {sum(run.correct) / len(run.tasks):.0%} right", loc="left")
            axes.set(xlabel="task", ylabel="" if number % columns else "reputation")
        by_label = {look["label"]: look for look in looks.values()}
        handles = [Line2D([], [], **by_label[label]) for label in sorted(by_label)]
        figure.legend(handles=handles, loc="outside lower center", ncols=3)


def _looks(stream: Stream, *, named: bool) -> dict[str, dict[str, Any]]:
    looks: dict[str, dict[str, Any]] = {}
    for number, (agent, model) in enumerate(stream.models.items()):
        lies = agent in stream.dishonest
        if named:
            label = _printable(model) + (" (dishonest, simulated)" if lies else "")
            looks[agent] = {"label": label, "color": colormaps["tab10"](number), "ls": "--" if lies else "-"}
        elif lies:
            looks[agent] = {"label": "dishonest agent (simulated)", "color": _DISHONEST}
        else:
            looks[agent] = {"label": "honest agent", "color": _HONEST, "alpha": 0.55}
    return looks


def plot_cost(path: Path, title: str, rows: Sequence[Metrics], singles: Sequence[Metrics] = ()) -> None:
    """Each method's accuracy and interval against dollars, or against tokens if a price is unknown."""
    priced = all(row.cost for row in (*rows, *singles))

    def spend(row: Metrics) -> float:
        return 1000 * (row.cost or 0) if priced else row.tokens

    with _figure(path, title, 8, 4.8) as figure:
        axes = figure.add_subplot(xscale="log", ylabel="% right")
        unit = "US dollars for 1,000 tasks" if priced else "tokens a task"
        axes.set_xlabel(f"{unit} (equal costs are set side by side; bars are 95% intervals)")
        if singles:
            points = [spend(row) for row in singles], [100 * row.accuracy.mean for row in singles]
            axes.scatter(*points, s=14, color=_QUIET, label="single models")
            for row, *point in zip(singles, *points, strict=True) if len(singles) <= _MOST_NAMED else ():
                name = _printable(row.method)
                axes.annotate(name, (point[0], point[1]), (4, 3), textcoords="offset points", size=7)
        _mark_methods(axes, [(row, spend(row)) for row in rows])
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        figure.legend(loc="outside right center")


def _mark_methods(axes: Axes, points: Sequence[tuple[Metrics, float]]) -> None:
    """Methods that ask everyone cost the same, so their marks are spread a little."""
    ranked = sorted(points, key=lambda point: -point[0].accuracy.mean)
    colors = {row.method: colormaps["tab10"](number % 10) for number, (row, _) in enumerate(points)}
    for row, spend in ranked:
        tied = [other.method for other, cost in reversed(ranked) if cost == spend]
        shift = 1.022 ** (tied.index(row.method) - (len(tied) - 1) / 2)
        mean, low, high = (100 * each for each in (row.accuracy.mean, row.accuracy.low, row.accuracy.high))
        marker = {HONEST_VOTE: "s", BEST_AGENT: "D"}.get(row.method, "o")
        color = colors[row.method] if marker == "o" else "black"
        axes.vlines(spend * shift, low, high, color=color, lw=1, alpha=0.45)
        label = f"{mean:.1f}  {_printable(row.method)}"
        axes.plot(
            spend * shift, mean, marker, color=color, mfc=None if marker == "o" else "white", label=label
        )


def plot_breaking(path: Path, by_liars: Sequence[Results]) -> None:
    with _figure(path, "Where auto breaks", 7, 3.8) as figure:
        axes = figure.add_subplot(xlabel="dishonest agents of ten (simulated)", ylabel="% right")
        scenarios = list(by_liars[0])
        for scenario, color in zip(scenarios, _BLUES, strict=True):
            right = [100 * results[scenario]["auto"].accuracy for results in by_liars]
            axes.plot(right, "o-", color=color, label=f"auto, {scenario.labels}")
        for name, line in ((HONEST_VOTE, "--"), (PLAIN_VOTE, ":")):
            right = [100 * results[scenarios[0]][name].accuracy for results in by_liars]
            axes.plot(right, line, color="black", label=name)
        axes.legend(loc="lower left")


def plot_frontiers(path: Path, frontiers: Sequence[Frontier]) -> None:
    columns = min(2, len(frontiers))
    rows = -(-len(frontiers) // columns)
    with _figure(
        path,
        "Accuracy against cost at list prices, with truth for a tenth of the tasks",
        max(7, 4.5 * columns),
        3 * rows + 0.8,
    ) as figure:
        for number, frontier in enumerate(frontiers, 1):
            _draw_frontier(
                figure.add_subplot(rows, columns, number, xscale="log", ylabel="% right"), frontier
            )
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)


def _draw_frontier(axes: Axes, frontier: Frontier) -> None:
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
    axes.set_title(_printable(frontier.dataset), loc="left")
    axes.set_xlabel("US dollars for 1,000 tasks")
    axes.margins(y=0.1)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def plot_learning(path: Path, dataset: Dataset, raters: Mapping[str, Raters], k: int, seed: int) -> None:
    """Each agent's reputation, with a column for each size of pool and a row for each kind of rater."""
    colours, method = (
        dict(zip(TIERS, (_HONEST, _QUIET, _DISHONEST), strict=True)),
        drf_with(UpperBound(k, reputation_share=1)),
    )
    with _figure(
        path, f"DRF on {dataset.name}, K = {k}; ratings are simulated", 9, 2.5 * len(raters) + 0.8
    ) as figure:
        grid = figure.subplots(len(raters), len(POOL_SIZES), sharex=True, sharey=True, squeeze=False)
        for row, (kind, each) in zip(grid, raters.items(), strict=True):
            for axes, size in zip(row, POOL_SIZES, strict=True):
                pool = short_pool(dataset, size, seed)
                run = replay(method, each.rate(pool.stream), live=True, track=True)
                for agent, history in run.reputation.items():
                    start = method.standing({}, agent, "").reputation
                    axes.plot([start, *history], color=colours[pool.tiers[agent]], lw=1.2, alpha=0.85)
                axes.set(xlabel="task", ylabel="reputation", ylim=(0, 1))
                axes.set_title(f"{size} agents, {kind} raters", loc="left")
                axes.label_outer()
        handles = [Line2D([], [], color=colour, label=f"{tier} ability") for tier, colour in colours.items()]
        figure.legend(handles=handles, loc="outside lower center", ncols=len(TIERS))


def plot_agreement(path: Path, title: str, summary: Summary) -> None:
    """A mark for each cell. Cells that coincide share a larger one."""
    introspec = next(each for each in summary.agreement if each.estimate == "introspec")
    with _figure(path, title, 6.5, 4) as figure:
        axes = figure.add_subplot(
            xlabel="mean of the two contributions, points", ylabel="introspective less exact, points"
        )
        for who, (label, marker, color) in _MARKS.items():
            if counts := Counter(_point(cell) for cell in summary.cells if cell.who == who):
                across, up = zip(*counts, strict=True)
                sizes = [36 * count for count in counts.values()]
                axes.scatter(across, up, sizes, "none", marker=marker, edgecolors=color, label=label)
        axes.axhline(100 * introspec.bias, color="black", lw=1, label=f"bias {100 * introspec.bias:+z.1f}")
        for limit, label in zip(introspec.limits, ("limits of agreement", ""), strict=True):
            axes.axhline(100 * limit, color="#999999", lw=1, ls="--", label=label)
        figure.legend(loc="outside lower center", ncols=5, columnspacing=1)


def _point(cell: Cell) -> tuple[float, float]:
    estimate, exact = (100 * cell.contribution(kind) for kind in ("introspec", "exact"))
    return round((estimate + exact) / 2, 6), round(estimate - exact, 6)


def _printable(name: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in name)


@contextmanager
def _figure(path: Path, title: str, width: float, height: float) -> Iterator[Figure]:
    """A figure to draw on, which is then titled and saved."""
    with rc_context(_STYLE):
        yield (figure := Figure(figsize=(width, height), layout="constrained"))
        figure.suptitle(fill(_printable(title), int(10.5 * width)), x=0.01, ha="left", fontweight="bold")
        figure.savefig(image := BytesIO(), format="png", dpi=130)
    write_whole(path, image.getvalue())
