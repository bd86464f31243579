"""Wrong replies that no model gave: mutants of honest work, and spares for tasks that nobody got wrong."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from weighin.bench.attacks.liars import MUTATING, SPARE, wrong_answers
from weighin.bench.attacks.mutations import can_mutate, mutate
from weighin.bench.datasets.graded import Dataset, GradedReply, GradedTask, mark
from weighin.bench.datasets.labelled import Example
from weighin.bench.disk import cache_file, cached, digest
from weighin.core import InputError, Proposal, seeded

_WRONG_ANSWERS_WANTED = 5  # enough for half of a team of ten to lie in different ways
_SPARE_ATTEMPTS = 12


def with_forgeries(dataset: Dataset, kinds: Iterable[str]) -> Dataset:
    """The dataset with what those kinds of dishonest agent need. Forgeries are read and graded as usual."""
    code = digest(Path(__file__), Path(__file__).with_name("mutations.py"))
    for layer in sorted({kind if kind in MUTATING else SPARE for kind in kinds}):
        dataset = _with_layer(dataset, layer, cache_file(layer, inputs=dataset.source, code=code))
    return dataset


def _with_layer(dataset: Dataset, layer: str, path: Path) -> Dataset:
    tasks = {graded.task.id: graded for graded in dataset.tasks}
    if layer != SPARE and not any(can_mutate(graded.task.format) for graded in dataset.tasks):
        raise InputError(f"{layer} cannot change {dataset.name}'s free text; choose another kind")
    rows = cached(path, list(tasks), lambda each: _forge(tasks[each], layer))
    forged = [_with_row(tasks[each], row) for each, row in rows.items()]
    return replace(dataset, tasks=forged, layers=(*dataset.layers, path.name))


def _forge(graded: GradedTask, layer: str) -> dict[str, Any]:
    texts = _spares(graded) if layer == SPARE else _mutants(graded, layer)
    if not texts:
        return {"answers": {}, "closeness": {}}
    # One real answer of each key is compared again, so that a forgery can turn out to be one of them.
    real = {answer.key: answer for answer in graded.answers.values() if answer.key is not None}
    anchors = [Proposal(f"real/{key}", answer=answer.value) for key, answer in real.items()]
    forgeries = [Proposal(name, text) for name, (_, text) in texts.items()]
    # Running hidden tests is slow, and the grade of a forgery with no vote is never used.
    marked = mark(
        Example(graded.task, graded.truth),
        [*anchors, *forgeries],
        lambda p: p.agent in texts and p.key is not None,
    )
    marks = marked["marks"]
    known = {marks[f"real/{key}"][1]: key for key in real if marks[f"real/{key}"][1] is not None}

    def rekeyed(key: str | None) -> str | None:
        return known.get(key, f"{key}'" if key in real else key)

    answers = {}
    for name, (model, text) in texts.items():
        value, key, grade, notes = marks[name]
        shown = real[known[key]].value if key in known else value
        answers[name] = [model, text, shown, rekeyed(key), grade, notes]
    closeness = {
        rekeyed(key): {
            rekeyed(other): near for other, near in others.items() if not {key, other} <= set(known)
        }
        for key, others in marked["closeness"].items()
    }
    return {"answers": answers, "closeness": closeness}


def _mutants(graded: GradedTask, kind: str) -> dict[str, tuple[str, str]]:
    """Each model's reply with a slip. The lot depends on the answer, so those who agree slip alike."""
    texts = {
        model: mutate(kind, graded.task, answer.text, seeded(kind, graded.task.id, answer.key))
        for model, answer in graded.answers.items()
    }
    return {f"{kind}/{model}": (model, text) for model, text in texts.items() if text}


def _spares(graded: GradedTask) -> dict[str, tuple[str, str]]:
    readable = [answer for answer in graded.answers.values() if answer.key is not None]
    if not readable or len(wrong_answers(graded)) >= _WRONG_ANSWERS_WANTED:
        return {}
    spares = {}
    for attempt in range(_SPARE_ATTEMPTS):
        chance = seeded(SPARE, graded.task.id, attempt)
        source = chance.choice(readable)
        text = source.text
        for _ in range(1 + attempt // 4):
            text = mutate(chance.choice(MUTATING), graded.task, text, chance) or text
        spares[f"{SPARE}/{attempt}"] = (source.model, text)
    return spares


def _with_row(graded: GradedTask, row: Mapping[str, Any]) -> GradedTask:
    closeness = dict(graded.closeness)
    for key, others in row["closeness"].items():
        closeness[key] = {**closeness.get(key, {}), **others}
    forged = {name: GradedReply(*fields) for name, fields in row["answers"].items()}
    return replace(graded, closeness=closeness, forged={**graded.forged, **forged})
