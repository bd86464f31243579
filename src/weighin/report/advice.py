"""What to do about each agent, in dollars; or why there is no advice."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from weighin.attribution.worth import Worth
from weighin.core.money import dollars


@dataclass(frozen=True, slots=True)
class Advice:
    """What to do about an agent."""

    action: Literal["repair", "drop", "keep"] | None
    """`repair` an agent that is down, `drop` a spare one, or `keep` one that helps. Null is no advice."""
    text: str
    """The advice with its reason and its dollars, or why there is none. It is for people, and may change."""


def advise(name: str, worth: Worth | None, down: Collection[str], dropped: str | None) -> Advice:
    """`down` are the members in an outage, and `dropped` is the one that is best dropped."""
    if name in down:
        return Advice("repair", f"Repair or remove {name}: the team is deciding without it.")
    if worth is None:
        return _none("it has taken part in no decision that it could be left out of")
    effect, is_graded = worth.effect, worth.measure == "contribution"
    bill = f"{dollars(1000 * (worth.cost or 0))} on every 1,000 questions that it is asked"
    costs = f"costs {bill}" if worth.cost else "is free" if worth.cost == 0 else "has an unknown price"
    harm = f"it costs the team {-100 * effect.mean:.1f} right answers in 100"
    if worth.droppable:
        saving = f" to save {bill}" if worth.cost else ""
        if worth.is_harmful:
            return Advice("drop", f"Drop {name}{saving}: {harm}.")
        loss = f"at most {max(100 * effect.high, 0.1):.1f} answers in 100"
        return Advice("drop", f"Drop {name}{saving}, at no measurable loss ({loss}).")
    if is_graded and effect.low > 0:
        return Advice(
            "keep", f"Keep {name}: it adds {100 * effect.mean:.1f} right answers in 100, and {costs}."
        )
    if down:
        return _none(f"it may be needed while {', '.join(sorted(down))} cannot answer")
    if not (worth.cost or worth.is_harmful):
        return _none(f"it does no measurable harm, and {costs}")
    if worth.obstacle == "verifier":
        return _none(f"it is also the verifier, whose worth is not measured. It {costs}")
    if worth.obstacle is None and dropped:
        finding = harm if worth.is_harmful else "it looks spare"
        return _none(f"{finding}, but may be needed once {dropped} is dropped. It {costs}")
    if worth.obstacle == "persuasion":
        return _none(f"it may have persuaded others in debate. It {costs}")
    basis = f"{worth.decisions:,} decision{'' if worth.decisions == 1 else 's'}"
    doubt = (
        f"{basis} with a truth cannot yet show whether it helps or harms the team"
        f" ({100 * effect.low:+.1f} to {100 * effect.high:+.1f} right answers in 100)"
        if is_graded
        else f"by {basis}, it changes up to {100 * effect.high:.1f} answers in 100; feedback would tell how"
    )
    return _none(f"{doubt}. It {costs}")


def _none(why: str) -> Advice:
    return Advice(None, f"No advice: {why}.")


ROUTED = _none("this method asks one agent at a time, so nobody can be left out")
NOT_A_MEMBER = _none("it is not in the config")
