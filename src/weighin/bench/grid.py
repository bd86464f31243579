"""MiniRep's grid: four pools by four placements by seven kinds of dishonesty, and each team clean."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

from weighin.bench.attacks.liars import KINDS
from weighin.bench.datasets.graded import Dataset, load_dataset
from weighin.bench.datasets.labelled import Split
from weighin.bench.experiment import Condition, Runs, merged
from weighin.bench.stats import Metrics, summarise
from weighin.bench.streams import Stream, make_stream, prepared
from weighin.core import InputError, seeded

METHODS = ("majority", "random-k", "single-metric", "beta", "eigentrust", "trueskill", "babylon", "minirep")
CLEAN, ATTACKED = "clean", "attacked"

_RANKING_TASKS = 250
POOLS = ("strong", "mixed", "weak", "random")
PLACEMENTS = ("strongest", "weakest", "random-1", "random-2")
TEAM_SIZE = 10
DISHONEST = 3

_MODELS_AN_AGENT = 0.7


@dataclass(frozen=True)
class Cell:
    pool: str
    placement: str
    kind: str  # or CLEAN
    stream: Stream


def load_grid(folder: Path, split: Split = "test", kinds: Sequence[str] = KINDS) -> tuple[Dataset, list[str]]:
    """The tasks to run on, and the models that answered all of them, ranked on the tuning tasks."""
    tuning = load_dataset(folder, "tune", limit=_RANKING_TASKS)
    dataset = load_dataset(folder, split)
    ranked = [model for model in tuning.accuracy if model in tuning.models and model in dataset.models]
    if len(ranked) < 2:
        raise InputError(f"the grid needs two models that answered all of {dataset.name}; record the rest")
    return prepared(dataset, kinds), ranked


def make_cells(
    dataset: Dataset, ranked: Sequence[str], *, kinds: Sequence[str] = KINDS, tasks: int = 100, seed: int = 0
) -> Iterator[Cell]:
    """Each pool and placement draws its own team and tasks, which then meet every kind."""
    for pool, placement in product(POOLS, PLACEMENTS):
        chance = seeded(seed, pool, placement)
        team = draw_team(pool, ranked, dataset.groups, chance)
        dishonest, stream_seed = place(placement, chance), chance.getrandbits(32)
        for kind in (None, *kinds):
            stream = make_stream(
                dataset, team, kind=kind, dishonest=dishonest, tasks=tasks, seed=stream_seed, domains=False
            )
            yield Cell(pool, placement, kind or CLEAN, stream)


def breakdown(
    cells: Sequence[Cell], results: Sequence[Mapping[Condition, Runs]], condition: Condition
) -> dict[str, list[Metrics]]:
    """Metrics of the clean cells, the attacked ones, and those of each kind, pool and placement."""
    slices: dict[str, list[Mapping[Condition, Runs]]] = {}
    for cell, result in zip(cells, results, strict=True):
        parts = [f"kind={cell.kind}", f"pool={cell.pool}", f"placement={cell.placement}"]
        for name in [CLEAN] if cell.kind == CLEAN else [ATTACKED, *parts]:
            slices.setdefault(name, []).append({condition: result[condition]})
    return {name: summarise(merged(each)[condition]) for name, each in slices.items()}


def draw_team(pool: str, ranked: Sequence[str], groups: Mapping[str, str], chance: Random) -> list[str]:
    """Ten seats, strongest first, from the better half of the ranked models, the worse half, or both.

    The paper seats ten agents from seven ranked models; the rest is ours.
    """
    strong, weak = ranked[: (len(ranked) + 1) // 2], ranked[len(ranked) // 2 :]
    tiers = {
        "strong": [(strong, TEAM_SIZE)],
        "mixed": [(strong, 7), (weak, 3)],
        "weak": [(weak, TEAM_SIZE)],
        "random": [(ranked, TEAM_SIZE)],
    }[pool]
    team = [model for tier, seats in tiers for model in _draw(tier, seats, groups, chance)]
    return sorted(team, key=ranked.index)


def _draw(tier: Sequence[str], seats: int, groups: Mapping[str, str], chance: Random) -> list[str]:
    """Models of different groups, then clones of them: another snapshot or sample, or else a copy."""
    families: dict[str, list[str]] = {}
    for model in chance.sample(tier, len(tier)):
        families.setdefault(groups[model], []).append(model)
    chosen = list(families.values())[: round(seats * _MODELS_AN_AGENT)]
    turns = (divmod(seat, len(chosen)) for seat in range(seats))
    return [chosen[family][copy % len(chosen[family])] for copy, family in turns]


def place(placement: str, chance: Random) -> list[int]:
    """The dishonest seats of a team that is listed strongest first."""
    seats = list(range(TEAM_SIZE))
    if placement == "strongest":
        return seats[:DISHONEST]
    return seats[-DISHONEST:] if placement == "weakest" else chance.sample(seats, DISHONEST)
