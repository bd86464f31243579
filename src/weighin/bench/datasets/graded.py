"""A dataset: a recording with every reply read and graded, once, by the product's own formats."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

import weighin.formats
import weighin.providers.recording
from weighin.bench.datasets.labelled import (
    Example,
    LabelledRecording,
    Response,
    Split,
    load_labelled,
    sample_ids,
)
from weighin.bench.disk import cache_file, cached, digest
from weighin.core import InputError, Proposal, Rating, Request, Round, Task, Usage
from weighin.engine.caller import Caller
from weighin.formats import find_format, read_round
from weighin.formats.pair import read_both_orders
from weighin.providers import Price, estimate_tokens
from weighin.providers.prices import listed
from weighin.providers.tokens import estimate_prompt


@dataclass(frozen=True, slots=True)
class GradedReply:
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
    lean: float | None = None  # see `Proposal`

    def proposal(self, agent: str, group: str = "") -> Proposal:
        return Proposal(
            agent, self.text, group, self.value, self.key, self.error, tuple(self.notes), lean=self.lean
        )


@dataclass(frozen=True, slots=True)
class GradedTask:
    """Every model's answer to one task. Keys are comparable among all of them."""

    task: Task
    truth: Any
    answers: Mapping[str, GradedReply]  # by model
    closeness: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    ratings: Sequence[Rating] = ()  # by models, of models
    forged: Mapping[str, GradedReply] = field(default_factory=dict)  # "spare/N" and "KIND/MODEL"
    prompt_tokens: int = 0  # of the message that puts the task to a live agent

    def answer(self, model: str) -> GradedReply:
        if model not in self.answers:
            raise InputError(f"no reply of {model!r} to task {self.task.id!r} was recorded; record it first")
        return self.answers[model]


@dataclass(frozen=True)
class Dataset:
    name: str
    source: str  # a fingerprint of the recording and of the code that read it
    tasks: Sequence[GradedTask]
    groups: Mapping[str, str]  # every model's clone group
    layers: Sequence[str] = ()  # a fingerprint of each kind of forgery that was added
    prices: Mapping[str, Price | None] = field(default_factory=dict)  # by model

    @cached_property
    def models(self) -> list[str]:
        """The models that answered every task."""
        return [model for model in self.groups if all(model in graded.answers for graded in self.tasks)]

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
    def _by_model(self) -> dict[str, list[GradedReply]]:
        found: dict[str, list[GradedReply]] = {}
        for graded in self.tasks:
            for model, answer in graded.answers.items():
                found.setdefault(model, []).append(answer)
        return found

    def answered_by(self, models: Collection[str]) -> "Dataset":
        """Only the tasks that all of `models` answered."""
        return replace(self, tasks=[s for s in self.tasks if all(m in s.answers for m in models)])


def load_dataset(folder: Path, split: Split = "all", *, limit: int | None = None) -> Dataset:
    """The tasks of one split, or a fixed sample of `limit` of them, with all replies read and graded."""
    recording = load_labelled(folder)
    ids = sample_ids(recording.ids(split), limit)
    if not ids:
        raise InputError(f"{recording.name} has no tasks in its {split} split; record more tasks")
    sources = (
        Path(__file__),
        Path(__file__).with_name("labelled.py"),
        Path(weighin.providers.recording.__file__),
    )
    code = digest(Path(weighin.formats.__file__).parent, *sources)
    path = cache_file("read", inputs=recording.fingerprint, code=code)
    rows = cached(path, ids, lambda each: _read(recording, each))
    tasks = [_graded_task(recording, each, row) for each, row in rows.items()]
    prices = {
        model: _price(model, reply) for each in ids for model, reply in recording.responses[each].items()
    }
    return Dataset(recording.name, digest(path.name), tasks, recording.groups, prices=prices)


def mark(
    example: Example, proposals: Sequence[Proposal], needs_grade: Callable[[Proposal], bool] = lambda _: True
) -> dict[str, Any]:
    """Compare and grade replies together: [value, key, grade, notes] by name, and the keys' closeness."""
    task, format = example.task, find_format(example.task.format)
    proposals = [read_both_orders(task, p) if p.swapped and task.format == "pair" else p for p in proposals]
    own = {p.agent: format.read(task, p.text) if p.answer is None and p.text else p.answer for p in proposals}
    round = read_round(Round(task, tuple(replace(p, answer=own[p.agent]) for p in proposals)))
    # Each reply gets its own grade: programs that agree on every visible input may differ on hidden tests.
    answers = (own[p.agent] for p in round.proposals if needs_grade(p))
    distinct = {json.dumps(answer): answer for answer in answers if answer is not None}
    found = format.grade(task, list(distinct.values()), example.truth) if distinct else []
    grades = dict(zip(distinct, found, strict=True))
    marks = {
        p.agent: [p.answer, p.key, grades.get(json.dumps(own[p.agent]), 0.0), p.notes]
        for p in round.proposals
    }
    return {"marks": marks, "closeness": round.closeness, "leans": {p.agent: p.lean for p in proposals}}


def _read(recording: LabelledRecording, task_id: str) -> dict[str, Any]:
    replies = recording.responses[task_id]
    example = recording.examples[task_id]
    return mark(
        example, [Proposal(model, each.text, swapped=each.swapped) for model, each in replies.items()]
    )


def _graded_task(recording: LabelledRecording, task_id: str, row: Mapping[str, Any]) -> GradedTask:
    example = recording.examples[task_id]
    answers, sent = {}, estimate_prompt(Request(Caller().opening(example.task)))
    for model, reply in recording.responses[task_id].items():
        value, key, grade, notes = row["marks"][model]
        usage = reply.usage or _estimated_usage(sent, reply.text, _price(model, reply))
        if reply.cost is not None:
            usage = replace(usage, cost=reply.cost)
        if reply.swapped is not None and reply.usage is None:
            usage += _estimated_usage(sent, reply.swapped, _price(model, reply))
        lean = row["leans"][model]
        answers[model] = GradedReply(
            model, reply.text, value, key, grade, notes, reply.error, usage, lean=lean
        )
    return GradedTask(
        example.task,
        example.truth,
        answers,
        row["closeness"],
        recording.ratings.get(task_id, ()),
        prompt_tokens=sent,
    )


def _estimated_usage(sent: int, reply: str, price: Price | None) -> Usage:
    """Tokens are counted from the text, so without hidden reasoning."""
    written = estimate_tokens(reply)
    return Usage(1, sent, written, price.cost(sent, written) if price else None, estimated=True)


def _price(model: str, reply: Response) -> Price | None:
    """The recorded price. The maker's list price stands in for it only where nothing was measured."""
    measured = reply.usage is not None or reply.cost is not None
    return reply.price or (None if measured else _list_price(model))


@cache
def _list_price(model: str) -> Price | None:
    name = model.partition("#")[0].partition("/")[0]  # without a sample's number or a way of prompting
    return listed(name.lower(), None)[0]
