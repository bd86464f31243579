"""What the engine tells its listeners while it works on a question."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from weighin.core.chat import Usage
from weighin.core.record import Record
from weighin.core.round import Proposal


@dataclass(frozen=True, slots=True)
class Asked:
    agent: str
    purpose: str  # "answer", "debate", ...


@dataclass(frozen=True, slots=True)
class Replied:
    proposal: Proposal  # not read yet; it holds the error if the call failed
    purpose: str = "answer"


@dataclass(frozen=True, slots=True)
class Called:
    """A call has begun, for any purpose: also for a rating or a check, which nobody is `Asked` for."""

    agent: str
    purpose: str
    patience: float  # the seconds of silence after which it is given up
    is_resting: bool  # so it will fail at once


@dataclass(frozen=True, slots=True)
class Returned:
    """That call is over, however it ended."""

    agent: str
    purpose: str
    timed_out: bool


@dataclass(frozen=True, slots=True)
class Token:
    """The next piece of the team's answer, while it is written. Only a question that streams has any.

    Once there is one, the pieces are all the text that there is to show. Tool calls wait for the decision.
    """

    text: str


@dataclass(frozen=True, slots=True)
class Decided:
    record: Record  # already in the log


@dataclass(frozen=True, slots=True)
class Spent:
    """Calls outside a decision. It may come after `Decided`, or in place of it."""

    usage: Mapping[str, Usage]  # by agent


Event: TypeAlias = Asked | Replied | Called | Returned | Token | Decided | Spent
Listener: TypeAlias = Callable[[Event], None]
