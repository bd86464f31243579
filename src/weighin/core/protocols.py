"""The pure parts of a method: whom to trust, and whom to ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from weighin.core.pickling import unpickle
from weighin.core.round import Round, Truth

State: TypeAlias = Mapping[str, Any]
"""What a rule has learned: JSON values only, `{}` at first, and never changed in place."""


@dataclass(frozen=True, slots=True)
class Weighing:
    """A rule's view of one round."""

    weights: Mapping[str, float]  # by agent, on any scale, never negative; left out means 0
    reasons: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by agent, for people
    winner: str | None = None  # an answer key, from a rule that does not end in the weighted vote
    confidence: float | None = None  # that the winner is right; by default its share of the vote
    notes: tuple[str, ...] = ()  # about the round as a whole
    basis: int | None = None  # how many pieces of feedback `confidence` rests on; by default none
    level: float | None = None  # of the team's `score`, from a rule that corrects its judges
    is_track_record: bool = False  # `confidence` says how earlier answers did, and nothing of this one

    __setstate__ = unpickle


@dataclass(frozen=True, slots=True)
class Standing:
    """What a rule thinks of one agent."""

    reputation: float  # from 0 to 1
    rounds: float = 0  # how many observations that rests on
    warnings: tuple[str, ...] = ()
    lockstep: Mapping[str, float] = field(default_factory=dict)  # with other agents, from 0 to 1


class TrustRule(Protocol):
    """Turns history and evidence into weights. All three methods are pure.

    Write a rule as a frozen dataclass: its `repr` tells the store when cached reputation is out of date.
    """

    def weigh(self, state: State, round: Round) -> Weighing:
        """Each agent's say in this round."""

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        """The state after this round. Called once a round, with its feedback if there is any."""

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        """The record of one agent, seen before or not."""


@dataclass(frozen=True, slots=True)
class Seat:
    """An agent that can be asked this question."""

    name: str
    group: str = ""
    cost: float | None = None  # its bid, or the expected price of its answer; None if unknown
    seconds: float | None = None  # that its answers have been taking; None before it is first timed

    __setstate__ = unpickle


class Selector(Protocol):
    """Chooses who is asked, and when to stop asking."""

    def next_wave(self, rule: TrustRule, state: State, round: Round, seats: Sequence[Seat]) -> Sequence[str]:
        """Whom to ask next, given the answers so far. `seats` are those not yet asked. Empty stops."""
