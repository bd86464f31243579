"""Figures from runs, and the plain tables that show them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal
from statistics import fmean
from typing import Any, TypeAlias

from weighin.bench.replay import Run, pooled
from weighin.bench.stats import calibration_error, interval, percent
from weighin.core.interval import Interval

# A `bool` is whether a target is met, and an `Interval` is a lead.
Cell: TypeAlias = str | int | bool | Decimal | Interval | None
Row: TypeAlias = dict[str, Cell]
Runs: TypeAlias = Mapping[str, Run]  # on the same decisions, by method or condition


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[Row]
    note: str = ""

    def __str__(self) -> str:
        names = list(dict.fromkeys(name for row in self.rows for name in row))
        cells = [names, *([_shown(row.get(name)) for name in names] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = [
            "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
            for first, *rest in cells
        ]
        return "\n".join(filter(None, [self.title, *lines, self.note]))

    def as_json(self) -> dict[str, Any]:
        rows = [{name: _plain(cell) for name, cell in row.items()} for row in self.rows]
        return {"title": self.title, "rows": rows, "note": self.note}


def _shown(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "met" if cell else "MISSED"
    if isinstance(cell, Interval):
        return percent(cell, "+")
    return "" if cell is None else str(cell)


def _plain(cell: Cell) -> Any:
    if isinstance(cell, Interval):
        return {name: round(100 * share, 2) for name, share in asdict(cell).items()}
    return float(cell) if isinstance(cell, Decimal) else cell


def fixed(value: float, places: int = 3) -> Decimal:
    return Decimal(f"{value:.{places}f}")


def joined(streams: Sequence[Runs]) -> Runs:
    """The runs of several streams, end to end."""
    return {name: pooled(runs[name] for runs in streams) for name in streams[0]}


def decided(recordings: Iterable[Runs], name: str) -> int:
    return sum(len(runs[name].tasks) for runs in recordings)


def accuracy(recordings: Iterable[Runs], name: str) -> Decimal:
    return fixed(100 * fmean(runs[name].accuracy for runs in recordings), 1)


def confidence(recordings: Iterable[Runs], name: str) -> Decimal:
    return fixed(fmean(fmean(runs[name].confidence) for runs in recordings), 2)


def miscalibration(recordings: Iterable[Runs], name: str) -> float:
    """The mean over recordings. Pooled, too much confidence on one would cancel too little on another."""
    return fmean(calibration_error(runs[name].confidence, runs[name].correct) for runs in recordings)


def lead(recordings: Sequence[Runs], name: str, baseline: str) -> Interval:
    """The paired lead in accuracy. Each recording counts the same, however many decisions it has."""
    mean_size = decided(recordings, name) / len(recordings)
    gaps: list[float] = []
    for runs in recordings:
        ours, theirs = runs[name].correct, runs[baseline].correct
        gaps += [(one - other) * mean_size / len(ours) for one, other in zip(ours, theirs, strict=True)]
    return interval(gaps, [task for runs in recordings for task in runs[name].tasks])


def since(run: Run, start: int) -> Run:
    """The run without its first `start` decisions."""
    parts = (run.tasks, run.scores, run.confidence, run.calls, run.tokens, run.costs)
    tails: list[Any] = [part[start:] for part in parts]
    return Run(*tails)
