"""EigenTrust (Kamvar, Schlosser and Garcia-Molina, 2003), over agreement between agents."""

from collections.abc import Mapping
from dataclasses import dataclass

from weighin.core import InputError, Round, Standing, State
from weighin.methods.trust.top import TopVote


@dataclass(frozen=True)
class EigenTrust(TopVote):
    """An agent is trusted as far as trusted agents have agreed with its good answers.

    1. Each round adds agreement(i, j) * quality(j) to i's local trust in j, so a shared mistake earns none.
    2. C is local trust with each row scaled to sum to 1. An agent that trusts nobody trusts p, the uniform.
    3. Global trust solves t = (1 - a) C't + a p.

    The state holds, for each agent, [n * t, observations, local trust in the others].
    """

    pre_trust: float = 0.15  # a

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.pre_trust <= 1:
            raise InputError(f"pre_trust must be above 0 and at most 1, not {self.pre_trust}")

    def update(self, state: State, round: Round, quality: Mapping[str, float]) -> State:
        votes = round.votes
        local = {agent: record[2] for agent, record in state.items()}
        earned_from = {
            key: {j: gain for j, value in quality.items() if (gain := value * round.agreement(key, votes[j]))}
            for key in set(votes.values())
        }
        for i, key in votes.items():
            row = local[i] = dict(local.get(i, {}))
            for j, gain in earned_from[key].items():
                if j != i:
                    row[j] = row.get(j, 0.0) + gain
        return {
            agent: [trust, (state[agent][1] if agent in state else 0) + (agent in quality), local[agent]]
            for agent, trust in self._global_trust(local).items()
        }

    def score(self, state: State, agent: str) -> float:
        """Global trust as a multiple of the average, which is what a newcomer gets."""
        return float(state[agent][0]) if agent in state else 1.0

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        trust = self.score(state, agent)
        return Standing(trust / (1 + trust), state[agent][1] if agent in state else 0)

    def _global_trust(self, local: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
        import numpy as np

        names = sorted(local)
        size = len(names)
        rows = np.array([[local[i].get(j, 0.0) for j in names] if local[i] else [1.0] * size for i in names])
        passed_on = (1 - self.pre_trust) * rows.T / rows.sum(axis=1)
        trust = np.linalg.solve(np.eye(size) - passed_on, np.full(size, self.pre_trust))
        # The last digits depend on the machine's linear algebra, and a replay must not.
        return dict(zip(names, trust.round(10).tolist(), strict=True))
