"""The Bland-Altman plot of IntrospecLOO against exact leave-one-out."""

from collections import Counter
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from weighin.bench.plots import STYLE, save
from weighin.bench.study.summary import Cell, Summary
from weighin.bench.study.trial import TEAM

_MARKS = {
    TEAM: ("the team", "o", "#0072b2"),
    "strong": ("strong agents", "^", "#d55e00"),
    "weak": ("weak agents", "v", "#009e73"),
}


def plot_agreement(path: Path, title: str, summary: Summary) -> None:
    """A mark for each cell. Cells that coincide share a larger one."""
    introspec = next(each for each in summary.agreement if each.estimate == "introspec")
    with rc_context(STYLE):
        figure = Figure(figsize=(6.5, 4), layout="constrained")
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
        save(figure, path, title)


def _point(cell: Cell) -> tuple[float, float]:
    estimate, exact = (100 * cell.contribution(kind) for kind in ("introspec", "exact"))
    return round((estimate + exact) / 2, 6), round(estimate - exact, 6)
