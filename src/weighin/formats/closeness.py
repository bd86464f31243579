"""Partial agreement between answers that are not the same."""

from collections.abc import Callable, Mapping, Set
from itertools import combinations
from typing import TypeVar

_Answer = TypeVar("_Answer")


def closeness_of(
    answers: Mapping[str, _Answer], measure: Callable[[_Answer, _Answer], float]
) -> dict[str, dict[str, float]]:
    """`measure` for each pair of answers, by key and both ways. Unrelated pairs are left out."""
    table: dict[str, dict[str, float]] = {}
    for key, other in combinations(sorted(answers), 2):
        if (value := round(measure(answers[key], answers[other]), 4)) > 0:
            table.setdefault(key, {})[other] = table.setdefault(other, {})[key] = value
    return table


def overlap(one: Set[object], other: Set[object]) -> float:
    """The share of all their members that two sets have in common (Jaccard's index)."""
    return len(one & other) / len(one | other) if one or other else 1.0
