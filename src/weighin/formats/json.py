"""A JSON value under a schema. Objects are voted field by field, and lists item by item."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, Format, TooSlow, closeness_of
from weighin.formats.json_parts import Part, agreement, check_fields, outlines_of
from weighin.formats.json_vote import Ballots, vote_in_parts
from weighin.formats.reply import fenced_blocks, first_line, spoken, statements
from weighin.formats.schema import check_deadline, check_schema, deadline, is_valid
from weighin.formats.values import as_json, load_json, load_literal

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.S)
_OPENING = re.compile(r"[\[{]")
_MOST = 20


class JsonFormat(Format):
    def check(self, task: Task) -> None:
        if task.schema is not None:
            check_schema(task.schema)
        check_fields(task)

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
                if task.fields and isinstance(value, dict) and not Part.whole(task).counted(value):
                    continue  # it has none of the fields that are voted on
                return value
        return None

    @deadline()
    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        keys, outlines = outlines_of(task, answers)
        return Comparison(keys, closeness_of(outlines, agreement))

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
        (right_key, *keys), outlines = outlines_of(task, [right, *answers])
        return [agreement(outlines[key], outlines[right_key]) for key in keys]

    def combine(self, task: Task, ballots: Ballots) -> Any:
        if not ballots or not all(isinstance(answer, dict | list) for answer, _ in ballots):
            return None
        with suppress(TooSlow), deadline():
            voted = vote_in_parts(task, ballots)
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
