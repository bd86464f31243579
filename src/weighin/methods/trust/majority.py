"""The plain vote."""

from dataclasses import dataclass

from weighin.core import Round, Standing, State, Truth, Weighing
from weighin.methods.trust.quality import observed_quality


@dataclass(frozen=True)
class Majority:
    """One agent, one vote. Reputation is its smoothed mean quality: shown, and never used."""

    def weigh(self, state: State, round: Round) -> Weighing:
        votes = round.votes
        return Weighing(dict.fromkeys(votes, 1.0), dict.fromkeys(votes, ("equal vote",)))

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        learned = dict(state)
        for agent, quality in observed_quality(round, self.weigh(state, round).weights, truth).items():
            total, count = state.get(agent, (0.0, 0))
            learned[agent] = [total + quality, count + 1]
        return learned

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        total, count = state.get(agent, (0.0, 0))
        return Standing((total + 1) / (count + 2), count)
