"""What the engine tells its listeners while it works on a question."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from weighin.core.record import Record
from weighin.core.round import Proposal


@dataclass(frozen=True, slots=True)
class Asked:
    agent: str
    purpose: str  # "answer", "debate", ...


@dataclass(frozen=True, slots=True)
class Replied:
    proposal: Proposal  # not read yet; it holds the error if the call failed


@dataclass(frozen=True, slots=True)
class Decided:
    record: Record  # already in the log


Event: TypeAlias = Asked | Replied | Decided
Listener: TypeAlias = Callable[[Event], None]
