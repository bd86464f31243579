"""Scores as levels: 0 at the bottom of their scale, and 1 at its top."""

from collections.abc import Sequence
from math import floor, fsum, isclose, log10

TOLERANCE = 1 / 8  # half a point on a scale of 1 to 5; a score that is this near the truth is right
_FAR, _TOO_FAR = 0.48, 0.58  # from the median: where a level begins to count less, and where it stops


def level_of(score: float, scale: Sequence[float]) -> float:
    return (score - scale[0]) / (scale[1] - scale[0])


def score_at(level: float, scale: Sequence[float]) -> float:
    """To about a thousandth of the scale."""
    width = scale[1] - scale[0]
    return plain_number(
        min(max(round(scale[0] + level * width, 3 - floor(log10(width))), scale[0]), scale[1])
    )


def plain_number(number: float) -> float:
    return int(number) if float(number).is_integer() else number


def nearness(level: float, other: float) -> float:
    """1 within the tolerance, falling to 0 at half of the scale."""
    gap = round(abs(level - other), 9)
    return min(1.0, max(0.0, (0.5 - gap) / (0.5 - TOLERANCE)))


def robust_mean(levels: Sequence[float], weights: Sequence[float]) -> float:
    """The weighted mean, without a minority that lies over half of the scale from the weighted median.

    >>> robust_mean([0.8, 0.8, 0.8, 0.2, 0.2], [1] * 5), robust_mean([0.25, 0.75], [1, 1])
    (0.8, 0.5)
    """
    ranked, half, below = sorted(zip(levels, weights, strict=True)), fsum(weights) / 2, 0.0
    for place, (median, weight) in enumerate(ranked):
        below += weight
        if isclose(below, half):  # two even camps have no minority
            median = (median + ranked[place + 1][0]) / 2
        if below > half or isclose(below, half):
            break
    kept = [(x, w * min(1, max(0, (_TOO_FAR - abs(x - median)) / (_TOO_FAR - _FAR)))) for x, w in ranked]
    if not any(weight for _, weight in kept):
        return median
    return round(fsum(x * w for x, w in kept) / fsum(w for _, w in kept), 12)
