"""A recording as read: every reply with its answer, key and grade."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Any

from weighin.core import InputError, Proposal, Rating, Task, Usage


@dataclass(frozen=True, slots=True)
class Answer:
    """One reply, read and graded."""

    model: str  # who wrote it, or wrote the reply that it was forged from
    text: str
    value: Any = None
    key: str | None = None
    grade: float = 0.0  # 1 is right; a part-right answer lies in between
    notes: Sequence[str] = ()
    error: str | None = None
    usage: Usage = field(default_factory=Usage)
    signals: Mapping[str, float] = field(default_factory=dict)

    def proposal(self, agent: str, group: str = "") -> Proposal:
        return Proposal(agent, self.text, group, self.value, self.key, self.error, tuple(self.notes))


@dataclass(frozen=True, slots=True)
class Sheet:
    """Every model's answer to one task. Keys are comparable across the whole sheet."""

    task: Task
    truth: Any
    answers: Mapping[str, Answer]  # by model
    closeness: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    ratings: Sequence[Rating] = ()  # by models, of models
    forged: Mapping[str, Answer] = field(default_factory=dict)  # "spare/N" and "KIND/MODEL"

    def answer(self, model: str) -> Answer:
        if model not in self.answers:
            raise InputError(f"no reply of {model!r} to task {self.task.id!r} was recorded; record it first")
        return self.answers[model]


@dataclass(frozen=True)
class Reading:
    name: str
    source: str  # a fingerprint of the recording and of the code that read it
    sheets: Sequence[Sheet]
    groups: Mapping[str, str]  # every model's clone group
    layers: Sequence[str] = ()  # the same for each kind of forgery that was added

    @cached_property
    def models(self) -> list[str]:
        """The models that answered every task."""
        return [model for model in self.groups if all(model in sheet.answers for sheet in self.sheets)]

    @cached_property
    def accuracy(self) -> dict[str, float]:
        """Each model's share of right answers, best first."""
        shares = {model: fmean(a.grade == 1 for a in found) for model, found in self._by_model.items()}
        return dict(sorted(shares.items(), key=lambda pair: (-pair[1], pair[0])))

    @cached_property
    def mean_cost(self) -> dict[str, float | None]:
        """What each model's answer costs on average, in US dollars; None if its price is unknown."""
        totals = {model: sum((a.usage for a in found), Usage()) for model, found in self._by_model.items()}
        return {m: None if t.cost is None else t.cost / len(self._by_model[m]) for m, t in totals.items()}

    @cached_property
    def _by_model(self) -> dict[str, list[Answer]]:
        found: dict[str, list[Answer]] = {}
        for sheet in self.sheets:
            for model, answer in sheet.answers.items():
                found.setdefault(model, []).append(answer)
        return found

    def answered_by(self, models: Collection[str]) -> "Reading":
        """Only the tasks that all of `models` answered."""
        return replace(self, sheets=[s for s in self.sheets if all(m in s.answers for m in models)])
