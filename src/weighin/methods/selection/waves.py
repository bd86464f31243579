"""Ask in waves, best value first, until more answers are unlikely to change the result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import exp, hypot, sqrt
from random import Random
from statistics import fmean
from typing import Protocol, runtime_checkable

from weighin.core import InputError, Round, Seat, State, TrustRule, Weighing, tally, vote

_AUDIT_SIZE = 7  # enough for outsiders to outvote a bloc of three
_AUDIT_RATE, _EARLY_AUDITS, _ALARMED_AUDITS = 0.03, 1.0, 2.0
_EXPLORING = 0.6  # standard errors; a full Thompson draw explores more than it repays
_WAITING = 0.13  # the part of an average price that stands for time
_YOUNG = 40  # rounds, at which a record is half believed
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

    def alarm(self, state: State) -> float:
        """How far the most trusted agents are in doubt, from 0 to 1."""

    def collusion(self, state: State) -> float:
        """How clearly the team holds a bloc, from 0 to 1."""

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
            rate = _AUDIT_RATE + _EARLY_AUDITS / (seen + 2) + _ALARMED_AUDITS * rule.alarm(state) ** 2
            if round.chance("audit", seen).random() < rate:
                wave += queue.at_random(_AUDIT_SIZE - opening)
            return wave
        votes = len(round.votes)
        if votes < opening:
            return queue.best(opening - votes, needed=not votes)
        weighing = rule.weigh(state, round)
        worth = _worth_asking(round, weighing, queue.reserve()) * _wariness(rule, state, round, weighing)
        price = self._price_of_doubt() * sqrt(queue.next_price())
        if worth < price:
            return []
        # Waves grow, so that a hard question does not wait on a long chain of calls.
        return queue.best(max(1 + (worth > 2 * price), votes // 2))

    def _price_of_doubt(self) -> float:
        """The least chance of a better answer that is worth another wave of agents at the average price."""
        return 0.11 * sqrt((1 - self.care) / (self.care + 1e-9)) ** 3


def _worth_asking(round: Round, weighing: Weighing, reserve: float) -> float:
    """The chance that the leading answer is wrong, times a rough chance that the reserve could unseat it."""
    first, second, *_ = [*sorted(tally(round, weighing.weights).values(), reverse=True), 0.0]
    swing = reserve / (reserve + first - second) if reserve else 0.0
    return (1 - (weighing.confidence or 0.0)) * swing**4


def _wariness(rule: Forecaster, state: State, round: Round, weighing: Weighing) -> float:
    """A factor of 1 or more on that chance, for reasons to doubt the weights themselves.

    They are a young record, an alarm, a bloc in the team, and leaders that tend to agree whatever is right.
    """
    leader = vote(round, weighing.weights)
    backers = [agent for agent, key in round.votes.items() if key == leader]
    overlaps = [rule.overlap(state, agent) for agent in backers[1:]]
    repeated = max([each.get(other, 0.0) for each in overlaps for other in backers], default=0.0)
    youth = 1 + _YOUNG / (rule.experience(state) + 1)
    return youth * exp(4 * rule.alarm(state) + 4 * rule.collusion(state) + 8 * repeated)


class _Queue:
    """The agents not yet asked."""

    def __init__(self, rule: Forecaster, state: State, round: Round, seats: Sequence[Seat]) -> None:
        self._rule, self._state = rule, state
        self._groups = {seat.name: seat.group for seat in seats}
        self._prices = _relative_prices(seats)
        self._prospects = rule.prospects(state, round.task.domain, sorted(self._groups))
        self._novelty = dict.fromkeys(self._prospects, 1.0)
        # The count of rounds is in the seed, or a repeated prompt would always get the same agents.
        self._chance: Random = round.chance("wave", len(round.proposals), rule.experience(state))
        for proposal in round.proposals:
            if proposal.key is not None:
                self._discount(proposal.agent, proposal.group)

    def reserve(self) -> float:
        """The weight that the best of them could throw behind one answer, if they vote independently."""
        return hypot(*nlargest(_RESERVE, [self._expected(name) for name in self._novelty]))

    def next_price(self) -> float:
        """The price of the best value among them, where the team's average is 1."""
        return self._prices[max(self._novelty, key=lambda name: self._expected(name) / self._prices[name])]

    def best(self, count: int, needed: bool = True) -> list[str]:
        """The best value for money. Unless an answer is `needed`, those that keep failing are left alone."""
        luck = {
            name: exp(self._chance.gauss(0, _EXPLORING * error)) / self._prices[name]
            for name, (_, error, answering) in self._prospects.items()
            if name in self._novelty and (needed or answering > 0.2)
        }
        wave: list[str] = []
        while luck and len(wave) < count:
            wave.append(max(luck, key=lambda name: luck[name] * self._expected(name)))
            del luck[wave[-1]], self._novelty[wave[-1]]
            self._discount(wave[-1], self._groups[wave[-1]])
        return wave

    def at_random(self, count: int) -> list[str]:
        """A sample that leans to the cheap. One that keeps failing is tried seldom, but never given up."""
        draws = {
            name: self._chance.expovariate(self._prices[name] ** -2)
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
            self._novelty[name] *= 1 - 0.95 * overlap.get(name, declared)


def _relative_prices(seats: Sequence[Seat]) -> dict[str, float]:
    """An unknown price counts as the average. A free agent still takes time, so no price is quite zero."""
    known = [seat.cost for seat in seats if seat.cost is not None]
    mean = fmean(known) if known else 0.0
    shares = {seat.name: seat.cost / mean if mean and seat.cost is not None else 1.0 for seat in seats}
    return {name: _WAITING + (1 - _WAITING) * share for name, share in shares.items()}
