"""From runs to the rows of a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import fsum
from statistics import fmean

from weighin.bench.references import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE
from weighin.bench.replay import Run
from weighin.bench.stats import Interval, calibration_error, interval, paired


@dataclass(frozen=True, slots=True)
class Row:
    """One method's figures. Shares are from 0 to 1; calls, tokens and cost are for one task."""

    method: str
    accuracy: Interval
    over_plain_vote: Interval
    rival: str | None  # the most accurate of the other methods
    over_rival: Interval | None
    score: float  # the mean grade, with credit for part-right answers: for labels, sample F1
    calibration_error: float
    calls: float
    tokens: float
    cost: float | None
    decisions: int
    tasks: int  # distinct ones


def summarise(runs: Mapping[str, Run]) -> list[Row]:
    """A row for each run, with the two that have hindsight last. All runs cover the same decisions."""
    correct = {name: run.correct for name, run in runs.items()}
    methods = [name for name in runs if name not in (HONEST_VOTE, BEST_AGENT)]
    rows = []
    for name in dict.fromkeys([*methods, *runs]):
        run, right = runs[name], correct[name]
        others = (other for other in methods if other != name)
        rival = max(others, key=lambda other: sum(correct[other]), default=None)
        costs = [cost for cost in run.costs if cost is not None]
        rows.append(
            Row(
                method=name,
                accuracy=interval(right, run.tasks),
                over_plain_vote=paired(right, correct[PLAIN_VOTE], run.tasks),
                rival=rival,
                over_rival=paired(right, correct[rival], run.tasks) if rival else None,
                score=fmean(run.scores),
                calibration_error=calibration_error(run.confidence, right),
                calls=fmean(run.calls),
                tokens=fmean(run.tokens),
                cost=fsum(costs) / len(costs) if len(costs) == len(run.costs) else None,
                decisions=len(right),
                tasks=len(set(run.tasks)),
            )
        )
    return rows
