"""The rule's beliefs, in words."""

from collections.abc import Mapping, Sequence

from weighin.trust.auto.skill import Difficulty, has_dropped
from weighin.trust.auto.voters import Record, Voter, trust_in

_NAMED = 4  # partners; a longer list ends in a count


def reasons_for(voter: Voter, judged: float, difficulty: Difficulty) -> tuple[str, ...]:
    """Why a voter has its weight. `judged` is the factor that ratings and a verifier put on it."""
    record = voter.record
    if record.rounds:
        accuracy = difficulty.accuracy(record.skill + voter.edge)
        reasons = [f"estimated {int(100 * accuracy + 0.5)}% right, from {record.rounds} judged so far"]
    else:
        reasons = ["no record yet"]
    if voter.weight < 0.85 * judged * voter.trust:
        names = [partner.name for partner, echo in voter.echoes if echo >= voter.echo / 2]
        reasons.append(f"moves in lockstep with {_listed(names)}, so they share a vote")
    if record.turned > 0.5:
        reasons.append(
            f"recent answers look wrong; weight cut by {min(0.99, 1 - trust_in(1, record.turned)):.0%}"
        )
    if not 0.9 < judged < 1.1:
        reasons.append(f"its answer was scored {'above' if judged > 1 else 'below'} the others")
    return tuple(reasons)


def warnings_for(record: Record, lockstep: Mapping[str, float]) -> tuple[str, ...]:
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
