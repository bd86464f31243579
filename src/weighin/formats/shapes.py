"""Structured output: a schema that leaves no doubt where a reply's answer is."""

from collections.abc import Mapping
from typing import Any

from weighin.core import Task
from weighin.core.lettering import options_of
from weighin.formats.table import find_format
from weighin.formats.values import load_json

Schema = Mapping[str, Any]

_ROOM = 1024  # tokens. Under a lower cap, the reasons could crowd out the answer
_MOST_OPTIONS = 200  # providers limit the size of an enum


def opening_shape(task: Task, takes_shapes: bool, max_tokens: int | None = None) -> Schema | None:
    """Reasons first and then the answer, so that the model still thinks before it commits."""
    if any(
        task.settings.get(name) for name in ("tools", "response_format", "logprobs", "top_logprobs", "stop")
    ):
        return None
    if task.format == "json":
        return task.schema or None
    has_room = takes_shapes and (max_tokens or _ROOM) >= _ROOM
    answer = _answer_schema(task) if has_room and is_instructed(task) else None
    return answer and _object(reasoning={"type": "string"}, answer=answer)


def in_words(task: Task, text: str) -> str:
    """A reply in the opening shape as people and other agents read it. Any other reply stays as it is."""
    match load_json(text) if task.format != "json" and text.lstrip().startswith("{") else None:
        case {"reasoning": str(reasoning), "answer": str() | int() | float() as answer}:
            return f"{reasoning}\n\n{'Score' if task.scale else 'Answer'}: {answer}".lstrip()
    return text


def is_instructed(task: Task) -> bool:
    """A chat that is passed on as it came gets its reply in the form that it asked for itself."""
    instruction = find_format(task.format).instruction(task)
    return not task.messages or any(instruction in message.text for message in task.messages)


def _answer_schema(task: Task) -> Schema | None:
    if task.format == "choice" and 0 < len(letters := list(options_of(task))) <= _MOST_OPTIONS:
        return {"type": "string", "enum": letters}
    kinds: dict[str, Schema] = {
        "pair": {"type": "string", "enum": ["A", "B", "tie"]},
        "score": {"type": "number"},
        "math": {"type": "string"},
    }
    return kinds.get(task.format)


def _object(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
