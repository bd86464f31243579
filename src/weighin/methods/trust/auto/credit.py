"""The chance that each answer is right.

An answer's odds are the square of the weight behind it, beside a fixed entry for "nobody is right". Squaring
counts the pairs of its backers: wrong answers scatter, so agreement is the evidence.
"""

from collections.abc import Mapping, Sequence

from weighin.core import Round, Truth
from weighin.methods.trust.auto.voters import Voter

_NOBODY = 0.13
_OWN_WORD = 0.3  # the part of its own weight that counts towards an agent's credit


def supported(round: Round, backing: Mapping[str, float]) -> Mapping[str, float]:
    """The weight behind each answer, with what close answers lend it."""
    if not round.closeness:
        return backing
    return {key: sum([w * round.agreement(key, other) for other, w in backing.items()]) for key in backing}


class Odds:
    """One round's answers under the voters' present weights."""

    def __init__(self, round: Round, voters: Sequence[Voter]) -> None:
        backing: dict[str, float] = {}
        for voter in voters:
            backing[voter.key] = backing.get(voter.key, 0.0) + voter.weight
        self._round = round
        self.support = supported(round, backing)
        self.mass = {key: weight * self.support[key] for key, weight in backing.items()}

    def against(self, key: str) -> float:
        """The odds of all other answers."""
        if not self._round.closeness:
            return sum(self.mass.values()) - self.mass[key]
        agreement = self._round.agreement
        return sum([mass * (1 - agreement(key, other)) for other, mass in self.mass.items()])


def give_credit(round: Round, voters: Sequence[Voter], truth: Truth | None) -> None:
    """Set each voter's `credit`, `defiance` and `graded`. A bloc cannot vouch for its own members."""
    grades = truth.grades if truth else {}
    odds = Odds(round, voters)
    known = {key: grades[key] for key in odds.mass if key in grades}
    best = max(known.values()) if known else 0.0
    for key in known:
        odds.mass[key] = 0.0  # what is left is shared among the answers that feedback left open
    against = {key: _NOBODY + odds.against(key) for key in odds.mass}
    # A lone dissenter proves nothing, so a rival answer counts only through pairs of different backers.
    pairs = dict(odds.mass)
    for voter in voters:
        pairs[voter.key] -= voter.weight * voter.weight

    rivals: dict[str, float] = {}
    for voter in voters:
        key = voter.key
        voter.graded = key in known
        if voter.graded:
            voter.credit = known[key]
            voter.defiance = 1 - voter.credit
            continue
        outside = odds.support[key] - voter.weight
        if voter.echoes:
            for partner, echo in voter.echoes:
                outside -= partner.weight * echo
            outside = outside if outside > 0 else 0.0
            if key not in rivals:
                rivals[key] = max([mass * (1 - round.agreement(key, other)) for other, mass in pairs.items()])
            if (vouched := outside * outside) < rivals[key]:
                voter.defiance = (rivals[key] - vouched) / (vouched + against[key])
            else:
                voter.defiance = 0.0
        case = outside + _OWN_WORD * voter.trust * (1 - voter.echo)
        case *= case
        voter.credit = case / (case + against[key])
        if best:
            likeness = max([grade * round.agreement(key, other) for other, grade in known.items()])
            voter.credit = likeness + (1 - best) * voter.credit
