"""A JSON value under a schema. Objects are voted field by field."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import fsum, isclose
from typing import Any

from weighin.core import InputError, Task, seeded
from weighin.formats.base import Comparison, Format, TooSlow, closeness_of
from weighin.formats.reply import fenced_blocks, first_line, spoken, statements
from weighin.formats.schema import check_deadline, check_schema, deadline, is_valid
from weighin.formats.values import as_json, canonical_json, load_json, load_literal

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.S)
_OPENING = re.compile(r"[\[{]")
_MOST = 20
_ABSENT = object()

_Ballots = Sequence[tuple[Any, float]]


class JsonFormat(Format):
    def check(self, task: Task) -> None:
        if task.schema is not None:
            check_schema(task.schema)

    def instruction(self, task: Task) -> str:
        if not task.schema:
            return "Reply with only JSON."
        schema = json.dumps(dict(task.schema), separators=(",", ":"), ensure_ascii=False)
        fields = task.schema.get("properties")
        # Small models copy the schema back unless the last thing they read is what to write.
        wanted = f"a JSON object that fills in {', '.join(fields)}" if fields else "JSON"
        return f"Schema: {schema}\nDo not repeat the schema. Reply with only {wanted}, valid under it."

    @deadline()
    def read(self, task: Task, text: str) -> Any:
        tried = set()
        for source in _sources(spoken(text).strip()):
            check_deadline()
            if source in tried:
                continue
            tried.add(source)
            value = _loaded(source)
            if value is not None and value != task.schema and is_valid(task.schema, value):
                return value
        return None

    @deadline()
    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        keys, outlines = _outlines(answers)
        return Comparison(keys, closeness_of(outlines, _agreement))

    @deadline()
    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        if isinstance(truth, str) and not (task.schema and is_valid(task.schema, truth)):
            truth = _loaded(truth)
        try:
            right = as_json(truth)
        except ValueError:
            right = None
        if right is None:
            raise InputError('the truth is not JSON; give a value such as {"name": "Ada"}')
        (right_key, *keys), outlines = _outlines([right, *answers])
        return [_agreement(outlines[key], outlines[right_key]) for key in keys]

    def combine(self, task: Task, ballots: _Ballots) -> Any:
        if not ballots or not all(isinstance(answer, dict) for answer, _ in ballots):
            return None
        with suppress(TooSlow), deadline():
            voted = _voted(_ranked(task, ballots))
            return voted if is_valid(task.schema, voted) else None
        return None


def _sources(text: str) -> Iterator[str]:
    """The stretches of a reply that may be its value, the most final first."""
    yield text
    yield from reversed(fenced_blocks(text)[-_MOST:])
    # Objects, then arrays by length, so that a citation such as [1] does not beat the value before it.
    spans = _bracketed(text)[::-1]
    yield from sorted(spans, key=lambda span: 0 if span[0] == "{" else 1 / len(span))[:_MOST]
    yield from map(first_line, statements(text))


def _bracketed(text: str) -> list[str]:
    """The outermost bracketed spans. The parts of a value that was cut off are not among them."""
    spans = []
    position = 0
    while opening := _OPENING.search(text, position):
        depth = 0
        for token in _TOKEN.finditer(text, opening.start()):
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            if depth == 0:
                position = token.end()
                spans.append(text[opening.start() : position])
                break
        else:
            break
    return spans


def _loaded(source: str) -> Any:
    value = load_json(source)
    if value is None and source.startswith(("{", "[")):
        with suppress(ValueError):  # single quotes, trailing commas, True and None
            return as_json(load_literal(source))
    return value


def _outlines(values: Sequence[Any]) -> tuple[list[str], dict[str, Any]]:
    """Each value's key, and for each key the value with its fields as text, which is quick to compare."""

    def outline(value: Any) -> Any:
        if isinstance(value, dict) and value:
            return {name: outline(field) for name, field in value.items()}
        return canonical_json(value)

    keys, outlines = [], {}
    for value in values:
        check_deadline()
        keys.append(key := canonical_json(value))
        if key not in outlines:
            outlines[key] = outline(value) if isinstance(value, dict) else key
    return keys, outlines


def _agreement(one: Any, other: Any) -> float:
    """The share of fields on which two outlines agree."""
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return float(one == other)
    check_deadline()
    shared = [
        _agreement(field, other[name]) if isinstance(field, dict) else field == other[name]
        for name, field in one.items()
        if name in other
    ]
    return fsum(shared) / (len(one) + len(other) - len(shared))


def _ranked(task: Task, ballots: _Ballots) -> _Ballots:
    """In the order that breaks a tied field: by agreement with the rest, and then by lot."""
    keys, outlines = _outlines([answer for answer, _ in ballots])

    @cache
    def rank(key: str) -> tuple[float, float]:
        near = {other: _agreement(outlines[key], outline) for other, outline in outlines.items()}
        support = fsum(weight * near[other] for other, (_, weight) in zip(keys, ballots, strict=True))
        return -round(support, 9), seeded(task.prompt, key).random()

    return [ballots[place] for place in sorted(range(len(ballots)), key=lambda place: rank(keys[place]))]


def _voted(ballots: _Ballots) -> Any:
    """The best-backed value; among equals, the earliest. Objects stand together, then vote on each field."""
    check_deadline()
    camps: dict[str, list[tuple[Any, float]]] = {}
    for value, weight in ballots:
        camp = (
            "absent" if value is _ABSENT else "object" if isinstance(value, dict) else canonical_json(value)
        )
        camps.setdefault(camp, []).append((value, weight))
    totals = {name: fsum(weight for _, weight in camp) for name, camp in camps.items()}
    top = max(totals.values())
    winners = next(camps[name] for name, total in totals.items() if isclose(total, top))
    if not isinstance(winners[0][0], dict):
        return winners[0][0]
    names = dict.fromkeys(name for value, _ in winners for name in value)
    fields = {
        name: _voted([(value.get(name, _ABSENT), weight) for value, weight in winners]) for name in names
    }
    return {name: value for name, value in fields.items() if value is not _ABSENT}
