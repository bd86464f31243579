"""Truths, which people write loosely, in the shape of answers."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from weighin.core import InputError, Task
from weighin.core.lettering import options_of
from weighin.formats.score import true_score
from weighin.formats.table import find_format


def as_answer(task: Task, truth: Any) -> Any:
    """For instance "B" for "Bern", and a list for "joy, grief"."""
    if task.format == "score":
        return true_score(task, truth)
    if task.format == "text" and not isinstance(truth, Mapping):
        return _text(truth[0] if isinstance(truth, list) else truth)  # the first of several that all count
    format = find_format(task.format)
    # Truths are read more loosely than replies, so each reading is checked against the truth itself.
    readings = [format.read(task, text) for text in (_text(truth), f"Answer: {_text(truth)}")]
    for candidate in (*readings, *{"choice": options_of(task), "pair": "AB"}.get(task.format, ())):
        with suppress(InputError):
            if candidate is not None and format.grade(task, [candidate], truth)[0] == 1:
                return candidate
    return truth


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
