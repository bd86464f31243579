"""Accuracy against cost at list prices, for several values of `care`, beside each model alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from weighin.bench.references import BEST_AGENT, HONEST_VOTE
from weighin.bench.replay import Run
from weighin.bench.sheets import Reading
from weighin.bench.summary import Row, summarise
from weighin.bench.targets.arena import Arena, Setting, merged
from weighin.bench.targets.goals import Goal, at_most, lead_over
from weighin.bench.targets.scores import TENTH
from weighin.bench.trials import priced_models, priced_stream
from weighin.methods import find_method
from weighin.methods.selection.waves import Waves

CARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_SETTING = Setting(attacked=False, truth=TENTH, live=True)
_SMALLEST_TEAM = 3


@dataclass(frozen=True, slots=True)
class Single:
    model: str
    accuracy: float
    cost: float  # US dollars a task


@dataclass(frozen=True)
class Frontier:
    dataset: str
    rows: Sequence[Row]  # `auto` at each care, then the references
    singles: Sequence[Single]  # on all of the recording's tasks, best first
    goals: Sequence[Goal]


def care_label(care: float) -> str:
    return f"auto, care {care:g}"


def frontier(arena: Arena, reading: Reading) -> Frontier | None:
    """None if too few of the recording's models have a list price."""
    models = priced_models(reading)
    if len(models) < _SMALLEST_TEAM:
        return None
    auto = find_method("auto")
    methods = {care_label(care): replace(auto, selector=Waves(care)) for care in CARES}
    streams = [priced_stream(reading, number, arena.seed) for number in range(2 * arena.streams)]
    runs = merged(arena.play(streams, methods, [_SETTING]))[_SETTING]
    del runs[HONEST_VOTE]
    singles = [Single(m, reading.accuracy[m], reading.mean_cost[m] or 0.0) for m in models]
    singles.sort(key=lambda single: -single.accuracy)
    return Frontier(reading.name, summarise(runs), singles, _goals(reading.name, runs))


def _goals(dataset: str, runs: Mapping[str, Run]) -> list[Goal]:
    name, setting = care_label(Waves().care), f"live, list prices, {dataset}"
    ours, best = (fmean(cost or 0.0 for cost in runs[each].costs) for each in (name, BEST_AGENT))
    return [
        lead_over(setting, runs, name, BEST_AGENT, 0),
        at_most(setting, f"share of {BEST_AGENT}'s cost", ours / best, 0.5),
    ]
