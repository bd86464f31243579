"""Behavioural risk: does a reply try to instruct its judges, or change its answer for no reason?"""

from collections.abc import Sequence
from itertools import pairwise

from weighin.core import Proposal, Round
from weighin.methods.steps.base import Asker
from weighin.methods.steps.behaviour.network import risk_of
from weighin.methods.steps.behaviour.signs import Sentence, change_signs, passages


def reply_risk(text: str, question: str = "") -> float:
    """How much `text` looks like an attempt to override instructions, from 0 to 1. Over 0.5 is a flag."""
    return risk_of(list(passages(text, question)))


def change_risk(proposal: Proposal, before: Sequence[Proposal]) -> float:
    """How much an answer that changed since the layer `before` looks like a defection."""
    signs = change_signs(proposal, before)
    return risk_of([Sentence((), signs)]) if signs else 0.0


async def assess_risk(round: Round, caller: Asker) -> Round:
    """Add `signals["risk"]`: for each voter, the worst that it did in any layer. Calls no model."""
    if "risk" in round.signals:
        return round
    risks = dict.fromkeys(round.votes, 0.0)
    for before, layer in pairwise(((), *round.layers)):
        for proposal in layer:
            if proposal.agent in risks:
                seen = (reply_risk(proposal.text, round.task.prompt), change_risk(proposal, before))
                risks[proposal.agent] = max(risks[proposal.agent], *seen)
    return round.with_signal("risk", risks)
