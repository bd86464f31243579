"""From evidence to the team's answer. Pure: the loop and attribution both decide here."""

import json
from collections.abc import Mapping
from dataclasses import replace
from math import fsum
from typing import Any

from weighin.core import Proposal, Round, State, leader, vote
from weighin.core.record import TeamAnswer
from weighin.core.scale import score_at
from weighin.formats import find_format
from weighin.methods import Method


def team_answer(method: Method, state: State, round: Round) -> TeamAnswer:
    """Weigh the round, and compose the answer that the weights lead to."""
    votes = round.votes
    if not votes:
        return TeamAnswer()
    weighing = method.weigh(state, round)
    weights = {agent: weighing.weights.get(agent, 0.0) for agent in votes}
    if any(p.lean for p in round.proposals):  # a verdict that follows the order counts only if all do
        steady = {p.agent: weights[p.agent] * p.steadiness for p in round.proposals if p.agent in votes}
        weights = steady if any(steady.values()) else weights
    total = fsum(weights.values()) or 1.0
    shares = {agent: weight / total for agent, weight in weights.items()}
    reasons = {agent: tuple(each) for agent, each in weighing.reasons.items()}
    key = weighing.winner if weighing.winner is not None else vote(round, weights)
    if key is None:
        return TeamAnswer(weights=shares, reasons=reasons, notes=weighing.notes)
    confidence = _vote_share(round, weights, key) if weighing.confidence is None else weighing.confidence
    task, voted = round.task, None
    ballots = [(p.answer, weights[p.agent]) for p in round.proposals if weights.get(p.agent)]
    if weighing.level is not None:
        voted = score_at(weighing.level, task.scale)
    elif weighing.winner is None:  # a rule that names its winner gets that answer whole
        voted = find_format(task.format).combine(task, ballots)
    value, text, key, sources = _compose(round, weights, key, voted)
    confidence, basis = min(confidence, 1.0), int(weighing.basis or 0)
    answer = TeamAnswer(value, text, key, sources, confidence, True, shares, reasons, weighing.notes, basis)
    answer = _with_details(
        replace(answer, is_track_record=True) if weighing.is_track_record else answer, round
    )
    return _as_written(answer, round, round.written) if round.written else answer


def accept(answer: TeamAnswer, round: Round, min_confidence: float) -> TeamAnswer:
    """The answer, or with a note on why the team gives none."""
    if answer.sources:
        return answer.at_threshold(min_confidence)
    return replace(answer, accepted=False, notes=(*answer.notes, _why_no_answer(round)))


def _compose(
    round: Round, weights: Mapping[str, float], winner: str, value: Any
) -> tuple[Any, str, str | None, tuple[str, ...]]:
    """The value, its text, its key if a member gave it, and its sources. `value` is any voted in parts."""
    voters = {p.agent: p for p in round.proposals if p.key is not None}

    def backers(key: str | None) -> tuple[str, ...]:
        theirs = {agent: weights[agent] for agent, p in voters.items() if p.key == key}
        first = leader(round, theirs) or ""
        return first, *(agent for agent in theirs if agent != first)

    sources = backers(winner)
    if value is not None and value != voters[sources[0]].answer:
        same = next((p for p in voters.values() if p.answer == value), None)
        if same is None:
            others = (agent for agent in voters if weights[agent] and agent not in sources)
            return value, _in_words(value, round.task.format), None, (*sources, *others)
        sources = (
            (same.agent, *(agent for agent in backers(same.key) if agent != same.agent))
            if round.task.fields
            else backers(same.key)
        )
    speaker = voters[sources[0]]
    return speaker.answer, speaker.text, speaker.key, sources


def _as_written(answer: TeamAnswer, round: Round, written: Proposal) -> TeamAnswer:
    """A chair that overrules the vote is only as sure as the weight behind its own answer."""
    format, confidence = round.task.format, answer.confidence
    if format != "text" and written.answer != answer.value:
        confidence = _vote_share(round, answer.weights, written.key or "")
        answer = replace(answer, field_confidence=None)
    others = (agent for agent, weight in answer.weights.items() if weight and agent not in answer.sources)
    return replace(
        answer,
        value=written.answer,
        text=_in_words(written.answer, format) if format == "json" else written.text,
        key=None,
        sources=(*answer.sources, *others),
        confidence=confidence,
    )


def _with_details(answer: TeamAnswer, round: Round) -> TeamAnswer:
    if round.task.format not in ("score", "json"):
        return answer
    from weighin.formats.json_vote import field_confidence
    from weighin.formats.score import spread_of

    ballots = [(p.answer, answer.weights[p.agent]) for p in round.proposals if answer.weights.get(p.agent)]
    if round.task.format == "score":
        return replace(answer, spread=spread_of(ballots))
    return replace(
        answer, field_confidence=field_confidence(round.task, ballots, answer.value, answer.confidence)
    )


def _in_words(value: Any, format: str) -> str:
    if format == "labels":
        return ", ".join(value) or "none"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _vote_share(round: Round, weights: Mapping[str, float], winner: str) -> float:
    """The winner's share of the weight, scaled down by the share of asked agents that gave no vote."""
    votes, total = round.votes, fsum(weights.values())
    backing = fsum(weights[agent] * round.agreement(key, winner) for agent, key in votes.items())
    voted = fsum(p.steadiness for p in round.proposals if p.key is not None)
    return backing / total * voted / len(round.proposals) if total else 0.0


def _why_no_answer(round: Round) -> str:
    if not round.proposals:
        return "no agent answered"
    if all(proposal.error for proposal in round.proposals):
        return "every agent failed"
    if round.votes:
        return "no answer had any weight"
    return f"no reply states an answer in the {round.task.format} format"
