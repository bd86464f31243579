"""Whether lockstep calls for an explanation other than skill.

Two agents that are always right also always agree. The jury, made of the agents that are in lockstep with
nobody, tells them from colluders. If jurors match each other at a rate J beyond chance, and an agent
matches jurors at a rate A, then independent agents like it would match each other at A^2 / J. Unless that
reaches 1, lockstep is suspect. It is not when A is far above J: an agent that predicts the jurors
much better than they predict each other is simply better than they are.

A jury that agrees no more than guessers do convicts nobody.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from weighin.core import Round, State
from weighin.methods.trust.auto.credit import supported
from weighin.methods.trust.auto.voters import Profile, Voter

_MEMORY = 0.98  # a round, so about 50 rounds
_STANDARD_ERRORS = 2.0  # by which jurors must beat chance
_BENEFIT_OF_DOUBT = 2.0  # standard errors that are added to A, so that a small jury seldom convicts
_EXPLAINED, _UNEXPLAINED = -0.15, -0.04  # on a scale from a flawless agent (0) to an ordinary juror (1)
_OUTCLASSED, _FAR_OUTCLASSED = 1.65, 1.9  # A / J


class Jury(NamedTuple):
    matches: float = 0.0  # between jurors, beyond chance, out of...
    meetings: float = 0.0  # ...this many comparisons
    noise: float = 0.0  # the variance of `matches`, had the jurors guessed
    graded: float = 0.0  # the share of recent rounds with feedback, which needs no jury

    @property
    def coherence(self) -> float:
        """J, at the low end of what the evidence allows."""
        return min(0.99, (self.matches - _STANDARD_ERRORS * sqrt(self.noise)) / (self.meetings + 2))

    def suspicion(self, record: Profile) -> float:
        """From 0 if skill would explain this agent's lockstep, to 1 if it would not."""
        coherence = self.coherence
        if coherence <= 0:
            return self.graded
        fit = record.matches / (record.meetings + 0.01) if record.matches > 0 else 0.0
        fit += _BENEFIT_OF_DOUBT * sqrt(abs(fit * (1 - fit)) / (record.meetings + 1))
        shortfall = (1 - fit * fit / coherence) / (1 - coherence)
        unexplained = (shortfall - _EXPLAINED) / (_UNEXPLAINED - _EXPLAINED)
        ordinary = (_FAR_OUTCLASSED - fit * self.meetings / self.matches) / (_FAR_OUTCLASSED - _OUTCLASSED)
        return max(self.graded, min(1.0, unexplained, ordinary))


def jury_of(state: State) -> Jury:
    return Jury._make(state["jury"]) if state else Jury()


def guess_rate(round: Round) -> float:
    """How often two guessers would give the same answer."""
    task = round.task
    return 1 / len(task.choices) if task.format == "choice" and len(task.choices) > 1 else 0.0


def poll_jury(jury: Jury, round: Round, voters: Sequence[Voter]) -> tuple[Jury, list[tuple[float, float]]]:
    """The jury after this round, and each voter's new `matches` and `meetings`."""
    chance = guess_rate(round)
    backing: dict[str, float] = {}
    for voter in voters:
        backing[voter.key] = backing.get(voter.key, 0.0) + voter.independence
    jurors = sum(backing.values())
    support = supported(round, backing)
    matches = meetings = 0.0
    fits = []
    for voter in voters:
        own, record = voter.independence, voter.record
        met = jurors - own if jurors > own else 0.0
        matched = (support[voter.key] - own - chance * met) / (1 - chance)
        matches += own * matched / 2
        meetings += own * met / 2
        fits.append((record.matches * _MEMORY + matched, record.meetings * _MEMORY + met))
    graded = sum([voter.graded for voter in voters]) / len(voters)
    return Jury(
        jury.matches * _MEMORY + matches,
        jury.meetings * _MEMORY + meetings,
        jury.noise * _MEMORY + meetings * chance / (1 - chance),
        jury.graded + 0.1 * (graded - jury.graded),
    ), fits
