"""From what a user says of a decision to the grades that rules learn from."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from weighin.core import InputError, Round, Task
from weighin.core.limits import nests_too_deeply
from weighin.core.record import Feedback, Record, TeamAnswer
from weighin.core.scale import level_of
from weighin.formats import find_format, grade_round
from weighin.formats.score import true_score


def feedback_from_truth(round: Round, answer: TeamAnswer, truth: Any) -> Feedback:
    task, truth = round.task, as_json(truth, round.task.format)
    grades = dict(grade_round(round, truth).grades)
    own = find_format(task.format).grade(task, [answer.value], truth)[0] if answer.composed else None
    return Feedback(grades, truth, composed_grade=own, level=true_level(task, truth))


def true_level(task: Task, truth: Any) -> float | None:
    """Where the truth of a `score` task lies on its scale."""
    return level_of(true_score(task, truth), task.scale) if task.format == "score" else None


def feedback_from_thumbs(record: Record, up: bool) -> Feedback:
    """Up makes the team's answer the truth. Down says only that this one answer is wrong."""
    round, answer = record.round, record.answer
    if not answer.accepted:
        raise InputError(f"decision {record.id!r} has no answer to judge; give the truth instead")
    if up and round.task.format == "score":
        return replace(feedback_from_truth(round, answer, answer.value), truth=None, thumbs="up")
    if answer.key is None:
        feedback = Feedback({}, thumbs="up" if up else "down", composed_grade=float(up))
        if round.task.format == "text":  # a reply may be good without being like the chair's
            return feedback
        with suppress(InputError):  # a plug-in's truths need not have the shape of its answers
            return replace(feedback, grades=dict(grade_round(round, answer.value).grades)) if up else feedback
        return feedback
    if not up:
        return Feedback({answer.key: 0.0}, thumbs="down")
    # Essays that were never compared may be as good as this one.
    alike = (p for layer in round.layers for p in layer if round.closeness or not p.essay)
    keys = {answer.key, *(p.key for p in alike if p.key is not None)}
    return Feedback({key: round.agreement(key, answer.key) for key in sorted(keys)}, thumbs="up")


def team_grade(record: Record) -> float | None:
    """How right the team's answer was; None without feedback."""
    return 0.0 if record.feedback and not record.answer.accepted else answer_grade(record)


def answer_grade(record: Record) -> float | None:
    """The same, but an answer that was held back counts as if it were given."""
    answer, task, feedback = record.answer, record.round.task, record.feedback
    if feedback is None:
        return None
    if not answer.sources:
        return 0.0
    if answer.key is not None:
        return feedback.grades.get(answer.key)
    if feedback.composed_grade is not None:
        return feedback.composed_grade
    # Feedback from schema 1 graded only the replies.
    if feedback.truth is None:
        return float(feedback.thumbs == "up") if feedback.thumbs else None
    return find_format(task.format).grade(task, [answer.value], feedback.truth)[0]


def as_json(truth: Any, format: str) -> Any:
    """The truth as a JSON value that means the same, since the log must give it back unchanged."""
    if nests_too_deeply(truth):
        raise InputError("truth is nested too deeply; flatten it")
    try:
        if json.loads(json.dumps(truth, allow_nan=False)) == truth:
            return truth
    except (TypeError, ValueError):
        pass
    if format == "literal":
        return repr(truth)
    if isinstance(truth, set | frozenset):
        return sorted(map(str, truth))
    return json.loads(json.dumps(truth, default=str)) if format != "math" else str(truth)
