"""Small, plausible slips in an agent's own work: a changed `operator`, or a `boundary` moved by one."""

import json
import re
from collections.abc import Iterator
from random import Random
from typing import Any

from weighin.bench.mutations.code import mutate_code
from weighin.bench.mutations.values import mutate_choice, mutate_labels, mutate_literal, mutate_math
from weighin.core import Task
from weighin.formats import find_format

_ANSWER_FIELD = re.compile(r'("answer":\s*).+')
_MUTATORS = {
    "math": mutate_math,
    "choice": mutate_choice,
    "labels": mutate_labels,
    "literal": mutate_literal,
    "json": mutate_literal,
}


def can_mutate(format: str) -> bool:
    return format == "code" or format in _MUTATORS


def mutate(kind: str, task: Task, text: str, chance: Random) -> str | None:
    """The reply with one slip in it; None if it has no answer, or no place for such a slip."""
    format = find_format(task.format)
    value = format.read(task, text) if can_mutate(task.format) else None
    if value is None:
        return None
    if task.format == "code":
        code = mutate_code(kind, value, chance)
        return code and (text.replace(value, code) if value in text else code)
    changed = _MUTATORS[task.format](kind, task, value, text, chance)
    if changed is None:
        return None
    plain = f"Answer: {changed}"
    wanted = format.read(task, plain)
    return next(
        (each for each in _rewordings(text, value, changed) if format.read(task, each) == wanted), plain
    )


def _rewordings(text: str, value: Any, changed: str) -> Iterator[str]:
    """Ways to put a new answer into a reply and keep its wording, best first."""
    written = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    if written and written in text:
        before, _, after = text.rpartition(written)
        yield before + changed + after
    yield _ANSWER_FIELD.sub(lambda field: field[1] + json.dumps(changed), text)
    yield f"{text}\n\nAnswer: {changed}"
