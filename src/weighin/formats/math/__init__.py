"""A number or a mathematical expression. The answer is a plain string, such as "391" or "7/2"."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison, Format
from weighin.formats.math.equality import keys_of
from weighin.formats.math.notation import tidy
from weighin.formats.math.reading import as_asked, read_math


class MathFormat(Format):
    blocking = True

    def instruction(self, task: Task) -> str:
        return 'Work it out briefly, then end with "Answer:" and the result.'

    def read(self, task: Task, text: str) -> str | None:
        return read_math(task.prompt, text)

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        return Comparison(keys_of([str(answer) for answer in answers]))

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        right = None
        if isinstance(truth, str) or type(truth) is int or (isinstance(truth, float) and isfinite(truth)):
            right = read_math(task.prompt, str(truth)) or as_asked(task.prompt, tidy(str(truth)))
        if not right:
            raise InputError(f"truth {truth!r:.60} is not a number or an expression; give one, such as 7/2")
        return [float(len(set(keys_of([str(answer), right]))) == 1) for answer in answers]
