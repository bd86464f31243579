"""Reputation as one running mean."""

from collections.abc import Mapping
from dataclasses import dataclass

from weighin.core import Round, Standing, State
from weighin.methods.trust.top import TopVote


@dataclass(frozen=True)
class SingleMetric(TopVote):
    """An agent's reputation is the mean quality of its answers, and 0.5 before the first."""

    def update(self, state: State, round: Round, quality: Mapping[str, float]) -> State:
        learned = dict(state)
        for agent, value in quality.items():
            total, count = state.get(agent, (0.0, 0))
            learned[agent] = [total + value, count + 1]
        return learned

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        total, count = state.get(agent, (0.0, 0))
        return Standing(total / count if count else 0.5, count)
