"""One option out of several. The answer is its letter."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from weighin.core import InputError, Task
from weighin.core.lettering import options_in, options_of
from weighin.formats.base import Comparison
from weighin.formats.choice.naming import named
from weighin.formats.choice.reading import read_choice
from weighin.formats.doubt import CarefulFormat, Reading
from weighin.formats.options import meanings


class ChoiceFormat(CarefulFormat):
    def check(self, task: Task) -> None:
        if len(task.choices) == 1:
            raise InputError("format 'choice' needs at least two options; add to `choices`")
        if len(task.choices) > 26 * 27:
            raise InputError(f"{len(task.choices)} options are too many to letter; use format 'labels'")

    def question(self, task: Task) -> str:
        if not task.choices or tuple(options_in(task.prompt).values()) == task.choices:
            return task.prompt + meanings(task)
        lines = (f"{letter}. {text}" for letter, text in options_of(task).items())
        return "\n".join([task.prompt, *lines]) + meanings(task)

    def instruction(self, task: Task) -> str:
        return 'End your reply with "Answer:" and the letter of the best option.'

    def find(self, task: Task, text: str) -> Reading:
        options = options_of(task) or dict.fromkeys(ascii_uppercase, "")
        if text.strip() in options:
            return Reading(text.strip())
        return read_choice(task.prompt, text.replace(self.instruction(task), ""), options)

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        return Comparison([str(answer) for answer in answers])

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        options = options_of(task) or dict.fromkeys(ascii_uppercase, "")
        text = str(truth).strip()
        right = text if text in options else named(text, options) or self.read(task, text)
        if right is None:
            raise InputError(f"truth {text[:60]!r} is not an option; give its letter or its text")
        return [float(answer == right) for answer in answers]
