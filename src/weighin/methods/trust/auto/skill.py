"""Skill, and turning.

A sound agent is right with log-odds of skill + edge in the domain - the question's difficulty (a Rasch
model). Difficulty is fitted to each round, so an easy win earns almost nothing, and an agent that is asked
only the hard questions loses nothing by it. Skill is a slow estimate. Beside it runs a fast one: the chance
that the agent has turned, and now throws some of the answers that it could get right.
"""

from collections.abc import Sequence
from math import exp, log, sqrt
from typing import NamedTuple

from weighin.core import State
from weighin.methods.trust.auto.voters import NEWCOMER, Profile, Voter, revised

_DIFFICULTY_VARIANCE = 10.0
_GRADED, _GUESSED = (
    0.77,
    0.24,
)  # what a round is worth, in independent observations, with feedback and without
_DRIFT = 0.0005  # variance that skill gains in each round
_FADE = 0.9995  # which, with the drift, keeps skill bounded and old evidence revisable
_FADE_SQUARED = _FADE**2
_THROWN, _SEEN_THROWN = (
    0.66,
    0.24,
)  # the share of right answers that a turned agent loses, and seems to without feedback
_TURNING, _RETURNING = 0.001, 0.007  # chances in each round
_NEVER_CERTAIN = 0.999
_HEALING = 1.2  # the most that the chance of being sound can grow in a round
_PROVED = 10  # rounds before an agent has a level to fall from


class Difficulty(NamedTuple):
    """Of the questions lately. It turns skill into a share of right answers, for people."""

    mean: float = 0.0
    variance: float = 0.0
    rounds: int = 0

    def including(self, difficulty: float) -> "Difficulty":
        rate, gap = max(1 / (self.rounds + 2), 0.005), difficulty - self.mean
        return Difficulty(
            self.mean + rate * gap, (1 - rate) * (self.variance + rate * gap**2), self.rounds + 1
        )

    def accuracy(self, skill: float) -> float:
        return 1 / (1 + exp((self.mean - skill) / sqrt(1 + 0.39 * self.variance)))


def difficulty_of(state: State) -> Difficulty:
    return Difficulty._make(state["difficulty"]) if state else Difficulty()


def reputation(record: Profile, edge: float, difficulty: Difficulty) -> float:
    """The share of right answers to expect, less for any suspicion beyond a newcomer's."""
    sound = min(1.0, (1 - _THROWN * record.turned) / (1 - _THROWN * NEWCOMER.turned))
    return difficulty.accuracy(record.skill + edge) * sound


def has_dropped(record: Profile) -> bool:
    """Suspicion alone is no drop: an agent that was always weak has runs of misses too."""
    return record.peak is not None and record.peak - record.skill > (0 if record.turned > 0.9 else 0.6)


def learn_peak(record: Profile) -> float | None:
    """Skill counts as proved at the low end of its estimate, and only while the agent is above suspicion."""
    peak = None if record.peak is None else record.peak - 0.002
    if record.rounds < _PROVED or record.turned > NEWCOMER.turned:
        return peak
    proved = record.skill - sqrt(record.variance)
    return proved if peak is None or proved > peak else peak


def fit_difficulty(voters: Sequence[Voter]) -> float:
    """The difficulty at which the voters would expect the credit they got, by Newton's method."""
    odds = [voter.odds for voter in voters]
    credit = sum([voter.credit for voter in voters])
    difficulty = sum(map(log, odds)) / len(odds) - log((credit + 0.3) / (len(odds) - credit + 0.3))
    for _ in range(2):
        hurdle = exp(difficulty)
        excess, slope = -credit - difficulty / _DIFFICULTY_VARIANCE, 1 / _DIFFICULTY_VARIANCE
        for each in odds:
            expected = each / (each + hurdle)
            excess += expected
            slope += expected * (1 - expected)
        difficulty += max(-2.0, min(2.0, excess / slope))
    return difficulty


def learn_skill(voter: Voter, odds: float) -> tuple[float, float, list[float]]:
    """Skill, its variance and the domain's edge after one Kalman step, shared by their variances.

    `odds` are those of the voter being right on a question as hard as this one.
    """
    skill, variance, edge_variance = voter.record.skill, voter.record.variance, voter.edge_variance
    expected = odds / (1 + odds)
    worth = _GRADED if voter.graded else _GUESSED
    information = worth * expected * (1 - expected)
    damping = 1 / (1 + information * (variance + edge_variance))
    step, shrink = worth * (voter.credit - expected) * damping, information * damping
    skill = skill * _FADE + variance * step
    variance = variance * (1 - variance * shrink) * _FADE_SQUARED + _DRIFT
    edge = [
        voter.edge * _FADE + edge_variance * step,
        edge_variance * (1 - edge_variance * shrink) * _FADE_SQUARED + _DRIFT / 5,
    ]
    return skill, variance, edge


def learn_turned(voter: Voter, odds: float) -> float:
    """A miss is evidence of turning as far as the agent should have been right.

    Skill alone cannot catch agents that lie only when the lie would win, because they pass every clear test.
    What shows them is defying outsiders together, so that is taken as a chance of having just turned.
    """
    credit = voter.credit
    before, thrown = voter.record.turned, _THROWN if voter.graded else _SEEN_THROWN
    turned = revised(before, credit * (1 - thrown) + (1 - credit) * (1 + thrown * odds))
    turning = _TURNING + (1 - _TURNING) * voter.echo * voter.defiance
    turned = turned * (1 - _RETURNING) + (1 - turned) * turning * _NEVER_CERTAIN
    scar = 1 - (1 - before) * _HEALING
    return turned if turned > scar else scar
