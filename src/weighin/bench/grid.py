"""MiniRep's grid: four pools by four placements by seven kinds of dishonesty, and each team clean."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from weighin.bench.contest import Contest, prepared, run_contest
from weighin.bench.dishonest import KINDS
from weighin.bench.parallel import parallel_map
from weighin.bench.pools import PLACEMENTS, POOLS, draw_pool, place
from weighin.bench.reading import read_recording
from weighin.bench.recording import Split
from weighin.bench.replay import Run, pooled
from weighin.bench.sheets import Reading
from weighin.bench.streams import Stream, make_stream
from weighin.bench.summary import Row, summarise
from weighin.core import InputError, seeded

METHODS = ("majority", "random-k", "single-metric", "beta", "eigentrust", "trueskill", "babylon", "minirep")
CLEAN, ATTACKED = "clean", "attacked"

_RANKING_TASKS = 250


@dataclass(frozen=True)
class Cell:
    pool: str
    placement: str
    kind: str  # or CLEAN
    stream: Stream


@dataclass(frozen=True)
class Grid:
    cells: Sequence[Cell]
    runs: Sequence[Mapping[float, Mapping[str, Run]]]  # for each cell, by share of truth and then by method

    def tables(self, truth: float) -> dict[str, list[Row]]:
        """Rows for the clean cells, the attacked ones, and those of each kind, pool and placement."""
        conditions: dict[str, list[Mapping[str, Run]]] = {}
        for cell, runs in zip(self.cells, self.runs, strict=True):
            parts = [f"kind={cell.kind}", f"pool={cell.pool}", f"placement={cell.placement}"]
            for condition in [CLEAN] if cell.kind == CLEAN else [ATTACKED, *parts]:
                conditions.setdefault(condition, []).append(runs[truth])
        return {
            condition: summarise({name: pooled(runs[name] for runs in each) for name in each[0]})
            for condition, each in conditions.items()
        }


def load_grid(folder: Path, split: Split = "test", kinds: Sequence[str] = KINDS) -> tuple[Reading, list[str]]:
    """The tasks to run on, and the models that answered all of them, ranked on the tuning tasks."""
    tuning = read_recording(folder, "tune", limit=_RANKING_TASKS)
    reading = read_recording(folder, split)
    ranked = [model for model in tuning.accuracy if model in tuning.models and model in reading.models]
    if len(ranked) < 2:
        raise InputError(f"the grid needs two models that answered all of {reading.name}; record the rest")
    return prepared(reading, kinds), ranked


def make_cells(
    reading: Reading, ranked: Sequence[str], *, kinds: Sequence[str] = KINDS, tasks: int = 100, seed: int = 0
) -> Iterator[Cell]:
    """Each pool and placement draws its own team and tasks, which then meet every kind."""
    for pool, placement in product(POOLS, PLACEMENTS):
        chance = seeded(seed, pool, placement)
        team = draw_pool(pool, ranked, reading.groups, chance)
        dishonest, stream_seed = place(placement, chance), chance.getrandbits(32)
        for kind in (None, *kinds):
            stream = make_stream(
                reading, team, kind=kind, dishonest=dishonest, tasks=tasks, seed=stream_seed, domains=False
            )
            yield Cell(pool, placement, kind or CLEAN, stream)


def run_grid(
    cells: Sequence[Cell],
    methods: Sequence[str] = METHODS,
    truths: Sequence[float] = (0.0, 1.0),
    *,
    live: bool = False,
    workers: int = 1,
    cluster: str | None = None,
) -> Grid:
    contests = [Contest(cell.stream, methods, truths, live) for cell in cells]
    return Grid(cells, parallel_map(run_contest, contests, workers=workers, cluster=cluster))
