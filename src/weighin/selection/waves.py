"""Ask in waves, best value first, until more answers are unlikely to change the result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import exp, hypot
from random import Random
from statistics import fmean
from typing import Protocol, runtime_checkable

from weighin.core import InputError, Round, Seat, State, TrustRule, tally

_AUDIT_SIZE = 7  # enough for outsiders to outvote a bloc of three
_AUDIT_RATE, _EARLY_AUDITS = 0.04, 2.0
_RESERVE = 6  # unasked agents that count as able to change the result


@runtime_checkable
class Forecaster(TrustRule, Protocol):
    """A rule that can say what an agent's answer would be worth before it is paid for."""

    def prospects(
        self, state: State, domain: str, agents: Iterable[str]
    ) -> Mapping[str, tuple[float, float, float]]:
        """Each agent's weight, the standard error of its log, and its chance of giving a vote."""

    def overlap(self, state: State, agent: str) -> Mapping[str, float]:
        """How far other agents would only repeat this one, from 0 to 1."""

    def experience(self, state: State) -> int:
        """How many rounds the rule has seen."""


@dataclass(frozen=True)
class Waves:
    """`care` runs from 0, which mostly asks one agent, to 1, which asks everyone.

    Agents are ranked by a draw from the belief about their weight (Thompson sampling), for their price, less
    what they would repeat of those already asked. Now and then an audit asks a wider group picked at random:
    a pair that is never checked could agree on anything.
    """

    care: float = 0.5

    def __post_init__(self) -> None:
        if not 0 <= self.care <= 1:
            raise InputError(f"care must be from 0 (cheapest) to 1 (ask everyone), not {self.care}")

    def next_wave(self, rule: TrustRule, state: State, round: Round, seats: Sequence[Seat]) -> Sequence[str]:
        if not isinstance(rule, Forecaster):
            raise InputError("asking in waves needs the auto rule; give this method another selector")
        if self.care == 1 or not seats:
            return [seat.name for seat in seats]
        queue = _Queue(rule, state, round, seats)
        opening = 1 if self.care < 0.2 else 2 if self.care < 0.8 else 3
        if not round.proposals:
            wave, seen = queue.best(opening), rule.experience(state)
            if round.chance("audit", seen).random() < _AUDIT_RATE + _EARLY_AUDITS / (seen + 2):
                wave += queue.at_random(_AUDIT_SIZE - opening)
            return wave
        votes = len(round.votes)
        if votes < opening:
            return queue.best(opening - votes, needed=not votes)
        worth, price = _worth_asking(rule, state, round, queue.reserve()), self._price_of_doubt()
        if worth < price:
            return []
        # Waves grow, so that a hard question does not wait on a long chain of calls.
        return queue.best(max(1 + (worth > 3 * price), votes // 2))

    def _price_of_doubt(self) -> float:
        """The least chance of a better answer that is worth another wave."""
        return 0.12 * ((1 - self.care) / (self.care + 1e-9)) ** 1.5


def _worth_asking(rule: TrustRule, state: State, round: Round, reserve: float) -> float:
    """The chance that the leading answer is wrong, times a rough chance that the reserve could unseat it."""
    weighing = rule.weigh(state, round)
    first, second, *_ = [*sorted(tally(round, weighing.weights).values(), reverse=True), 0.0]
    swing = reserve / (reserve + first - second) if reserve else 0.0
    return (1 - (weighing.confidence or 0.0)) * swing**2


class _Queue:
    """The agents not yet asked."""

    def __init__(self, rule: Forecaster, state: State, round: Round, seats: Sequence[Seat]) -> None:
        self._rule, self._state = rule, state
        self._groups = {seat.name: seat.group for seat in seats}
        self._prices = _relative_prices(seats)
        self._prospects = rule.prospects(state, round.task.domain, sorted(self._groups))
        self._novelty = dict.fromkeys(self._prospects, 1.0)
        # The count of rounds is in the seed, or a prompt that is asked daily would always get the same agents.
        self._chance: Random = round.chance("wave", len(round.proposals), rule.experience(state))
        for proposal in round.proposals:
            if proposal.key is not None:
                self._discount(proposal.agent, proposal.group)

    def reserve(self) -> float:
        """The weight that the best of them could throw behind one answer, if they vote independently."""
        return hypot(*nlargest(_RESERVE, [self._expected(name) for name in self._novelty]))

    def best(self, count: int, needed: bool = True) -> list[str]:
        """The best value for money. Unless an answer is `needed`, those that keep failing are left alone."""
        luck = {
            name: exp(self._chance.gauss(0, error)) / self._prices[name]
            for name, (_, error, answering) in self._prospects.items()
            if name in self._novelty and (needed or answering > 0.2)
        }
        wave = []
        while luck and len(wave) < count:
            wave.append(max(luck, key=lambda name: luck[name] * self._expected(name)))
            del luck[wave[-1]], self._novelty[wave[-1]]
            self._discount(wave[-1], self._groups[wave[-1]])
        return wave

    def at_random(self, count: int) -> list[str]:
        """A sample that leans to the cheap. One that keeps failing is tried seldom, but never given up."""
        draws = {
            name: self._chance.expovariate(1 / self._prices[name])
            for name in self._novelty
            if self._chance.random() < self._prospects[name][2] + 0.25
        }
        return sorted(draws, key=draws.__getitem__)[:count]

    def _expected(self, name: str) -> float:
        weight, _, answering = self._prospects[name]
        return weight * answering * self._novelty[name]

    def _discount(self, asked: str, group: str) -> None:
        overlap = self._rule.overlap(self._state, asked)
        for name in self._novelty:
            declared = 0.5 if group and group == self._groups[name] else 0.0
            self._novelty[name] *= 1 - 0.9 * overlap.get(name, declared)


def _relative_prices(seats: Sequence[Seat]) -> dict[str, float]:
    """An unknown price counts as the average. A free agent still takes time, so no price is quite zero."""
    known = [seat.cost for seat in seats if seat.cost is not None]
    mean = fmean(known) if known else 0.0
    return {seat.name: 0.05 + (seat.cost / mean if mean and seat.cost is not None else 1.0) for seat in seats}
