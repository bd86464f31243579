"""The Beta reputation system (Jøsang and Ismail, 2002)."""

from collections.abc import Mapping
from dataclasses import dataclass

from weighin.core import InputError, Round, Standing, State
from weighin.methods.trust.top import TopVote


@dataclass(frozen=True)
class Beta(TopVote):
    """Reputation is the mean of Beta(good + 1, bad + 1). Quality q adds q to good and 1 - q to bad."""

    forgetting: float = 1.0  # the share of old evidence that each new observation leaves

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.forgetting <= 1:
            raise InputError(f"forgetting must be from 0 to 1, not {self.forgetting}")

    def update(self, state: State, round: Round, quality: Mapping[str, float]) -> State:
        learned = dict(state)
        for agent, value in quality.items():
            good, bad = state.get(agent, (0.0, 0.0))
            learned[agent] = [self.forgetting * good + value, self.forgetting * bad + (1 - value)]
        return learned

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        good, bad = state.get(agent, (0.0, 0.0))
        return Standing((good + 1) / (good + bad + 2), good + bad)
