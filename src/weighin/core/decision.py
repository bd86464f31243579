"""What the team returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from weighin.core.chat import Usage
from weighin.core.pickling import unpickle


@dataclass(frozen=True, slots=True)
class Vote:
    """One asked agent's part in a decision."""

    name: str
    answer: Any  # None if it failed or its reply is unreadable
    weight: float  # its share of the team's weight
    reputation: float  # after this decision
    notes: tuple[str, ...] = ()  # the reasons for its weight
    text: str = ""  # its whole reply
    error: str | None = None  # why its call failed
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True, slots=True)
class Decision:
    """The team's answer, how sure it is, who said what, and what it cost."""

    id: str
    answer: Any
    text: str | None  # the reply of `agent`, or the answer in words if it was voted in parts
    agent: str | None  # who gave or wrote the answer, or the nearest member to an answer voted in parts
    confidence: float
    status: Literal["ok", "degraded", "no_answer"]
    agents: tuple[Vote, ...]
    usage: Usage = field(default_factory=Usage)
    method: str = ""
    format: str = ""
    domain: str = ""
    notes: tuple[str, ...] = ()
    ref: str = field(default="", compare=False)  # unique, unlike `id`, and never reused
    suggestion: Mapping[str, Any] | None = field(default=None, hash=False)  # what an abstention held back
    user: str | None = None
    metadata: Any = field(default=None, hash=False)
    basis: int = 0  # the pieces of feedback that `confidence` rests on; at 0 it comes from agreement alone
    spread: float | None = None  # of a `score`: the weighted standard deviation of the judges' scores
    field_confidence: Mapping[str, float] | None = field(default=None, hash=False)  # of a `json` object
    # What a minority held that the answer does not say, each as {"agents": [...], "text": ...}.
    dissent: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)

    __setstate__ = unpickle

    def to_dict(self) -> dict[str, Any]:
        """The decision as JSON values, as `--json` prints it."""
        agents = [
            shallow_dict(vote) | {"notes": list(vote.notes), "usage": shallow_dict(vote.usage)}
            for vote in self.agents
        ]
        return shallow_dict(self) | {
            "agents": agents,
            "usage": shallow_dict(self.usage),
            "notes": list(self.notes),
            "dissent": list(self.dissent),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Decision":
        """The inverse of `to_dict`."""
        agents = tuple(Vote(**_revived(vote)) for vote in data["agents"])
        return cls(**_revived({**data, "agents": agents, "dissent": tuple(data.get("dissent", ()))}))


def shallow_dict(value: Any) -> dict[str, Any]:
    # `dataclasses.asdict` deep-copies, which costs more than deciding does.
    return {name: getattr(value, name) for name in value.__slots__}


def _revived(data: Mapping[str, Any]) -> dict[str, Any]:
    return {**data, "notes": tuple(data["notes"]), "usage": Usage(**data["usage"])}
