"""Who moves with whom.

Each pair of agents is either free or locked (copying, colluding, or the same model), and may switch. Agreeing
is evidence of a lock only as far as the shared answer looks wrong: by feedback, or else because the rest of
the team says otherwise. A pair that has often been locked has a habit, and is believed sooner the next time.
"""

from collections.abc import Sequence

from weighin.core import Round, State
from weighin.methods.trust.auto.credit import supported
from weighin.methods.trust.auto.jury import Jury
from weighin.methods.trust.auto.voters import Voter

# Stored as pairs[a][b] = [lock, habit], with a < b. Before any evidence, they are these:
_DECLARED = (0.7, 0.0)  # in one declared group
_STRANGERS = (0.22, 0.0)  # when one of them is new
_FREE = (0.02, 0.0)  # for pairs that were not worth remembering

_SAME = 0.9  # answers this close count as one
# How often a free pair shares an answer, for each time that a locked pair does: one that all others
# reject, and one that feedback calls wrong. The second is common, for hard questions fool everyone alike.
_FREE_DISSENT, _FREE_MISTAKE = 0.1, 0.4
_LOCKED_SPLIT = 0.03  # how often a locked pair splits, for each time that a free pair does
_LOCKING, _RELAPSE, _UNLOCKING = 0.015, 0.04, 0.02  # chances in each round; relapse is at full habit
_HABIT_RATE = 0.033
_CLEAR_HABIT = 0.1
_HARMLESS = 0.29  # a lock this likely costs no weight, so that a cold start is the plain vote
_QUORUM = 3.2  # outside weight that does not dissent, so that a few faint dissenters surprise little
_ECHO = 2.0  # at 1 a bloc would keep one whole vote, which still tips close rounds


def strength(lock: float) -> float:
    return (lock - _HARMLESS) / (1 - _HARMLESS) if lock > _HARMLESS else 0.0


def discount(state: State, round: Round, voters: Sequence[Voter], jury: Jury | None) -> None:
    """Make voters in lockstep share a vote. With no jury, all lockstep is suspect."""
    stored, close = state.get("pairs", {}), bool(round.closeness)
    suspicions: dict[Voter, float] = {}
    for place, one in enumerate(voters, 1):
        row, group = stored.get(one.name, {}), one.group
        for other in voters[place:]:
            if pair := row.get(other.name):
                lock, habit = pair
                if lock <= _HARMLESS and habit < 0.02:
                    continue
            elif group and group == other.group:
                lock, habit = _DECLARED
            else:
                continue
            same = one.key == other.key or (close and round.agreement(one.key, other.key) >= _SAME)
            held = strength(lock) if same else 0.0
            bound = held if held > habit else habit
            independence = 1 - 2 * bound if bound < 0.5 else 0.0
            if independence < one.independence:
                one.independence = independence
            if independence < other.independence:
                other.independence = independence
            if held:
                for voter in (one, other):
                    if voter not in suspicions:
                        suspicions[voter] = jury.suspicion(voter.record) if jury else 1.0
                suspicion = (suspicions[one] + suspicions[other]) / 2
                if suspicion < 0.5 and group and group == other.group:
                    suspicion = 0.5
                if echo := held * suspicion:
                    one.echoes.append((other, echo))
                    other.echoes.append((one, echo))
    for voter in voters:
        if voter.echoes:
            echoes = [echo for _, echo in voter.echoes]
            voter.echo = max(echoes)
            voter.weight = voter.trust / (1 + _ECHO * sum(echoes))


def learn_pairs(state: State, round: Round, voters: Sequence[Voter]) -> State:
    """The stored pairs after this round. Call it once the voters have their credit."""
    pairs, close = dict(state.get("pairs", {})), bool(round.closeness)
    backing: dict[str, float] = {}
    for voter in voters:
        backing[voter.key] = backing.get(voter.key, 0.0) + voter.trust
    total, support = sum(backing.values()), supported(round, backing)
    for place, one in enumerate(voters, 1):
        row = pairs[one.name] = dict(pairs.get(one.name, ()))
        key, group, outside = one.key, one.group, total - one.trust + _QUORUM
        dissent = total - support[key]
        doubt = 1 - (_FREE_MISTAKE if one.graded else _FREE_DISSENT)
        for other in voters[place:]:
            name = other.name
            if key == other.key or (close and round.agreement(key, other.key) >= _SAME):
                lock, habit = row.get(name) or _prior(one, other)
                against = min(dissent, total - support[other.key]) if close else dissent
                if surprise := 1 - one.credit if one.graded else against / (outside - other.trust):
                    lock /= lock + (1 - lock) * (1 - doubt * surprise)
                    if habit or lock > _HARMLESS:
                        habit += _HABIT_RATE * surprise * (strength(lock) - habit)
            elif name in row or (group and group == other.group):
                lock, habit = row.get(name) or _DECLARED
                lock /= lock + (1 - lock) / _LOCKED_SPLIT
                habit -= _HABIT_RATE * habit
                if lock <= _FREE[0] and habit <= 0.01 and not (group and group == other.group):
                    del row[name]
                    continue
            else:
                continue
            row[name] = [lock + (1 - lock) * (_LOCKING + _RELAPSE * habit) - lock * _UNLOCKING, habit]
    return pairs


def _prior(one: Voter, other: Voter) -> tuple[float, float]:
    if one.group and one.group == other.group:
        return _DECLARED
    return _FREE if one.record.rounds and other.record.rounds else _STRANGERS


def collusion(state: State) -> float:
    """How clearly any pair has made a habit of lockstep, from 0 to 1."""
    habits = [habit for row in state.get("pairs", {}).values() for _, habit in row.values()]
    return min(1.0, float(max(habits, default=0.0)) / _CLEAR_HABIT)


def partners(state: State, agent: str) -> dict[str, float]:
    """How closely the agent moves with others, now or by habit, from 0 to 1."""
    pairs = state.get("pairs", {})
    found = {**pairs.get(agent, {}), **{other: row[agent] for other, row in pairs.items() if agent in row}}
    return {other: max(strength(lock), min(1.0, 2 * habit)) for other, (lock, habit) in found.items()}
