"""Krippendorff's alpha: 1 where raters always agree, and 0 where they agree as often as chance has it."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from math import fsum
from typing import Any


class Coincidences:
    """Floats are compared as intervals, and anything else as names. A rater may miss any row."""

    def __init__(self) -> None:
        self._totals: Counter[Hashable] = Counter()
        self._observed = 0.0

    @property
    def values(self) -> int:
        return self._totals.total()

    def add(self, row: Sequence[Hashable]) -> None:
        if len(row) > 1:
            self._totals.update(row)
            self._observed += _disagreement(Counter(row)) / (len(row) - 1)

    def alpha(self) -> float | None:
        """None if no row has two values, or all values are the same."""
        if len(self._totals) < 2:
            return None
        return 1 - self._observed * (self.values - 1) / _disagreement(self._totals)


def _disagreement(counts: Mapping[Any, int]) -> float:
    """The sum of the distances of all ordered pairs."""
    total = sum(counts.values())
    if not all(isinstance(value, float) for value in counts):
        return total**2 - sum(count**2 for count in counts.values())
    mean = fsum(value * count for value, count in counts.items()) / total
    return 2 * total * fsum(count * (value - mean) ** 2 for value, count in counts.items())
