"""TrueSkill (Herbrich, Minka and Graepel, 2006), in Weng and Lin's closed Thurstone-Mosteller form (2011)."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from math import erfc, exp, pi, sqrt

from weighin.core import Round, Standing, State
from weighin.methods.trust.top import TopVote

# The usual scale, centred on 0 instead of 25.
SIGMA = 25 / 3  # doubt about a newcomer's skill
BETA = SIGMA / 2  # spread of one performance around the skill
TAU = SIGMA / 100  # drift of skill between tasks
DRAW_MARGIN = 0.6745 * sqrt(2) * BETA  # equals draw half of the time: both right, or both wrong

_NEWCOMER = (0.0, SIGMA**2, 0)
_ROOT_2, _ROOT_2PI = sqrt(2), sqrt(2 * pi)
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class TrueSkill(TopVote):
    """Each task is a match between every two agents, won by the better answer or drawn.

    An agent moves by the mean of its head-to-head updates. They all rest on its one answer; their sum
    would leave a team of ten certain of every skill after a single task.
    Reputation is the chance of outperforming an average agent.
    """

    def update(self, state: State, round: Round, quality: Mapping[str, float]) -> State:
        opponents = len(quality) - 1
        if not opponents:
            return state
        ranked = sorted(quality, key=lambda agent: (-quality[agent], agent))
        records = [state.get(agent, _NEWCOMER) for agent in ranked]
        players = [(i, quality[ranked[i]], mu, old + TAU**2) for i, (mu, old, _) in enumerate(records)]
        push, shrink = [0.0] * len(ranked), [0.0] * len(ranked)
        for (i, quality_i, mu_i, var_i), (j, quality_j, mu_j, var_j) in combinations(players, 2):
            spread = sqrt(var_i + var_j + 2 * BETA * BETA)
            outcome = _draw if quality_i == quality_j else _win
            v, w = outcome((mu_i - mu_j) / spread, DRAW_MARGIN / spread)
            v, w = v / spread, w / (spread * spread * spread)
            push[i] += v
            push[j] -= v
            shrink[i] += w
            shrink[j] += w
        learned = dict(state)
        for i, _, mu, variance in players:
            learned[ranked[i]] = [
                mu + variance * push[i] / opponents,
                variance * (1 - variance**1.5 * shrink[i] / opponents),
                records[i][2] + 1,
            ]
        return learned

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        return Standing(self.score(state, agent), state.get(agent, _NEWCOMER)[2])

    def score(self, state: State, agent: str) -> float:
        mu, variance, _ = state.get(agent, _NEWCOMER)
        return erfc(-mu / sqrt(variance + 2 * BETA * BETA) / _ROOT_2) / 2


def _win(lead: float, margin: float) -> tuple[float, float]:
    """V and W: how far a win moves the mean, and how much variance it removes."""
    x = lead - margin
    chance = erfc(-x / _ROOT_2) / 2
    if chance < _NEGLIGIBLE:
        return -x, 1.0
    v = exp(-x * x / 2) / _ROOT_2PI / chance
    return v, v * (v + x)


def _draw(lead: float, margin: float) -> tuple[float, float]:
    """V and W for a draw."""
    gap = abs(lead)
    high, low = margin - gap, -margin - gap
    chance = (erfc(-high / _ROOT_2) - erfc(-low / _ROOT_2)) * (_ROOT_2PI / 2)
    if chance < _NEGLIGIBLE:
        v, w = high, 1.0
    else:
        at_high, at_low = exp(-high * high / 2), exp(-low * low / 2)
        v = (at_low - at_high) / chance
        w = (high * at_high - low * at_low) / chance + v * v
    return (-v if lead < 0 else v), w
