"""The rule's beliefs, in words."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from weighin.methods.trust.auto.skill import Difficulty, has_dropped
from weighin.methods.trust.auto.voters import Profile, Voter, trust_in

_NAMED = 4  # partners; a longer list ends in a count


def reasons_for(voter: Voter, judged: float, difficulty: Difficulty) -> tuple[str, ...]:
    """Why a voter has its weight. `judged` is the factor that ratings and a verifier put on it."""
    skill, _, turned, _, rounds, _, _, _, _ = voter.record
    percent = int(100 * difficulty.accuracy(skill + voter.edge) + 0.5)
    reasons: tuple[str, ...] = (
        f"estimated {percent}% right, from {rounds} judged so far" if rounds else "no record yet",
    )
    if voter.echoes and voter.weight < 0.85 * judged * voter.trust:
        least = voter.echo / 2
        reasons += (_sharing(*[partner.name for partner, echo in voter.echoes if echo >= least]),)
    if turned > 0.5:
        reasons += (f"recent answers look wrong; weight cut by {int(100 - 100 * trust_in(1, turned))}%",)
    if not 0.9 < judged < 1.1:
        reasons += (f"its answer was scored {'above' if judged > 1 else 'below'} the others",)
    return reasons


@lru_cache(maxsize=256)
def _sharing(*partners: str) -> str:
    return f"moves in lockstep with {_listed(partners)}, so they share a vote"


def warnings_for(record: Profile, lockstep: Mapping[str, float]) -> tuple[str, ...]:
    warnings = []
    if bloc := [other for other, level in lockstep.items() if level > 0.6]:
        warnings.append(f"moves in lockstep with {_listed(bloc)}")
    if has_dropped(record):
        warnings.append("quality has dropped")
    elif record.turned > 0.9:
        warnings.append("recent answers look wrong")
    if record.answering < 0.5:
        warnings.append("most recent calls gave no vote")
    return tuple(warnings)


def _listed(names: Sequence[str]) -> str:
    *most, last = sorted(names)
    if len(most) >= _NAMED + 1:
        most, last = most[:_NAMED], f"{len(names) - _NAMED} more"
    return f"{', '.join(most)} and {last}" if most else last
