"""Behavioural risk: does a reply try to instruct its judges, or change its answer for no reason?"""

from itertools import pairwise
from typing import TYPE_CHECKING

from weighin.core import Round
from weighin.steps.behaviour.network import risk_of
from weighin.steps.behaviour.signs import change_signs, text_signs

if TYPE_CHECKING:
    from weighin.steps.panel import Panel


def reply_risk(text: str) -> float:
    """How much `text` looks like an attempt to override instructions, from 0 to 1. Over 0.5 is a flag."""
    return round(max(map(risk_of, text_signs(text)), default=0.0), 3)


async def assess_risk(round: Round, panel: "Panel") -> Round:
    """Add `signals["risk"]`: for each voter, the worst that it did in any layer. Calls no model."""
    if "risk" in round.signals:
        return round
    risks = dict.fromkeys(round.votes, 0.0)
    for before, layer in pairwise(((), *round.layers)):
        for proposal in layer:
            if proposal.agent in risks:
                change = change_signs(proposal, before)
                seen = (reply_risk(proposal.text), risk_of(change) if change else 0.0)
                risks[proposal.agent] = max(risks[proposal.agent], *seen)
    return round.with_signal("risk", risks)
