"""A verdict, written out for the user."""

from collections.abc import Mapping
from math import fsum

from weighin.config import Options
from weighin.core import Decision, Round, State, Usage, Vote
from weighin.engine.verdict import reach_verdict

_FREE = Usage()


def conclude(
    id: str, options: Options, round: Round, usage: Mapping[str, Usage], before: State, after: State
) -> Decision:
    """Decide on the state `before` this round. The state `after` it only supplies the reputations shown."""
    method, task = options.tuned_method, round.task
    verdict = reach_verdict(method, before, round)
    weighing, speaker = verdict.weighing, verdict.speaker
    notes = (*round.notes, *weighing.notes)
    if speaker is None:
        notes += (_why_no_answer(round),)
    elif verdict.confidence < options.min_confidence:
        notes += (f"abstained: confidence {verdict.confidence:.3f} is under {options.min_confidence:g}",)
        speaker = None

    weights = {agent: weighing.weights.get(agent, 0.0) for agent in round.votes}
    total = fsum(weights.values()) or 1.0
    votes = tuple(
        Vote(
            name=p.agent,
            answer=p.answer,
            weight=weights.get(p.agent, 0.0) / total,
            reputation=method.standing(after, p.agent, task.domain).reputation,
            notes=(
                *([p.error] if p.error else ()),
                *p.notes,
                *([f"kept its last answer: {p.kept}"] if p.kept else ()),
                *weighing.reasons.get(p.agent, ()),
            ),
            text=p.text,
            error=p.error,
            usage=usage.get(p.agent, _FREE),
        )
        for p in round.proposals
    )
    whole = all(p.key is not None and p.error is None for p in round.proposals)
    return Decision(
        id=id,
        answer=verdict.answer if speaker else None,
        text=speaker.text if speaker else None,
        agent=speaker.agent if speaker else None,
        confidence=min(verdict.confidence, 1.0) if speaker else 0.0,
        status="no_answer" if speaker is None else "ok" if whole else "degraded",
        agents=votes,
        usage=sum(usage.values(), _FREE),
        method=method.name,
        format=task.format,
        domain=task.domain,
        notes=notes,
    )


def _why_no_answer(round: Round) -> str:
    if not round.proposals:
        return "no agent answered"
    if all(proposal.error for proposal in round.proposals):
        return "every agent failed"
    return (
        "no answer had any weight"
        if round.votes
        else f"no reply states an answer in the {round.task.format} format"
    )
