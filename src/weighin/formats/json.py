"""A JSON value under a schema. Objects are voted field by field, and lists item by item."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, Format, TooSlow, closeness_of
from weighin.formats.json_parts import Part, agreement, check_fields, outlines_of
from weighin.formats.json_vote import Ballots, vote_in_parts
from weighin.formats.language import language_of
from weighin.formats.reply import fenced_blocks, first_line, spoken, statements
from weighin.formats.schema import check_deadline, check_schema, deadline, is_valid
from weighin.formats.values import as_json, load_json, load_literal

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.S)
_OPENING = re.compile(r"[\[{]")
_SUPPOSED = re.compile(r"\b(?:if|had|for (?:example|instance)|e\.g|would look|alternatively|avoid)\b", re.I)
_MEANT = re.compile(
    r"\b(?:final|answer|actual(?:ly)?|correct(?:ed|ion)?|wait|therefore|your (?:text|input))\b", re.I
)
_LOOSE = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)|“(?P<curly>[^“”"]*+)”"""
    r"|(?P<name>\b[^\W\d]\w*+)(?P<colon> ?:)?|(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z)",
    re.S,
)
_MOST = 20
_CITATION = 4  # characters of "[12]"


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
        for source in _sources(task.prompt, spoken(text).strip()):
            check_deadline()
            if source in tried:
                continue
            tried.add(source)
            value = _loaded(source)
            if (
                value is not None
                and value != task.schema
                and not _is_template(value)
                and is_valid(task.schema, value)
            ):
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


def _is_template(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(each in ("...", "…") for each in value.values())


def _sources(prompt: str, text: str) -> Iterator[str]:
    """The stretches of a reply that may be its value, the most final first."""
    yield text
    text = _before_examples(prompt, text)
    yield from reversed(fenced_blocks(text)[-_MOST:])
    # Objects, then arrays by length, so that a citation such as [1] does not beat the value before it.
    spans = [text[span] for span in reversed(_bracketed(text))]
    yield from sorted(spans, key=lambda span: 0 if span[0] == "{" else 1 / len(span))[:_MOST]
    yield from map(first_line, statements(text))


def _before_examples(prompt: str, text: str) -> str:
    """Less the values that it goes on to show for another case: "With a postcode it would be ..."."""
    spans = [span for span in _bracketed(text) if span.stop - span.start > _CITATION][:_MOST]
    for shown, following in pairwise(spans):
        lead_in = text[shown.stop : following.start][-300:]
        lead_in = language_of(text, prompt).glossed(lead_in)
        if (
            _SUPPOSED.search(lead_in)
            and not _MEANT.search(lead_in)
            and not _MEANT.search(text, following.stop)
        ):
            return text[: shown.stop]
    return text


def _bracketed(text: str) -> list[slice]:
    """The outermost bracketed spans. The parts of a value that was cut off are not among them."""
    spans = []
    position = 0
    while opening := _OPENING.search(text, position):
        depth = 0
        for token in _TOKEN.finditer(text, opening.start()):
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            if depth == 0:
                position = token.end()
                spans.append(slice(opening.start(), position))
                break
        else:
            break
    return spans


def _loaded(source: str) -> Any:
    value = load_json(source)
    if value is None and source.startswith(("{", "[")):
        with suppress(ValueError):  # single quotes, trailing commas, True and None
            return as_json(load_literal(_LOOSE.sub(_strict, source)))
    return value


def _strict(found: re.Match[str]) -> str:
    """Comments go, and bare names and curly quotes get straight ones."""
    if found["curly"] is not None:
        return f'"{found["curly"]}"'
    return f'"{found["name"]}":' if found["colon"] else found["string"] or found["name"] or ""
