"""From what a user says of a decision to the grades that rules learn from."""

import json
from typing import Any

from weighin.core import InputError, Round
from weighin.core.limits import nests_too_deeply
from weighin.formats import find_format, grade_round
from weighin.store.record import Feedback, Record


def feedback_from_truth(round: Round, truth: Any) -> Feedback:
    truth = as_json(truth, round.task.format)
    return Feedback(dict(grade_round(round, truth).grades), truth)


def feedback_from_thumbs(record: Record, up: bool) -> Feedback:
    """Up makes the team's answer the truth. Down says only that this one answer is wrong."""
    round, speaker = record.round, record.decision.agent
    if speaker is None:
        raise InputError(f"decision {record.decision.id!r} has no answer to judge; give the truth instead")
    winner = round.votes[speaker]
    if not up:
        return Feedback({winner: 0.0}, thumbs="down")
    keys = {p.key for layer in round.layers for p in layer if p.key is not None}
    return Feedback({key: round.agreement(key, winner) for key in sorted(keys)}, thumbs="up")


def team_grade(record: Record) -> float | None:
    """How right the team's answer was; None without feedback."""
    decision, round, feedback = record.decision, record.round, record.feedback
    if feedback is None:
        return None
    speaker = next((p for p in round.proposals if p.agent == decision.agent), None)
    if speaker is None or speaker.key is None:
        return 0.0
    if speaker.answer == decision.answer or feedback.truth is None:
        return feedback.grades.get(speaker.key)
    return find_format(round.task.format).grade(round.task, [decision.answer], feedback.truth)[0]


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
