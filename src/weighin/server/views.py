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
    truth: Any
    """The right answer that was given; null for a thumbs up or down."""
    correct: bool | None
    """Whether the team's answer was wholly right; null if that is not known."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredDecision(Decision):
    """A decision, with its question and the latest feedback on it."""

    created: float
    """When it was decided, in Unix seconds."""
    prompt: str
    """The question."""
    choices: tuple[str, ...]
    """The question's options or labels, if it had any."""
    feedback: FeedbackView | None
    """The latest feedback; null if there is none."""
    grade: float | None
    """How right the team's answer was, from 0 to 1; null if that is not known or it gave none."""
    chair: str | None
    """Who wrote the answer from the replies, under `council`."""
    is_track_record: bool
    """Whether `confidence` only says how earlier answers did, and nothing of this one."""
    is_voted_in_parts: bool
    """Whether the answer was put together from several replies, so that no one agent gave it."""


@dataclass(frozen=True, slots=True)
class Turn:
    """What one agent said in one round."""

    agent: str
    """The agent's name."""
    text: str
    """Its whole reply."""
    answer: Any
    """The answer that was read from the reply; null if there is none."""
    error: str | None
    """Why its call failed; null if it did not."""
    seconds: float
    """How long it took to reply."""
    swapped: str | None = None
    """For a `pair`, its reply with the candidates in reverse."""
    tool_calls: tuple[Mapping[str, Any], ...] = ()
    """The tools that it called, in OpenAI's shape, even if the calls won it no vote."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DecisionEvidence(StoredDecision):
    """A decision, with all that it was made from."""

    messages: tuple[Mapping[str, Any], ...]
    """The chat that the agents were sent, in OpenAI's shape; empty if the question was no chat."""
    transcript: list[list[Turn]]
    """What each agent said in each round, the first round first."""
    ratings: tuple[Rating, ...]
    """The agents' scores for each other's answers."""
    signals: Mapping[str, Mapping[str, float]]
    """What the method's steps measured, by the name of the measure and then by agent."""
    candidates: tuple[str, ...]
    """The two texts of a `pair`."""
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
        is_voted_in_parts=record.answer.composed and not (record.round.written or record.forgotten),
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
