"""How much more a better agent's word should weigh.

Real models share their mistakes, so two weak ones that agree prove little, and weight goes as the odds of
being right. Where mistakes are independent, agreement proves a lot, and flatter weights win. Feedback tells
which: each power is scored by the answers that it would have given, and needs a clear lead to take over.
"""

from collections.abc import Sequence
from dataclasses import replace

from weighin.core import Round, State, Truth, vote
from weighin.methods.trust.auto.voters import Voter

_POWERS = (0.25, 0.6)  # of an agent's trust, beside the usual 1
_CLEAR_LEAD = 3.5  # right answers
_MEMORY = 0.995  # a round with feedback


def sharpened(state: State, voters: Sequence[Voter]) -> Sequence[Voter]:
    """The voters as they count in the vote: under the power that has done best."""
    leads = state.get("sharpness")
    if not leads or max(leads) < _CLEAR_LEAD:
        return voters
    weights = _weights(voters, _POWERS[leads.index(max(leads))])
    return [replace(voter, weight=weights[voter.name]) for voter in voters]


def learn_sharpness(state: State, round: Round, voters: Sequence[Voter], truth: Truth) -> list[float]:
    """Each power's lead over the usual one, after this round."""
    leads: list[float] = state.get("sharpness", [0.0] * len(_POWERS))
    keys = {voter.key for voter in voters}
    if len(keys) < 2 or not keys <= truth.grades.keys():
        return leads
    usual, *others = (truth.grades[vote(round, _weights(voters, power)) or ""] for power in (1, *_POWERS))
    return [lead * _MEMORY + grade - usual for lead, grade in zip(leads, others, strict=True)]


def _weights(voters: Sequence[Voter], power: float) -> dict[str, float]:
    return {voter.name: voter.weight * voter.trust ** (power - 1) for voter in voters}
