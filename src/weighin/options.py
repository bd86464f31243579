"""How a question is decided. The config, `Team`, the command line and the server take these from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, Self

from weighin.core import InputError
from weighin.core.limits import MAX_ROUNDS

if TYPE_CHECKING:
    from weighin.methods import Method


@dataclass(frozen=True)
class Spec:
    """What a setting means, and the values that it takes."""

    meaning: str
    kind: type
    wanted: str  # the valid values, in words
    low: float = -inf
    high: float = inf
    among: tuple[str, ...] = ()

    def allows(self, value: Any) -> bool:
        if self.kind not in (int, float):
            return isinstance(value, self.kind) and value != "" and (not self.among or value in self.among)
        is_number = isinstance(value, int | self.kind) and not isinstance(value, bool)
        return is_number and self.low <= value <= self.high and abs(value) < 2**63


def setting(default: Any, meaning: str, kind: type, wanted: str, **limits: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(meaning, kind, wanted, **limits)})


class Settings:
    """A dataclass whose `setting` fields are checked when it is made."""

    @classmethod
    def specs(cls) -> Mapping[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls) if each.metadata}  # type: ignore[arg-type]

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            value = getattr(self, name)
            if value is not getattr(type(self), name) and not self._allows(name, spec, value):
                raise InputError(f"{name} must be {spec.wanted}, not {value!r:.60}")

    def _allows(self, name: str, spec: Spec, value: Any) -> bool:
        return spec.allows(value)

    def but(self, **changes: Any) -> Self:
        """A copy with the changes that are not None."""
        given = {name: value for name, value in changes.items() if value is not None}
        return replace(self, **given) if given else self  # type: ignore[type-var]


@dataclass(frozen=True)
class Options(Settings):
    """A team has defaults for these, and each question may differ."""

    method: "str | Method" = setting(
        "auto",
        "How the team decides: auto, route, council, majority, drf, minirep, debate, ...",
        str,
        "a method's name",
    )
    rounds: int | None = setting(
        None,
        "Rounds of debate after the opening one. By default the method's own number.",
        int,
        f"a whole number from 0 to {MAX_ROUNDS}",
        low=0,
        high=MAX_ROUNDS,
    )
    debate: str = setting(
        "always",
        "When to run those rounds: always, until-agreed or if-split.",
        str,
        "one of always, until-agreed, if-split",
        among=("always", "until-agreed", "if-split"),
    )
    care: float | None = setting(
        None,
        "For auto and route: the price of a wrong answer, from 0, the cheapest, to 1, the most careful.",
        float,
        "a number from 0 (cheapest) to 1 (most careful)",
        low=0,
        high=1,
    )
    k: int | None = setting(None, "For drf: how many agents to ask.", int, "a whole number from 1 up", low=1)
    min_confidence: float = setting(
        0.0, "The team abstains below this, from 0 to 1.", float, "a number from 0 to 1", low=0, high=1
    )
    budget_per_question: float | None = setting(
        None, "The most that one question may cost, in US dollars.", float, "US dollars, from 0 up", low=0
    )
    seed: int = setting(0, "Fixes tie-breaks and the sampling of agents.", int, "a whole number")
    deadline: float | None = setting(
        None,
        "Seconds for one question. The team then answers from the replies that it has.",
        float,
        "a number of seconds above 0",
        low=1e-3,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.tuned_method.name:
            raise InputError("a Method needs a name to keep its reputation under: pass Method(..., name=...)")

    def _allows(self, name: str, spec: Spec, value: Any) -> bool:
        from weighin.methods import Method

        return spec.allows(value) or (name == "method" and isinstance(value, Method))

    @cached_property
    def tuned_method(self) -> "Method":
        """The method, with `care` and `k` given to its selector if that has such a field."""
        # Imported late, since `weighin --help` reads this module.
        from weighin.methods import find_method, with_settings

        method = find_method(self.method) if isinstance(self.method, str) else self.method
        dials = {name: value for name in ("care", "k") if (value := getattr(self, name)) is not None}
        return replace(method, selector=with_settings(method.selector, dials)) if dials else method
