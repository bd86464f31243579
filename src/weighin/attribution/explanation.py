"""What `explain` returns."""

from dataclasses import asdict, dataclass, field
from typing import Any

from weighin.attribution.yardstick import Measure
from weighin.core import Usage


@dataclass(frozen=True, slots=True)
class Shift:
    """The effect of one agent on another that heard it."""

    name: str
    answer: Any
    without: Any  # its answer when the first agent is left out
    effect: float


@dataclass(frozen=True, slots=True)
class Credit:
    """The effect of one agent on the team."""

    name: str
    answer: Any  # its own
    without: Any  # the team's answer when it is left out
    effect: float
    margin: float = 0.0  # half the width of a sampled effect's 95% interval
    others: tuple[Shift, ...] = ()  # empty unless they were asked again
    usage: Usage = field(default_factory=Usage)  # what finding this out cost, now or earlier


@dataclass(frozen=True, slots=True)
class Explanation:
    """Each agent's effect on one decision.

    With truth an effect is a `contribution`: the grade with the agent less the grade without, from -1 to 1.
    Without truth it is an `influence`: how much the answer changes, or for Shapley the agent's share in it.
    """

    id: str
    by: str
    measure: Measure
    answer: Any  # the team's
    score: float | None  # its grade, where the truth is known
    agents: tuple[Credit, ...]
    usage: Usage = field(default_factory=Usage)  # spent by this call: nothing, if the results were stored
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The explanation as JSON values, as `--json` prints it."""
        data = asdict(self)
        agents = [credit | {"others": list(credit["others"])} for credit in data["agents"]]
        return data | {"agents": agents, "notes": list(self.notes)}
