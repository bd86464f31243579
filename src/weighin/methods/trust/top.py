"""The vote of the k best, which the reputation baselines share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from weighin.core import InputError, Round, Standing, State, Truth, Weighing
from weighin.methods.trust.quality import observed_quality

_TIE_SCALE = 1e12  # scores that differ by rounding error alone are tied


def top_k(round: Round, scores: Mapping[str, float], k: int) -> set[str]:
    """The `k` names with the highest scores. Ties for the last seats are drawn by lot."""
    if len(scores) <= k:
        return set(scores)
    levels = {name: int(score * _TIE_SCALE + 0.5) for name, score in scores.items()}
    cut = sorted(levels.values())[-k]
    above = [name for name, level in levels.items() if level > cut]
    tied = sorted(name for name, level in levels.items() if level == cut)
    if len(above) + len(tied) > k:
        tied = round.chance("top k").sample(tied, k - len(above))
    return {*above, *tied}


def check_seats(k: int) -> None:
    if k < 1:
        raise InputError(f"k is the number of agents that vote, so it must be at least 1, not {k}")


@dataclass(frozen=True)
class TopVote(ABC):
    """The `k` voters with the best records vote, weighted by them. Every voter's record is updated."""

    k: int = 7

    def __post_init__(self) -> None:
        check_seats(self.k)

    @abstractmethod
    def standing(self, state: State, agent: str, domain: str) -> Standing: ...

    @abstractmethod
    def update(self, state: State, round: Round, quality: Mapping[str, float]) -> State:
        """The state after these agents gave answers of this quality."""

    def score(self, state: State, agent: str) -> float:
        """The agent's weight, if it gets a seat."""
        return self.standing(state, agent, "").reputation

    def weigh(self, state: State, round: Round) -> Weighing:
        scores = {agent: self.score(state, agent) for agent in round.votes}
        weights = self._seat(round, scores)
        left_out = f", not in the top {self.k}"
        reasons = {
            agent: (f"track record {score:.2f}{'' if agent in weights else left_out}",)
            for agent, score in scores.items()
        }
        return Weighing(weights, reasons)

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        scores = {agent: self.score(state, agent) for agent in round.votes} if truth is None else {}
        quality = observed_quality(round, self._seat(round, scores), truth)
        return self.update(state, round, quality) if quality else state

    def _seat(self, round: Round, scores: Mapping[str, float]) -> dict[str, float]:
        seated = top_k(round, scores, self.k)
        # A team that has never been right must still answer.
        hopeless = not any(scores.values())
        return {agent: 1.0 if hopeless else score for agent, score in scores.items() if agent in seated}
