"""The voters of one round as arrays. The network hears a dozen at most, so a large team is split."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import ceil
from zlib import crc32

import numpy as np

from weighin.core import Round
from weighin.methods.trust.auto.tables import Array

LARGEST_PANEL = 12
SPLITS = 512  # ways for a panel to split, whose arrays are cached


class Votes:
    """How some answers stand to each other. Rounds that split alike share one, so it is never changed."""

    def __init__(self, agreement: Array) -> None:
        self.agreement = agreement
        self.support = agreement.sum(1)  # in votes, its own included
        self.rival = ((1 - agreement) * self.support).max(1)  # of the strongest other answer
        self.others = max(len(agreement) - 1, 1)
        self.backed = (self.support - 1) / self.others


class Panel:
    """Agents that voted, with their last answers and their opening ones."""

    def __init__(self, round: Round, agents: list[str]) -> None:
        self.round, self.agents = round, agents
        last = round.votes
        self.keys = self.opening_keys = keys = [last[agent] for agent in agents]
        self.final = self.opening = votes_of(round, keys)
        if round.earlier:
            first = {p.agent: p.key for p in round.earlier[0] if p.key is not None}
            # One that had no answer of its own agreed with nobody.
            self.opening_keys = [first.get(agent, f"\0{agent}") for agent in agents]
            self.opening = votes_of(round, self.opening_keys)
        self.same = (_exact(tuple(map(keys.index, keys))) if round.closeness else self.final).agreement

    def graded(self, grades: Mapping[str, float]) -> tuple[Array, Array]:
        """How right and how wrong each opening answer was. Both are 0 where feedback does not say."""
        keys = self.opening_keys
        right = np.array([grades.get(key, 0.0) for key in keys])
        return right, np.array([key in grades for key in keys]) - right


def panels_of(round: Round) -> list[Panel]:
    """The same team is always split alike, in an order that has nothing to do with how it is listed."""
    agents = sorted(round.votes)
    count = ceil(len(agents) / LARGEST_PANEL)
    if count > 1:
        agents.sort(key=lambda agent: crc32(ascii(agent).encode()))
    return [Panel(round, agents[start::count]) for start in range(count)]


def agreement_of(round: Round, keys: Sequence[str], others: Sequence[str]) -> Array:
    return np.array([[round.agreement(key, other) for other in others] for key in keys])


def votes_of(round: Round, keys: list[str]) -> Votes:
    return Votes(agreement_of(round, keys, keys)) if round.closeness else _exact(tuple(map(keys.index, keys)))


@lru_cache(SPLITS)
def _exact(split: tuple[int, ...]) -> Votes:
    numbers = np.array(split)
    return Votes((numbers[:, None] == numbers).astype(float))
