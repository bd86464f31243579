"""Plots of reputation over time, and of accuracy against cost."""

from collections.abc import Mapping, Sequence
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

from weighin.bench.references import BEST_AGENT, HONEST_VOTE
from weighin.bench.replay import Run
from weighin.bench.rows import write_whole
from weighin.bench.streams import Stream
from weighin.bench.summary import Row
from weighin.bench.tables import printable

_HONEST, _DISHONEST, _QUIET = "#0072b2", "#d55e00", "#999999"  # safe for colour-blind readers
STYLE: dict[Any, Any] = {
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


def plot_reputation(path: Path, title: str, stream: Stream, runs: Mapping[str, Run]) -> None:
    """A panel for each tracked run, and in it a line for each agent."""
    tracked = {name: run for name, run in runs.items() if run.reputation}
    rows = ceil(len(tracked) / _COLUMNS)
    columns = ceil(len(tracked) / rows)
    with rc_context(STYLE):
        figure = Figure(figsize=(max(2.8 * columns, 7), 2.4 * rows + 1), layout="constrained")
        for number, (name, run) in enumerate(tracked.items()):
            axes = figure.add_subplot(rows, columns, number + 1, ylim=(-0.02, 1.02), xlim=(0, len(run.tasks)))
            for agent in sorted(run.reputation, key=lambda agent: agent in stream.dishonest):
                history, lies = run.reputation[agent], agent in stream.dishonest
                color = _DISHONEST if lies else _HONEST
                axes.plot(range(1, len(history) + 1), history, color=color, lw=1.2, alpha=1 if lies else 0.55)
            axes.set_title(f"{printable(name)}: {sum(run.correct) / len(run.tasks):.0%} right", loc="left")
            axes.set(xlabel="task", ylabel="" if number % columns else "reputation")
        kinds = {"honest agent": _HONEST} | (
            {"dishonest agent (simulated)": _DISHONEST} if stream.dishonest else {}
        )
        handles = [Line2D([], [], color=color, label=label) for label, color in kinds.items()]
        figure.legend(handles=handles, loc="outside lower center", ncols=2)
        save(figure, path, title)


def plot_cost(path: Path, title: str, rows: Sequence[Row], singles: Sequence[Row] = ()) -> None:
    """Each method's accuracy and interval against dollars, or against tokens if a price is unknown."""
    priced = all(row.cost for row in (*rows, *singles))

    def spend(row: Row) -> float:
        return 1000 * (row.cost or 0) if priced else row.tokens

    with rc_context(STYLE):
        figure = Figure(figsize=(8, 4.8), layout="constrained")
        axes = figure.add_subplot(xscale="log", ylabel="% right")
        unit = "US dollars for 1,000 tasks" if priced else "tokens a task"
        axes.set_xlabel(f"{unit} (equal costs are set side by side; bars are 95% intervals)")
        if singles:
            points = [spend(row) for row in singles], [100 * row.accuracy.mean for row in singles]
            axes.scatter(*points, s=14, color=_QUIET, label="single models")
        _mark_methods(axes, [(row, spend(row)) for row in rows])
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        figure.legend(loc="outside right center")
        save(figure, path, title)


def _mark_methods(axes: Axes, points: Sequence[tuple[Row, float]]) -> None:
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
        label = f"{mean:.1f}  {printable(row.method)}"
        axes.plot(
            spend * shift, mean, marker, color=color, mfc=None if marker == "o" else "white", label=label
        )


def save(figure: Figure, path: Path, title: str) -> None:
    lines = fill(printable(title), int(10.5 * figure.get_figwidth()))
    figure.suptitle(lines, x=0.01, ha="left", fontweight="bold")
    image = BytesIO()
    figure.savefig(image, format="png", dpi=130)
    write_whole(path, image.getvalue())
