"""Whether the agents that are asked first can still be left unchecked.

Two trusted agents that agree end most live questions. If they turn together, only a wide round shows it, so
each time that one contradicts them the alarm rises, and the selector audits more.
"""

from collections.abc import Sequence
from operator import attrgetter

from weighin.core import State
from weighin.methods.trust.auto.voters import Voter

_WIDE = 5  # voters
_RATE = 0.5


def alarm_of(state: State) -> float:
    return float(state.get("alarm", 0.0))


def learn_alarm(state: State, voters: Sequence[Voter]) -> float:
    """Call it once the voters have their credit."""
    alarm = alarm_of(state)
    if len(voters) < _WIDE:
        return alarm
    *_, second, first = sorted(voters, key=attrgetter("trust"))
    if first.key != second.key:
        return alarm
    against = [voter.key for voter in voters if voter.key != first.key]
    backers = len(voters) - len(against)
    matched = len(against) >= backers and max(map(against.count, against)) >= backers
    vindicated = first.graded and first.credit == 1
    return alarm + _RATE * ((matched and not vindicated) - alarm)
