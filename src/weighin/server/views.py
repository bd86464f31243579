"""Stored decisions, as the API shows them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from weighin.core import Decision, Proposal, Rating
from weighin.core.lettering import options_of
from weighin.core.record import Record
from weighin.engine.grading import team_grade
from weighin.server.wire import fields_of


@dataclass(frozen=True, slots=True)
class FeedbackView:
    truth: Any  # None for thumbs
    correct: bool | None  # whether the team's answer was wholly right; None if that is not known


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredDecision(Decision):
    """A decision, with its question and the latest feedback on it."""

    created: float
    prompt: str
    choices: tuple[str, ...]
    feedback: FeedbackView | None
    grade: float | None  # how right the team's answer was, from 0 to 1
    chair: str | None  # who wrote the answer from the replies, under `council`
    is_track_record: bool  # the confidence says how earlier answers did, and nothing of this one
    is_voted_in_parts: bool
    """Whether the answer was put together from several replies, so that no one agent gave it."""


@dataclass(frozen=True, slots=True)
class Turn:
    """What one agent said in one round."""

    agent: str
    text: str
    answer: Any
    error: str | None
    seconds: float
    swapped: str | None = None  # its reply to a pair in reverse
    tool_calls: tuple[Mapping[str, Any], ...] = ()
    """The tools that it called, in OpenAI's shape, even if the calls won it no vote."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DecisionEvidence(StoredDecision):
    """A decision, with all that it was made from."""

    messages: tuple[Mapping[str, Any], ...]
    transcript: list[list[Turn]]
    ratings: tuple[Rating, ...]
    signals: Mapping[str, Mapping[str, float]]
    candidates: tuple[str, ...]
    objections: Mapping[str, str]
    """By reviewer in a council: what it holds against the others' replies. Empty text is no objection."""


def stored_decision(record: Record) -> StoredDecision:
    task, grade = record.round.task, team_grade(record) if record.answer.accepted else None
    return StoredDecision(
        **fields_of(record.decision),
        created=record.at,
        prompt=task.prompt,
        choices=tuple(options_of(task).values()) if task.format == "choice" else task.choices,
        feedback=_feedback(record, grade),
        grade=grade,
        chair=record.round.written.agent if record.round.written else None,
        is_track_record=record.answer.is_track_record,
        is_voted_in_parts=record.answer.composed and not record.round.written,
    )


def decision_evidence(record: Record) -> DecisionEvidence:
    round = record.round
    return DecisionEvidence(
        **fields_of(stored_decision(record)),
        messages=round.task.messages,
        transcript=[[turn(proposal) for proposal in layer] for layer in round.layers],
        ratings=round.ratings,
        signals=round.signals,
        candidates=round.task.candidates,
        objections=round.objections,
    )


def turn(proposal: Proposal) -> Turn:
    return Turn(
        proposal.agent,
        proposal.text,
        proposal.answer,
        proposal.error,
        proposal.seconds,
        proposal.swapped,
        proposal.tool_calls,
    )


def _feedback(record: Record, grade: float | None) -> FeedbackView | None:
    feedback = record.feedback
    if feedback is None:
        return None
    if feedback.thumbs:
        return FeedbackView(None, feedback.thumbs == "up")
    return FeedbackView(feedback.truth, None if grade is None else grade >= 1)
