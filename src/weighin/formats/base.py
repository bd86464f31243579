"""What every kind of answer must be able to do, and partial agreement between answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, TypeVar

from weighin.core import InputError, Task

_Answer = TypeVar("_Answer")


class TooSlow(InputError):
    """Checking or comparing answers took longer than one piece of work may. See `schema.deadline`."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """Answers sorted into classes. Neither keys nor closeness depend on the order of the answers."""

    keys: Sequence[str | None]  # one for each answer; None takes its vote away (code that cannot run)
    closeness: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # see `Round.closeness`
    reasons: Mapping[int, str] = field(default_factory=dict)  # why an answer has no vote, by its position
    essays: Collection[int] = ()  # the positions of those that are long free text


class Format(ABC):
    """One kind of answer: how to ask for it, read it, and tell when two are the same.

    Methods are synchronous, thread-safe and bounded in time, whatever a model wrote.
    """

    blocking = False  # True if `compare` or `grade` may wait on a process or a model

    def check(self, task: Task) -> None:  # noqa: B027 (most formats need nothing)
        """Raise `InputError` if the task cannot be decided in this format. Runs before any call is paid."""

    def question(self, task: Task) -> str:
        """The question with its options, as a rater or verifier sees it."""
        return task.prompt

    @abstractmethod
    def instruction(self, task: Task) -> str:
        """What to add to the question so that the reply can be read."""

    @abstractmethod
    def read(self, task: Task, text: str) -> Any:
        """The final answer in a raw reply, as a JSON value; None if it states none."""

    @abstractmethod
    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        """Group answers that `read` returned."""

    @abstractmethod
    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        """How right each answer is, from 0 to 1. Raise `InputError` for a truth that cannot be read."""

    def combine(self, task: Task, ballots: Sequence[tuple[Any, float]]) -> Any:
        """An answer voted part by part from (answer, weight) pairs; None to take the winner whole."""
        return None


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
