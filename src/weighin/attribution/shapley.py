"""Shapley values: what each player adds, on average over the orders in which the team could form."""

from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from math import comb, fsum, sqrt
from random import Random
from statistics import fmean, stdev
from typing import TypeAlias

from weighin.core import InputError

Coalition: TypeAlias = frozenset[str]

_MOST_EXACT, _MOST_SAMPLED = 10, 200  # players
_SAMPLED_COALITIONS = 4000
_FEWEST_ORDERS = 20


class Shapley:
    """Lists the `coalitions` whose worth it needs, and then shares out the whole team's."""

    def __init__(self, players: Sequence[str], chance: Random) -> None:
        self._players = players = sorted(players)
        if len(players) > _MOST_SAMPLED:
            raise InputError(
                f"shapley takes at most {_MOST_SAMPLED} agents, not {len(players)}; explain by vote"
            )
        self._sampled = len(players) > _MOST_EXACT
        count = max(_FEWEST_ORDERS, _SAMPLED_COALITIONS // (2 * len(players))) if self._sampled else 0
        drawn = [chance.sample(players, len(players)) for _ in range(count)]
        # An order is paired with its reverse, since who is early in one is late in the other.
        self._pairs = [(order, order[::-1]) for order in drawn]

    @property
    def coalitions(self) -> set[Coalition]:
        if self._sampled:
            return {each for pair in self._pairs for order in pair for each in _forming(order)}
        sizes = range(len(self._players) + 1)
        return {frozenset(each) for size in sizes for each in combinations(self._players, size)}

    def values(self, worth: Mapping[Coalition, float]) -> dict[str, tuple[float, float]]:
        """Each player's value and its 95% margin. Sampled or not, the values add up to the team's gain."""
        if not self._sampled:
            return {player: (self._exact(player, worth), 0.0) for player in self._players}
        gains = [(_gains(one, worth), _gains(other, worth)) for one, other in self._pairs]
        samples = {p: [(one[p] + other[p]) / 2 for one, other in gains] for p in self._players}
        return {p: (fmean(each), 1.96 * stdev(each) / sqrt(len(each))) for p, each in samples.items()}

    def _exact(self, player: str, worth: Mapping[Coalition, float]) -> float:
        count = len(self._players)
        return fsum(
            (worth[before | {player}] - worth[before]) / (count * comb(count - 1, len(before)))
            for before in self.coalitions
            if player not in before
        )


def _forming(order: Sequence[str]) -> list[Coalition]:
    return [frozenset(order[:size]) for size in range(len(order) + 1)]


def _gains(order: Sequence[str], worth: Mapping[Coalition, float]) -> dict[str, float]:
    steps = zip(order, pairwise(_forming(order)), strict=True)
    return {player: worth[after] - worth[before] for player, (before, after) in steps}
