"""A row's final answer: a person's if there is one, or else the team's."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from weighin.core.record import Record
from weighin.engine.grading import team_grade
from weighin.formats.truths import as_answer

Source: TypeAlias = Literal["person", "team", "pending"]


def final_answer(record: Record) -> tuple[Any, Source]:
    answer, feedback = record.answer, record.feedback
    if feedback is None:
        return (answer.value, "team") if answer.accepted else (None, "pending")
    if feedback.truth is None:
        return (answer.value, "person") if feedback.thumbs == "up" else (None, "pending")
    final = _as_answer(record, feedback.truth, feedback.grades)
    return final, "pending" if final is None else "person"


def _as_answer(record: Record, truth: Any, grades: Mapping[str, float]) -> Any:
    """An answer that was graded right stands for the truth, except where right ones may differ from it."""
    task = record.round.task
    if not (
        task.format == "score" or task.fields or (task.format == "text" and not isinstance(truth, Mapping))
    ):
        if record.answer.accepted and team_grade(record) == 1:
            return record.answer.value
        for proposal in record.round.proposals:
            if grades.get(proposal.key or "") == 1:
                return proposal.answer
    return None if task.format == "code" else as_answer(task, truth)  # a program's truth is its tests
