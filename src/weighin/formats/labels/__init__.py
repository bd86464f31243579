"""Any number of labels from a set. The answer is a sorted list, voted label by label."""

import re
from collections.abc import Sequence
from math import fsum, isclose
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, closeness_of, overlap
from weighin.formats.doubt import CarefulFormat, Reading
from weighin.formats.labels.reading import NOTHING, read_labels
from weighin.formats.options import fold, meanings
from weighin.formats.values import canonical_json, load_json


class LabelsFormat(CarefulFormat):
    def check(self, task: Task) -> None:
        if not task.choices:
            raise InputError("format 'labels' needs the label set; list it in `choices`")

    def question(self, task: Task) -> str:
        return f"{task.prompt}\n\nLabels: {', '.join(task.choices)}{meanings(task)}"

    def instruction(self, task: Task) -> str:
        return 'Reply with only the labels that apply, separated by commas, or "none".'

    def find(self, task: Task, text: str) -> Reading:
        if len(task.choices) > 2:  # small models copy the list of labels back
            text = text.replace(self.question(task), "").replace(self.instruction(task), "")
        return read_labels(task, text)

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        keys = [canonical_json(sorted(set(answer))) for answer in answers]
        return Comparison(keys, closeness_of(dict(zip(keys, map(set, answers), strict=True)), overlap))

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        right = _true_labels(task, truth)
        return [overlap(set(answer), right) for answer in answers]

    def combine(self, task: Task, ballots: Sequence[tuple[Any, float]]) -> list[str] | None:
        """The labels with more than half the weight; failing that, the best-backed one."""
        ballots = [(answer, weight) for answer, weight in ballots if isinstance(answer, list)]
        half = fsum(weight for _, weight in ballots) / 2
        named = {label for answer, _ in ballots for label in answer}
        backing = {label: fsum(weight for answer, weight in ballots if label in answer) for label in named}
        carried = sorted(label for label, weight in backing.items() if _exceeds(weight, half))
        if carried or not backing:
            return carried or None
        top = max(backing.values())
        if _exceeds(fsum(weight for answer, weight in ballots if not answer), top):
            return []
        best = [label for label, weight in backing.items() if not _exceeds(top, weight)]
        return best if len(best) == 1 else None


def _exceeds(weight: float, other: float) -> bool:
    return weight > other and not isclose(weight, other)


def _true_labels(task: Task, truth: Any) -> set[str]:
    known = {fold(label): label for label in task.choices}
    if isinstance(truth, str) and fold(truth) not in known:
        listed = [] if NOTHING.fullmatch(truth) else load_json(truth)
        truth = listed if isinstance(listed, list) else [name for name in re.split("[,;|]", truth) if name]
    names = [str(name) for name in truth] if isinstance(truth, list | tuple | set) else [str(truth)]
    for name in names:
        if fold(name) not in known:
            raise InputError(f"truth {name[:60]!r} is not a label; use any of: {', '.join(task.choices)}")
    return {name if name in task.choices else known[fold(name)] for name in names}
