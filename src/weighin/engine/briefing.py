"""What a team is told before each question: its guideline, and worked examples."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from weighin.core import InputError, Message, Task
from weighin.core.chat import Text
from weighin.core.images import images_of
from weighin.engine.question import question_from_row
from weighin.formats import find_format
from weighin.formats.prompting import answer_prompt
from weighin.formats.truths import as_answer

_SYSTEM = ("system", "developer")
_LEADS = {
    "choice": "Answer: ",
    "math": "Answer: ",
    "literal": "Answer: ",
    "pair": "Answer: ",
    "score": "Score: ",
}


def briefed(task: Task, system: str | None, examples: Sequence[Mapping[str, Any]]) -> Task:
    """An example takes its format and its options from the task, unless it has its own."""
    if task.briefing or not (system or examples):
        return task
    briefing = [Message.system(system)] if system else []
    for number, example in enumerate(examples, 1):
        try:
            briefing += worked_example(task, example)
        except InputError as error:
            raise InputError(f"example {number}: {error}") from None
    return replace(task, briefing=tuple(briefing))


def after_briefing(briefing: Sequence[Message], chat: Sequence[Message]) -> tuple[Message, ...]:
    """Many chat templates allow only one system message, at the start."""
    if chat[0].role not in _SYSTEM:
        return (*briefing, *chat)
    if briefing[0].role not in _SYSTEM:
        return (chat[0], *briefing, *chat[1:])
    return (chat[0].with_text(f"{briefing[0].text}\n\n{chat[0].text}"), *briefing[1:], *chat[1:])


def worked_example(task: Task, example: Mapping[str, Any]) -> list[Message]:
    like = {"format": task.format, "choices": task.choices or None, "schema": task.schema}
    # Examples come from the team's owner, never from a request, so they may name files.
    question = question_from_row(like | {"scale": task.scale or None} | dict(example), folder=Path())
    shown, truth = question.task, question.truth
    if truth is None:
        raise InputError("it has no truth; give its right answer")
    if shown.format != "code":  # there an example's truth is the program, and not its tests
        find_format(shown.format).grade(shown, [], truth)
        truth = as_answer(shown, truth)
    if shown.format == "labels":
        truth = ", ".join(truth) or "none"
    words = truth if isinstance(truth, str) else json.dumps(truth, ensure_ascii=False)
    asked = Message.of("user", *images_of(shown), Text(answer_prompt(shown)))
    return [asked, Message.assistant(_LEADS.get(shown.format, "") + words)]
