"""How sure to be: a logistic curve over the evidence of one round, which feedback keeps adjusting."""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

from weighin.core import Round, State
from weighin.methods.trust.auto.credit import Odds
from weighin.methods.trust.auto.jury import guess_rate
from weighin.methods.trust.auto.skill import Difficulty
from weighin.methods.trust.auto.voters import Voter

# A logistic regression, fitted on the tuning tasks of the benchmark, in log-odds for each unit of...
_BASE = 0.15
_LEAD = 0.78  # the log-odds of the leading answer,
_TOTAL = -0.18  # the log of all the weight,
_GUESSING = -1.7  # the chance that two guessers agree,
_SILENCE = -1.05  # the share of those asked that gave no vote,
_HARDNESS = -0.22  # and the difficulty of recent questions.
# Newcomers' weights are low and alike, so on a team's first questions a lead says more than its size.
_NEW_BASE, _NEW_LEAD = 0.45, 0.45
_DOUBT = 1.0  # the odds that nobody is right
_DRIFT = 0.0005


def evidence_for_leader(round: Round, voters: Sequence[Voter], difficulty: Difficulty) -> float:
    """The log-odds that the best-supported answer is right, before any feedback on this team."""
    odds = Odds(round, voters)
    top = max(odds.support.values())
    lead = (
        top * top / (_DOUBT + min([odds.against(key) for key, each in odds.support.items() if each == top]))
    )
    newness = 5 / (5 + difficulty.rounds)
    return (
        _BASE
        + _NEW_BASE * newness
        + (_LEAD + _NEW_LEAD * newness) * max(-8.0, min(8.0, log(lead)))
        + _TOTAL * log(sum([voter.weight for voter in voters]))
        + _GUESSING * guess_rate(round)
        + _SILENCE * (1 - len(voters) / len(round.proposals))
        + _HARDNESS * difficulty.mean
    )


class Calibration(NamedTuple):
    shift: float = 0.0
    slope: float = 1.0
    shift_variance: float = 0.2
    slope_variance: float = 0.05

    def confidence(self, evidence: float) -> float:
        return 1 / (1 + exp(-self.shift - self.slope * evidence))

    def including(self, evidence: float, grade: float) -> "Calibration":
        """After one Kalman step towards the grade that the team's answer got."""
        expected = self.confidence(evidence)
        shift, slope, shift_variance, slope_variance = self
        information = expected * (1 - expected)
        damping = 1 / (1 + information * (shift_variance + slope_variance * evidence**2))
        step, shrink = (grade - expected) * damping, information * damping
        return Calibration(
            shift + shift_variance * step,
            max(0.1, slope + slope_variance * evidence * step),
            min(_PRIOR.shift_variance, shift_variance * (1 - shift_variance * shrink) + _DRIFT),
            min(
                _PRIOR.slope_variance,
                slope_variance * (1 - slope_variance * evidence**2 * shrink) + _DRIFT / 10,
            ),
        )


_PRIOR = Calibration()


def calibration_of(state: State) -> Calibration:
    return Calibration._make(state["calibration"]) if state else _PRIOR
