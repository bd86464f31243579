"""A round of verdicts on two candidates. A judge weighs by how seldom it flips with their order.

`python -m benchmarks.judges --split tune` is what the constants were chosen on.
"""

from math import exp, fsum, log, sqrt

from weighin.core import Round, State, Truth, leader, tally
from weighin.methods.trust.auto.juries import Jury

_LEFT, _LEFT_GRADED = 0.998, 0.995  # after a round, and after a truth
_BORROWED = 30  # observations that a domain takes from the others
_USUALLY_STEADY, _STEADY_ROUNDS = 0.75, 2  # the prior on a judge's consistency, and its weight
_MOST_STEADY = 0.95
_GRADED_ROUNDS = 10  # truths that count as much as what its consistency suggests
_LEAST = 0.03  # log-odds


class PairJury(Jury):
    def __init__(self, state: State, round: Round, domain: str) -> None:
        super().__init__(state, round, domain)
        self._voters = [p for p in round.proposals if p.key is not None]
        judged = {p.agent: self._judge(p.agent) for p in self._voters}
        self.weights = {agent: weight for agent, (weight, _) in judged.items()}
        self.reasons = {agent: reasons for agent, (_, reasons) in judged.items()}
        # Judges share mistakes, so their log-odds add up only in part.
        temper = sqrt(max(1.0, fsum(self.weights.values()) ** 2 / fsum(w * w for w in self.weights.values())))
        totals = tally(round, {p.agent: self.weights[p.agent] * p.steadiness for p in self._voters})
        totals = {key: total for key, total in totals.items() if total}
        top = max(totals.values(), default=0.0)
        odds = {key: exp((total - top) / temper) for key, total in totals.items()}
        everything = fsum(odds.values()) + exp(-top / temper) * (len(odds) < 2)
        self._chances = {key: each / everything for key, each in odds.items()}
        self._winner = leader(round, totals) or self._voters[0].key or ""
        self.chance = self._chances.get(self._winner, 0.0)

    def _judge(self, agent: str) -> tuple[float, tuple[str, ...]]:
        """The log-odds that a verdict which it gives in both orders is right, and why."""
        rounds, steady = self._sums("orders", agent, 2, _BORROWED)
        consistency = (steady + _STEADY_ROUNDS * _USUALLY_STEADY) / (rounds + _STEADY_ROUNDS)
        # A coin is consistent half of the time.
        suggested = 0.6 * max(_log_odds(min(max(consistency, 0.5), _MOST_STEADY)), 0.15) ** 1.5
        graded, right = self._sums("true orders", agent, 2, _BORROWED)
        share = (right + _GRADED_ROUNDS / (1 + exp(-suggested))) / (graded + _GRADED_ROUNDS)
        reasons = [f"gives one verdict in both orders of {steady / rounds:.0%} of pairs"] if rounds else []
        reasons += [f"estimated {share:.0%} right when it does"] if graded else []
        return max(_log_odds(share), _LEAST), tuple(reasons or ["no record yet"])

    def _credits(self) -> dict[str, float]:
        return self._chances

    def _was_right(self, truth: Truth) -> bool | None:
        return truth.grades[self._winner] >= 1 if self._winner in truth.grades else None

    def _tables(self, truth: Truth | None) -> State:
        twice = {p.agent: (1, p.steadiness) for p in self.round.layers[0] if p.lean is not None}
        graded = {
            p.agent: (p.steadiness, p.steadiness * truth.grades[p.key])
            for p in self._voters
            if truth and p.key and p.key in truth.grades and p.steadiness
        }
        return {
            "orders": self._added("orders", twice, _LEFT),
            "true orders": self._added("true orders", graded, _LEFT_GRADED),
        }


def _log_odds(chance: float) -> float:
    return log(chance / (1 - chance))
