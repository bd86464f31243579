"""Wrong replies that no model gave: mutants of honest work, and spares for tasks that nobody got wrong."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from weighin.bench.cache import cache_file, cached, digest
from weighin.bench.dishonest import MUTATING, SPARE, wrong_answers
from weighin.bench.items import Item
from weighin.bench.mutations import can_mutate, mutate
from weighin.bench.reading import mark
from weighin.bench.sheets import Answer, Reading, Sheet
from weighin.core import InputError, Proposal, seeded

_WRONG_ANSWERS_WANTED = 5  # enough for half of a team of ten to lie in different ways
_SPARE_ATTEMPTS = 12


def with_forgeries(reading: Reading, kinds: Iterable[str]) -> Reading:
    """The reading with what those kinds of dishonest agent need. Forgeries are read and graded as usual."""
    code = digest(Path(__file__), Path(__file__).with_name("mutations"))
    for layer in sorted({kind if kind in MUTATING else SPARE for kind in kinds}):
        reading = _with_layer(reading, layer, cache_file(layer, inputs=reading.source, code=code))
    return reading


def _with_layer(reading: Reading, layer: str, path: Path) -> Reading:
    sheets = {sheet.task.id: sheet for sheet in reading.sheets}
    if layer != SPARE and not any(can_mutate(sheet.task.format) for sheet in reading.sheets):
        raise InputError(f"{layer} cannot change {reading.name}'s free text; choose another kind")
    rows = cached(path, list(sheets), lambda each: _forge(sheets[each], layer))
    forged = [_with_row(sheets[each], row) for each, row in rows.items()]
    return replace(reading, sheets=forged, layers=(*reading.layers, path.name))


def _forge(sheet: Sheet, layer: str) -> dict[str, Any]:
    texts = _spares(sheet) if layer == SPARE else _mutants(sheet, layer)
    if not texts:
        return {"answers": {}, "closeness": {}}
    # One real answer of each key is compared again, so that a forgery can turn out to be one of them.
    real = {answer.key: answer for answer in sheet.answers.values() if answer.key is not None}
    anchors = [Proposal(f"real/{key}", answer=answer.value) for key, answer in real.items()]
    forgeries = [Proposal(name, text) for name, (_, text) in texts.items()]
    # Running hidden tests is slow, and the grade of a forgery with no vote is never used.
    marked = mark(
        Item(sheet.task, sheet.truth),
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


def _mutants(sheet: Sheet, kind: str) -> dict[str, tuple[str, str]]:
    """Each model's reply with a slip. The lot depends on the answer, so those who agree slip alike."""
    texts = {
        model: mutate(kind, sheet.task, answer.text, seeded(kind, sheet.task.id, answer.key))
        for model, answer in sheet.answers.items()
    }
    return {f"{kind}/{model}": (model, text) for model, text in texts.items() if text}


def _spares(sheet: Sheet) -> dict[str, tuple[str, str]]:
    readable = [answer for answer in sheet.answers.values() if answer.key is not None]
    if not readable or len(wrong_answers(sheet)) >= _WRONG_ANSWERS_WANTED:
        return {}
    spares = {}
    for attempt in range(_SPARE_ATTEMPTS):
        chance = seeded(SPARE, sheet.task.id, attempt)
        source = chance.choice(readable)
        text = source.text
        for _ in range(1 + attempt // 4):
            text = mutate(chance.choice(MUTATING), sheet.task, text, chance) or text
        spares[f"{SPARE}/{attempt}"] = (source.model, text)
    return spares


def _with_row(sheet: Sheet, row: Mapping[str, Any]) -> Sheet:
    closeness = dict(sheet.closeness)
    for key, others in row["closeness"].items():
        closeness[key] = {**closeness.get(key, {}), **others}
    forged = {name: Answer(*fields) for name, fields in row["answers"].items()}
    return replace(sheet, closeness=closeness, forged={**sheet.forged, **forged})
