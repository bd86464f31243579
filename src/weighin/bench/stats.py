"""Intervals and calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum

import numpy as np

_RESAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Interval:
    """A mean and its 95% confidence interval."""

    mean: float
    low: float
    high: float


def interval(values: Sequence[float], clusters: Sequence[str]) -> Interval:
    """A percentile bootstrap over whole clusters.

    Streams reuse tasks, and a task is as hard in one as in another: resampling single decisions would
    count it many times, and give an interval that is too narrow.
    """
    _, index = np.unique(np.asarray(clusters), return_inverse=True)
    totals, sizes = np.bincount(index, weights=np.asarray(values, dtype=float)), np.bincount(index)
    chance = np.random.default_rng(0)
    draws = (chance.integers(len(sizes), size=len(sizes)) for _ in range(_RESAMPLES))
    low, high = np.percentile([totals[draw].sum() / sizes[draw].sum() for draw in draws], [2.5, 97.5])
    return Interval(float(totals.sum() / sizes.sum()), float(low), float(high))


def paired(values: Sequence[float], baseline: Sequence[float], clusters: Sequence[str]) -> Interval:
    """The mean of `values` less `baseline`, decision by decision."""
    return interval([one - other for one, other in zip(values, baseline, strict=True)], clusters)


def calibration_error(confidence: Sequence[float], correct: Sequence[float], bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    gaps = [0.0] * bins
    for sure, right in zip(confidence, correct, strict=True):
        gaps[min(int(sure * bins), bins - 1)] += sure - right
    return fsum(map(abs, gaps)) / len(confidence)
