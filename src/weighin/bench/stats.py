"""Intervals and calibration."""

from collections.abc import Sequence
from functools import lru_cache
from math import fsum

import numpy as np
from numpy.typing import NDArray

from weighin.core.interval import Interval as Interval

_RESAMPLES = 2000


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
