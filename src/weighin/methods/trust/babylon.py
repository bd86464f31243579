"""A composite score, reconstructed after the Babylon project's."""

from collections.abc import Mapping
from dataclasses import dataclass

from weighin.core import Round, Standing, State
from weighin.methods.trust.top import TopVote

_FULLY_ACTIVE = 50  # tasks


@dataclass(frozen=True)
class Babylon(TopVote):
    """Reputation is 0.4 performance + 0.4 feedback + 0.2 activity.

    Performance is the share of answers with quality of a half or more, and feedback is the mean quality;
    both start at 0.5. Activity grows with each task, up to 50.
    """

    def update(self, state: State, round: Round, quality: Mapping[str, float]) -> State:
        learned = dict(state)
        for agent, value in quality.items():
            wins, total, count = state.get(agent, (0, 0.0, 0))
            learned[agent] = [wins + (value >= 0.5), total + value, count + 1]
        return learned

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        wins, total, count = state.get(agent, (0, 0.0, 0))
        performance, feedback = (wins / count, total / count) if count else (0.5, 0.5)
        return Standing(0.4 * performance + 0.4 * feedback + 0.2 * min(count / _FULLY_ACTIVE, 1), count)
