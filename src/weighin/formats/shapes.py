"""Structured output: a schema that leaves no doubt where a reply's answer is."""

from collections.abc import Mapping
from typing import Any

from weighin.core import Task
from weighin.core.lettering import options_of
from weighin.formats.values import load_json

Schema = Mapping[str, Any]

_MOST_OPTIONS = 200  # providers limit the size of an enum


def opening_shape(task: Task, takes_shapes: bool) -> Schema | None:
    """Reasons first and then the answer, so that the model still thinks before it commits."""
    if task.settings.get("tools") or task.settings.get("response_format"):
        return None
    if task.format == "json":
        return task.schema or None
    answer = _answer_schema(task) if takes_shapes else None
    return answer and _object(reasoning={"type": "string"}, answer=answer)


def in_words(task: Task, text: str) -> str:
    """A reply in the opening shape as people and other agents read it. Any other reply stays as it is."""
    match load_json(text) if task.format != "json" and text.lstrip().startswith("{") else None:
        case {"reasoning": str(reasoning), "answer": str() | int() | float() as answer}:
            return f"{reasoning}\n\n{'Score' if task.scale else 'Answer'}: {answer}".lstrip()
    return text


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
