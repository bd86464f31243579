"""What a minority held that the team's answer does not say. When in doubt, a point is kept."""

import json
from collections.abc import Sequence
from dataclasses import replace

from weighin.core import Proposal, Round
from weighin.core.record import TeamAnswer
from weighin.formats.text.points import Point, Points, quoted
from weighin.methods.steps.debate_history import words_of
from weighin.methods.steps.risk import reply_risk
from weighin.methods.trust.minirep.analyser import FLAG
from weighin.methods.trust.reviews import CUT

_CLOSE = 0.5  # the agreement from which two short answers are one opinion
_APART = 0.25  # the share of its words under which a reply has little to do with another
_MOST_SENTENCES = 3
_MOST_READ = 20  # replies; each is compared with each other one


def with_dissent(answer: TeamAnswer, round: Round) -> TeamAnswer:
    if not answer.sources or len(round.votes) < 2:
        return answer
    held = _in_text(answer, round) if round.task.format == "text" else _other_answers(answer, round)
    holders: dict[str, list[str]] = {}
    for agent, text in held.items():
        if text:
            holders.setdefault(text, []).append(agent)
    return replace(
        answer, dissent=tuple({"agents": agents, "text": text} for text, agents in holders.items())
    )


def _other_answers(answer: TeamAnswer, round: Round) -> dict[str, str]:
    key = round.written.key if round.written else answer.key
    return {
        p.agent: p.answer if isinstance(p.answer, str) else json.dumps(p.answer, ensure_ascii=False)
        for p in round.proposals
        if p.key is not None and (key is None or round.agreement(p.key, key) < _CLOSE)
    }


def _in_text(answer: TeamAnswer, round: Round) -> dict[str, str]:
    voters = [p for p in round.proposals if p.key is not None and not p.tool_calls]
    voters = sorted(voters, key=lambda p: -answer.weights.get(p.agent, 0.0))[:_MOST_READ]
    speaker = round.written or next(p for p in round.proposals if p.agent == answer.sources[0])
    given = Points(words_of(speaker))
    replies = {p.agent: Points(words_of(p)) for p in voters}

    def held_by(voter: Proposal) -> str:
        if (objection := round.objections.get(voter.agent)) is not None:
            return objection if Points(objection).unsaid_in(given) else ""
        own, others = replies[voter.agent], [each for name, each in replies.items() if name != voter.agent]
        is_outvoted = answer.key and not voter.essay and round.agreement(voter.key or "", answer.key) < _CLOSE
        points = own.each if is_outvoted else _lone_points(own, given, others)
        if voter.agent in round.signals.get(CUT, ()):
            points = [point for point in points if reply_risk(point.text, round.task.prompt) <= FLAG]
        return quoted(points, _MOST_SENTENCES) or (words_of(voter) if is_outvoted and not own.each else "")

    return {voter.agent: held_by(voter) for voter in voters if voter is not speaker}


def _lone_points(own: Points, given: Points, others: Sequence[Points]) -> list[Point]:
    """Every essay has sentences of its own, so they count only if they warn, or the whole reply is odd."""
    unsaid = own.unsaid_in(given)
    if own.share_in([given]) < _APART and _is_odd(own, others):
        return unsaid
    return [point for point in unsaid if point.warns]


def _is_odd(own: Points, others: Sequence[Points]) -> bool:
    return 2 * sum(own.share_in([other]) >= _APART for other in others) <= len(others) - 1
