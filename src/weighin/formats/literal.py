"""A Python or JSON value. The answer is its Python source, with sets in sorted order."""

import re
from collections.abc import Sequence
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, Format
from weighin.formats.doubt import is_refusal
from weighin.formats.reply import (
    answer_field,
    clean,
    fenced_blocks,
    first_line,
    is_unfinished_json,
    statements,
)
from weighin.formats.values import load_literal

_ASSERTION = re.compile(r"(?:assert )?\w{1,40}\(.{0,2000}?\) ?== ?", re.S)
_TAGGED = re.compile(r"\[ANSWER\](.{0,5000}?)\[/ANSWER\]", re.S)
_RESULT = re.compile(r"\b(?:returns?|prints?|outputs?|is|be)\b:? ?|==? ?")
_LONGEST = 20_000


class LiteralFormat(Format):
    def instruction(self, task: Task) -> str:
        return 'End your reply with "Answer:" and the value as a Python literal, with quotes around a string.'

    def read(self, task: Task, text: str) -> str | None:
        text = clean(task.prompt, text)
        if (field := answer_field(text)) is not None:
            if _meant_as_string(field, text):
                return repr(field)
            return _parsed(field) or _parsed(_asserted(field)) or _unquoted(field)
        if whole := _parsed(text):
            return whole
        stated = [*_TAGGED.findall(text[-_LONGEST:])[-1:], *statements(text)]
        for passage in stated:
            if value := _opening(passage):
                return value
        if stated:
            return _unquoted(first_line(stated[0]).removesuffix(".")) if first_line(stated[0]) else None
        return None if is_unfinished_json(text) else _unmarked(text)

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        return Comparison([_key(answer) for answer in answers])

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        try:
            right = _key(truth)
        except (ValueError, RecursionError):
            raise InputError("the truth is too large or too deeply nested; give a plain literal") from None
        return [float(_key(answer) == right) for answer in answers]


def _parsed(source: str) -> str | None:
    try:
        return _source(load_literal(source))
    except (ValueError, RecursionError):
        return None


def _meant_as_string(field: str, reply: str) -> bool:
    """Whether the "123" of a JSON answer is a string: it is if the reasoning last wrote it in quotes."""
    if not re.fullmatch(r"[\d\s,.+-]+", field):
        return False
    reasoning, found, _ = reply.rpartition(f'"{field}"')
    before, mentioned, after = reasoning.rpartition(field)
    return bool(found and mentioned) and before.endswith(("'", '"')) and after.startswith(("'", '"', '\\"'))


def _asserted(text: str) -> str:
    """The right-hand side of `assert f(x) == value`."""
    found = _ASSERTION.match(text.strip())
    return text.strip()[found.end() :] if found else text


def _unquoted(text: str) -> str | None:
    """A string whose quotes were left off, or that holds a raw line break or quote."""
    if is_refusal(text) or text == "??":
        return None
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return repr(text[1:-1] if quoted else text)


def _opening(passage: str) -> str | None:
    line = first_line(passage)
    spans = re.findall(r"^`([^`]+)`", line)
    blocks = fenced_blocks(passage)[:1] if passage.startswith("```") else []
    # The full stop goes first, or the integer in "Answer: 5." would be a float.
    for source in (
        *blocks,
        line.removesuffix("."),
        *spans,
        passage.partition("\n\n")[0],
        line.split(". ")[0],
    ):
        if value := _parsed(_asserted(source)):
            return value
    return None


def _unmarked(text: str) -> str | None:
    """The value that a reply ends on, or a reply of a few words taken as a string."""
    last = text.rstrip("`\n").rpartition("\n")[2][-_LONGEST:]
    endings = [last[found.end() :] for found in _RESULT.finditer(last)][-3:]
    blocks = fenced_blocks(text)[-1:] if text.endswith("```") else []
    for passage in (*blocks, *([] if re.match(r"\d+\. ", last) else [last]), *endings):
        if value := _parsed(passage) if "\n" in passage else _opening(passage):
            return value
    brief = text and len(text.split()) <= 3 and "\n" not in text and not text.startswith(("[", "{", "("))
    return _unquoted(text) if brief else None


def _key(answer: Any) -> str:
    if isinstance(answer, str):
        try:
            return _source(load_literal(answer), as_key=True)
        except (ValueError, RecursionError):
            pass
    return _source(answer, as_key=True)


def _source(value: Any, *, as_key: bool = False) -> str:
    """Source text. As a key it also forgets a dict's order, and that 1.0 is not written 1."""

    def show(value: Any) -> str:
        if isinstance(value, dict):
            items = [f"{show(name)}: {show(item)}" for name, item in value.items()]
            return "{" + ", ".join(sorted(items) if as_key else items) + "}"
        if isinstance(value, set | frozenset):
            return "{" + ", ".join(sorted(map(show, value))) + "}" if value else "set()"
        if isinstance(value, list):
            return "[" + ", ".join(map(show, value)) + "]"
        if isinstance(value, tuple):
            return "(" + ", ".join(map(show, value)) + ("," if len(value) == 1 else "") + ")"
        if isinstance(value, float | complex) and "n" in repr(value):
            raise ValueError("infinity and NaN have no literal")
        return repr(int(value) if as_key and isinstance(value, float) and value.is_integer() else value)

    return show(value)
