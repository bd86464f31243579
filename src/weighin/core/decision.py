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
    """The agent's name."""
    answer: Any
    """The answer that was read from its reply; None if its call failed or no answer could be read."""
    weight: float
    """Its share of the team's weight in this decision, from 0 to 1."""
    reputation: float
    """How far the method trusts it in this domain, after this decision."""
    notes: tuple[str, ...] = ()
    """The reasons for its weight, and any remarks on its call."""
    text: str = ""
    """Its whole reply."""
    error: str | None = None
    """Why its call failed; None if it did not."""
    usage: Usage = field(default_factory=Usage)
    """What its calls for this decision used."""


@dataclass(frozen=True, slots=True)
class Decision:
    """The team's answer, how sure it is, who said what, and what it cost."""

    id: str
    """The id that came with the question, or else a new one."""
    answer: Any
    """The team's answer; None if it has none or holds it back."""
    text: str | None
    """The reply of `agent`, or the answer in words if it was voted in parts."""
    agent: str | None
    """Who gave or wrote the answer, or the nearest member to an answer that was voted in parts."""
    confidence: float
    """How sure the team is of its answer, from 0 to 1; 0 if it gives none."""
    status: Literal["ok", "degraded", "no_answer"]
    """`ok`; `degraded` if an asked agent has no vote or no chair could write; or `no_answer`."""
    agents: tuple[Vote, ...]
    """Each asked agent's answer and weight."""
    usage: Usage = field(default_factory=Usage)
    """What all the calls for this decision used."""
    method: str = ""
    """The name of the method that decided."""
    format: str = ""
    """The kind of answer that was asked for, such as `choice` or `math`."""
    domain: str = ""
    """The subject that reputation is kept under."""
    notes: tuple[str, ...] = ()
    """Remarks for people on how the decision went."""
    ref: str = field(default="", compare=False)
    """A name for this decision that, unlike `id`, is unique and never reused."""
    suggestion: Mapping[str, Any] | None = field(default=None, hash=False)
    """The `answer` that the team held back, with its `confidence`; None if it held none back."""
    user: str | None = None
    """Whose question it was, if the asker said."""
    metadata: Any = field(default=None, hash=False)
    """Whatever the asker sent to be kept with the decision."""
    basis: int = 0
    """How many pieces of feedback `confidence` rests on; at 0 it comes from agreement alone."""
    spread: float | None = None
    """For a `score`, the weighted standard deviation of the judges' scores."""
    field_confidence: Mapping[str, float] | None = field(default=None, hash=False)
    """For a `json` object, how well the value of each voted field is backed, from 0 to 1."""
    dissent: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)
    """What a minority held that the answer does not say, each point with its `agents` and its `text`."""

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
