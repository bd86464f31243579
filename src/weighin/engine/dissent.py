"""What a minority held that the team's answer does not say. When in doubt, a point is kept."""

import json
from collections.abc import Sequence
from dataclasses import replace

from weighin.core import Proposal, Round
from weighin.core.lettering import options_of
from weighin.core.record import TeamAnswer
from weighin.formats.text.passages import asks_a_review
from weighin.formats.text.points import Point, Points, quoted
from weighin.methods import Method
from weighin.methods.steps.debate_history import words_of
from weighin.methods.steps.screen import is_flagged
from weighin.methods.trust.reviews import set_aside_in

_CLOSE = 0.5  # the agreement from which two short answers are one opinion
_APART = 0.25  # the share of its words under which a reply has little to do with another
_BARE = 3  # words that matter
_MOST_SENTENCES = 4
_MOST_READ = 20  # replies; each is compared with each other one


def may_have_dissent(method: Method, round: Round) -> bool:
    """In other formats the votes show it."""
    return len(round.proposals) > 1 and (round.task.format == "text" or method.compose is not None)


def with_dissent(method: Method, answer: TeamAnswer, round: Round) -> TeamAnswer:
    if not (answer.sources and may_have_dissent(method, round)):
        return answer
    held = _in_text(answer, round) if round.task.format == "text" else _other_answers(answer, round)
    holders: dict[str, list[str]] = {}
    for agent, text in held.items():
        if text:
            holders.setdefault(text, []).append(agent)
    # A flag is only a warning here, since an honest "do not approve this" can raise one.
    dissent = (
        {"agents": agents, "text": text}
        | ({"flagged": True} if method.compose and is_flagged(text, round) else {})
        for text, agents in holders.items()
    )
    return replace(answer, dissent=tuple(dissent))


def _other_answers(answer: TeamAnswer, round: Round) -> dict[str, str]:
    key = round.written.key if round.written else answer.key
    options = options_of(round.task) if round.task.format == "choice" else {}

    def held_by(voter: Proposal) -> str:
        own = voter.answer if isinstance(voter.answer, str) else json.dumps(voter.answer, ensure_ascii=False)
        has_lost = key is None or round.agreement(voter.key or "", key) < _CLOSE
        said = f"{own}: {options[own]}" if own in options else own
        return "\n".join(filter(None, [said * has_lost, round.objections.get(voter.agent)]))

    return {p.agent: held_by(p) for p in round.proposals if p.key is not None}


def _in_text(answer: TeamAnswer, round: Round) -> dict[str, str]:
    """A reply that was too unsure to vote may still warn."""
    spoke = [p for p in round.proposals if p.text and not p.tool_calls]
    spoke = sorted(spoke, key=lambda p: -answer.weights.get(p.agent, 0.0))[:_MOST_READ]
    speaker = round.written or next(p for p in round.proposals if p.agent == answer.sources[0])
    given, replies = Points(words_of(speaker)), {p.agent: Points(words_of(p)) for p in spoke}
    is_review, unheard = asks_a_review(round.task.prompt), set_aside_in(round)

    def held_by(member: Proposal) -> str:
        own, objection = replies[member.agent], round.objections.get(member.agent)
        if objection:
            stated = Points(objection)
            return objection if stated.unsaid_in(given) or not stated.each else ""
        if member.agent in unheard:
            return quoted(own.unsaid_in(given), _MOST_SENTENCES)
        warnings = _warnings(own, given, mild=is_review and objection is None)
        if warnings or objection == "" or member.key is None:
            return quoted(warnings, _MOST_SENTENCES)
        if answer.key and not member.essay:
            has_lost = round.agreement(member.key, answer.key) < _CLOSE
            return _short_answer(member, own, given) if has_lost else ""
        others = [each for name, each in replies.items() if name != member.agent]
        return quoted(_if_odd(own, given, others), _MOST_SENTENCES)

    return {member.agent: held_by(member) for member in spoke if member is not speaker}


def _warnings(own: Points, given: Points, *, mild: bool) -> list[Point]:
    """A bare verdict, such as "Do not merge", brings the sentence after it, which is likely its reason."""
    found = []
    for place, point in enumerate(own.each):
        if (point.objects if mild else point.warns) and not given.warns_of(point):
            found += own.each[place : place + 1 + (len(point.stems) <= _BARE)]
    return found


def _short_answer(member: Proposal, own: Points, given: Points) -> str:
    """It may have lost to a longer reply that says the same."""
    answer = Points(str(member.answer))
    is_said = answer.each and all(map(given.repeats, answer.each))
    return "" if is_said else quoted(own.each, _MOST_SENTENCES) or words_of(member)


def _if_odd(own: Points, given: Points, others: Sequence[Points]) -> list[Point]:
    """Every essay has sentences of its own, so they count only if the whole reply is unlike the rest."""
    alike = sum(own.share_in(other) >= _APART for other in others)
    return own.unsaid_in(given) if own.share_in(given) < _APART and 2 * alike < len(others) else []
