"""Settings, checked when they are made."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any, Self

from weighin.core import Agent, InputError
from weighin.core.limits import MAX_AGENTS, MAX_ROUNDS, is_name
from weighin.methods import DEFAULT_METHOD, Method, find_method, with_settings
from weighin.methods.steps.debate import DEBATE_MODES
from weighin.providers import EMBEDDED_TEAM


class _Checked:
    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in _CHECKS and not _CHECKS[name][0](value):
                raise InputError(f"{name} must be {_CHECKS[name][1]}, not {value!r:.60}")

    def but(self, **changes: Any) -> Self:
        """A copy with the changes that are not None."""
        given = {name: value for name, value in changes.items() if value is not None}
        return replace(self, **given) if given else self  # type: ignore[type-var]


@dataclass(frozen=True)
class Options(_Checked):
    """How a question is decided. A team has defaults, and each question may differ."""

    method: str | Method = DEFAULT_METHOD
    rounds: int | None = None  # None is the method's own number
    debate: str = "always"  # or "until-agreed", or "if-split": only when the opening answers differ
    care: float | None = None
    k: int | None = None
    min_confidence: float = 0.0
    budget_per_question: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.tuned_method.name:
            raise InputError("a Method needs a name to keep its reputation under: pass Method(..., name=...)")

    @cached_property
    def tuned_method(self) -> Method:
        """The method, with `care` and `k` given to its selector if that has such a field."""
        method = find_method(self.method) if isinstance(self.method, str) else self.method
        dials = {name: value for name in ("care", "k") if (value := getattr(self, name)) is not None}
        return replace(method, selector=with_settings(method.selector, dials)) if dials else method


@dataclass(frozen=True)
class Config(_Checked):
    """Everything that makes a team."""

    agents: tuple[Agent, ...] = tuple(EMBEDDED_TEAM)
    options: Options = field(default_factory=Options)
    name: str = "default"  # teams that share a store keep their own reputation and budget
    store: str | None = None  # None keeps nothing
    timeout: float | None = None  # by default a minute, or ten for an embedded model
    budget: float | None = None
    verifier: Agent | str | None = None  # an agent's name, or a model of its own
    unconfined_code: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.agents) <= MAX_AGENTS:
            raise InputError(f"a team has 1 to {MAX_AGENTS} agents, not {len(self.agents)}")

    @property
    def names_agents(self) -> bool:
        """False when the team is the default one."""
        return self.agents != tuple(EMBEDDED_TEAM)


def _number(low: float, high: float = inf, kind: Any = int | float) -> Callable[[Any], bool]:
    return lambda x: isinstance(x, kind) and not isinstance(x, bool) and low <= x <= high and abs(x) < 2**63


def _optional(holds: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: value is None or holds(value)


_CHECKS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "method": (lambda value: isinstance(value, str | Method), "a method's name"),
    "rounds": (_optional(_number(0, MAX_ROUNDS, int)), f"a whole number from 0 to {MAX_ROUNDS}"),
    "debate": (lambda value: value in DEBATE_MODES, f"one of {', '.join(DEBATE_MODES)}"),
    "care": (_optional(_number(0, 1)), "a number from 0 (cheapest) to 1 (most careful)"),
    "k": (_optional(_number(1, kind=int)), "a whole number from 1 up"),
    "min_confidence": (_number(0, 1), "a number from 0 to 1"),
    "budget_per_question": (_optional(_number(0)), "US dollars, from 0 up"),
    "seed": (_number(-inf, kind=int), "a whole number"),
    "name": (is_name, "one short line of text"),
    "store": (_optional(lambda value: isinstance(value, str) and bool(value)), "a file's path or a URL"),
    "timeout": (_optional(_number(1e-3)), "a number of seconds above 0"),
    "budget": (_optional(_number(0)), "US dollars, from 0 up"),
    "verifier": (_optional(lambda value: isinstance(value, Agent | str)), "an agent's or a model's name"),
    "unconfined_code": (lambda value: isinstance(value, bool), "true or false"),
}
