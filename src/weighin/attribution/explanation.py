"""What `explain` returns."""

from dataclasses import asdict, dataclass, field
from typing import Any

from weighin.attribution.yardstick import Measure
from weighin.core import Usage


@dataclass(frozen=True, slots=True)
class Shift:
    """The effect of one agent on another that heard it."""

    name: str
    """The agent that heard the one that is left out."""
    answer: Any
    """Its last answer in the decision."""
    without: Any
    """Its answer when the other agent is left out."""
    effect: float
    """The other agent's effect on its answer, in the explanation's `measure`."""


@dataclass(frozen=True, slots=True)
class Credit:
    """The effect of one agent on the team."""

    name: str
    """The agent's name."""
    answer: Any
    """The agent's own answer."""
    without: Any
    """The team's answer when this agent is left out."""
    effect: float
    """Its effect on the team's answer, in the explanation's `measure`."""
    margin: float = 0.0
    """Half the width of the effect's 95% interval, if that was sampled; otherwise 0."""
    others: tuple[Shift, ...] = ()
    """Its effect on each other agent; empty unless they were asked again."""
    usage: Usage = field(default_factory=Usage)
    """What finding this out cost, now or earlier."""


@dataclass(frozen=True, slots=True)
class Explanation:
    """Each agent's effect on one decision.

    With truth an effect is a `contribution`: the grade with the agent less the grade without, from -1 to 1.
    Without truth it is an `influence`: how much the answer changes, or for Shapley the agent's share in it.
    """

    id: str
    """The decision's id."""
    by: str
    """How the effects were found: `vote`, `shapley`, `introspec` or `exact`."""
    measure: Measure
    """`contribution` if the effects are changes in how right the answer is; `influence` if no truth is
    known."""
    answer: Any
    """The team's answer that is explained."""
    score: float | None
    """How right that answer is, from 0 to 1; None if no truth is known."""
    agents: tuple[Credit, ...]
    """Each agent's effect."""
    usage: Usage = field(default_factory=Usage)
    """What this request spent, which is nothing if the results were stored."""
    notes: tuple[str, ...] = ()
    """What to keep in mind when reading the effects."""

    def to_dict(self) -> dict[str, Any]:
        """The explanation as JSON values, as `--json` prints it."""
        data = asdict(self)
        agents = [credit | {"others": list(credit["others"])} for credit in data["agents"]]
        return data | {"agents": agents, "notes": list(self.notes)}
