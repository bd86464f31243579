"""A number or a mathematical expression. The answer is a plain string, such as "391" or "7/2"."""

import re
from collections.abc import Sequence
from math import isfinite
from typing import Any

from weighin.core import InputError, Task
from weighin.formats.base import Comparison
from weighin.formats.doubt import CarefulFormat, Reading, is_refusal
from weighin.formats.math.equality import keys_of
from weighin.formats.math.notation import tidy
from weighin.formats.math.reading import as_asked, read_math

_REMARK = re.compile(
    r"(?:idk|dunno|skip(?:ped)?|tbd|todo|unsure|no clue|who knows|wrong|incorrect|)[?.!\-–—]*", re.I
)


class MathFormat(CarefulFormat):
    blocking = True

    def instruction(self, task: Task) -> str:
        return 'Work it out briefly, then end with "Answer:" and the result.'

    def find(self, task: Task, text: str) -> Reading:
        return read_math(task.prompt, text)

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        return Comparison(keys_of([str(answer) for answer in answers]))

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        right = None
        if isinstance(truth, str) or type(truth) is int or (isinstance(truth, float) and isfinite(truth)):
            right = self.read(task, str(truth)) or as_asked(task.prompt, tidy(str(truth)))
        grades = [float(len(set(keys_of([str(each), right]))) == 1) for each in answers] if right else []
        # Words such as "even" can be a result, so only a remark is refused, and only if nobody answered so.
        if not right or (
            not any(grades) and (is_refusal(str(truth)) or _REMARK.fullmatch(str(truth).strip()))
        ):
            raise InputError(f"truth {truth!r:.60} is not a number or an expression; give one, such as 7/2")
        return grades
