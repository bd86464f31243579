"""DyLAN's vote and its agent importance score (arXiv 2310.02170)."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import fsum

from weighin.core import Round, Standing, State, Truth, Weighing
from weighin.methods.trust.quality import observed_quality

DROPPED = "dropped"
"""The signal that names the agents that left the network before its last layer."""


@dataclass(frozen=True)
class DyLAN:
    """The agents of the last layer have a vote each. Reputation is mean importance: shown, and never used.

    1. The last layer's agents with the team's answer (or the right one, given feedback) share a credit of 1.
    2. Each passes its credit back to the layer before, in proportion to the ratings that it gave there.
    3. An agent's importance is its mean credit over the layers, so a team's add up to 1.
    """

    def weigh(self, state: State, round: Round) -> Weighing:
        votes, dropped = round.votes, round.signals.get(DROPPED, {})
        voters = votes.keys() - dropped.keys() or votes.keys()
        reasons = {agent: ("equal vote" if agent in voters else "not in the last layer",) for agent in votes}
        return Weighing({agent: 1.0 for agent in votes if agent in voters}, reasons)

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        weights = self.weigh(state, round).weights
        quality = observed_quality(round, weights, truth)
        scores = importance(round, {agent: each for agent, each in quality.items() if agent in weights})
        learned = dict(state)
        for agent in quality:
            total, count = state.get(agent, (0.0, 0))
            learned[agent] = [total + scores.get(agent, 0.0), count + 1]
        return learned

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        total, count = state.get(agent, (0.0, 0))
        return Standing(min(1.0, total / count) if count else 0.0, count)


def importance(round: Round, quality: Mapping[str, float]) -> dict[str, float]:
    """Each agent's share in the outcome, given the quality of the last layer's answers."""
    credit = _shares(quality)
    layers = [credit]
    for layer in reversed(range(len(round.earlier))):
        passed: dict[str, float] = {}
        for rater, amount in sorted(credit.items()):
            given = {r.agent: r.score for r in round.ratings if r.rater == rater and r.layer == layer}
            # Nobody rates itself, so its own last answer counts as much as the best of the others.
            for agent, share in _shares(given | {rater: max(given.values(), default=0.0) or 1.0}).items():
                passed[agent] = passed.get(agent, 0.0) + amount * share
        layers.append(credit := passed)
    return {agent: fsum(each.get(agent, 0.0) for each in layers) / len(layers) for agent in credit}


def _shares(amounts: Mapping[str, float]) -> dict[str, float]:
    total = fsum(amounts.values())
    return {name: amount / total for name, amount in amounts.items()} if total else {}
