"""From runs to figures: intervals, calibration, and each method's metrics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import fsum
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from weighin.bench.replay import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE, Run
from weighin.core.interval import Interval

_RESAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Metrics:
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


def summarise(runs: Mapping[str, Run]) -> list[Metrics]:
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
            Metrics(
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


def interval(values: Sequence[float], clusters: Sequence[str]) -> Interval:
    """A percentile bootstrap over whole clusters.

    Streams reuse tasks, and a task is as hard in one as in another: resampling single decisions would
    count it many times, and give an interval that is too narrow.
    """
    numbers = {cluster: number for number, cluster in enumerate(sorted(set(clusters)))}
    index = np.array([numbers[cluster] for cluster in clusters])
    totals, sizes = np.bincount(index, weights=np.asarray(values, dtype=float)), np.bincount(index)
    drawn = _times_drawn(len(numbers)) @ np.array([totals, sizes], dtype=np.float32).T
    low, high = np.percentile(drawn[:, 0] / drawn[:, 1], [2.5, 97.5]).tolist()
    return Interval(float(totals.sum() / sizes.sum()), round(low, 6), round(high, 6))


@lru_cache(maxsize=2)
def _times_drawn(clusters: int) -> NDArray[np.float32]:
    """How often each cluster is in each resample."""
    chance = np.random.default_rng(0)
    counts = np.empty((_RESAMPLES, clusters), dtype=np.float32)
    for row in counts:
        row[:] = np.bincount(chance.integers(clusters, size=clusters), minlength=clusters)
    return counts


def paired(values: Sequence[float], baseline: Sequence[float], clusters: Sequence[str]) -> Interval:
    """The mean of `values` less `baseline`, decision by decision."""
    return interval([one - other for one, other in zip(values, baseline, strict=True)], clusters)


def calibration_error(confidence: Sequence[float], correct: Sequence[float], bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    gaps = [0.0] * bins
    for sure, right in zip(confidence, correct, strict=True):
        gaps[min(int(sure * bins), bins - 1)] += sure - right
    return fsum(map(abs, gaps)) / len(confidence)


def percent(share: Interval, sign: str = "") -> str:
    mean, low, high = (f"{100 * each:{sign}.1f}" for each in (share.mean, share.low, share.high))
    return f"{mean} [{low}, {high}]"
