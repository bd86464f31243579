"""MiniRep's numbers."""

from dataclasses import dataclass, fields
from math import inf

from weighin.core import InputError
from weighin.methods.trust.top import check_seats

_UNBOUNDED = ("k", "prior", "sharpness")


@dataclass(frozen=True)
class Settings:
    # The paper's.
    k: int = 7
    prior: float = 12.0  # observations' worth of middling quality that every agent starts with
    fall: float = 0.30
    rise: float = 0.08

    # Ours. docs/methods/minirep.md says how each was chosen.
    sharpness: float = 2.0  # the power that history is raised to
    support_penalty: float = 0.25  # the share of its weight that a proposal loses with no support
    verifier_penalty: float = 0.6  # and if the verifier rejects it
    verifier_share: float = 0.2  # of quality; the rest is support
    risk_decay: float = 0.9
    likeness_rate: float = 0.3
    alike: float = 0.9  # the running share of equal answers over which two agents count as one

    def __post_init__(self) -> None:
        check_seats(self.k)
        for name in (field.name for field in fields(Settings)):
            value, most = getattr(self, name), inf if name in _UNBOUNDED else 1
            if not 0 <= value <= most or value == inf:
                allowed = "a number from 0 up" if most == inf else "from 0 to 1"
                raise InputError(f"MiniRep's {name} must be {allowed}, not {value}")
        if not self.prior:
            raise InputError("MiniRep's prior must be over 0, or a new agent has no reputation")
