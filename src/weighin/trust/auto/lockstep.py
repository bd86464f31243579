"""Who moves with whom.

Each pair of agents is either free or locked (copying, colluding, or the same model), and may switch. Agreeing
is evidence of a lock only as far as the shared answer looks wrong: by feedback, or else because the rest of
the team says otherwise. A pair that has often been locked has a habit, and is believed sooner the next time.
"""

from collections.abc import Iterator, Sequence

from weighin.core import Round, State
from weighin.trust.auto.credit import supported
from weighin.trust.auto.jury import Jury
from weighin.trust.auto.voters import Voter, revised

_DECLARED = (0.7, 0.0)  # lock and habit before any evidence: in one declared group...
_STRANGERS = (0.12, 0.0)  # ...when one of them is new...
_FREE = (0.02, 0.0)  # ...and for pairs that were not worth remembering
_SAME = 0.9  # answers this close count as one
_FREE_MATCH = 0.43  # how often a free pair shares a doubtful answer, for each time that a locked pair does
_LOCKED_SPLIT = 0.25  # how often a locked pair splits, for each time that a free pair does
_LOCKING, _RELAPSE, _UNLOCKING = 0.008, 0.15, 0.025  # chances in each round; relapse is at full habit
_HABIT_RATE = 0.03
_HARMLESS = 0.25  # a lock this likely costs no weight, so that a cold start is the plain vote
_QUORUM = 0.4  # outside weight that does not dissent, so that a faint jury surprises little


def strength(lock: float) -> float:
    return (lock - _HARMLESS) / (1 - _HARMLESS) if lock > _HARMLESS else 0.0


class Pairs:
    """The pairs of one round's voters. Stored as pairs[a][b] = [lock, habit], with a < b."""

    def __init__(self, state: State, round: Round, voters: Sequence[Voter]) -> None:
        self._stored: State = state.get("pairs", {})
        self._round = round
        self._voters = voters
        self._total = sum([voter.trust for voter in voters])
        backing: dict[str, float] = {}
        for voter in voters:
            backing[voter.key] = backing.get(voter.key, 0.0) + voter.trust
        self._dissent = {key: self._total - each for key, each in supported(round, backing).items()}
        self._met = list(self._meet())

    def _meet(self) -> Iterator[tuple[Voter, Voter, bool, float, float]]:
        """Each pair that agrees or has a history: whether it agrees, its lock, and its habit."""
        round, close = self._round, bool(self._round.closeness)
        for place, one in enumerate(self._voters, 1):
            row, key, group, known = self._stored.get(one.name, ()), one.key, one.group, one.record.rounds
            for other in self._voters[place:]:
                same = key == other.key or (close and round.agreement(key, other.key) >= _SAME)
                if other.name in row:
                    lock, habit = row[other.name]
                elif group and group == other.group:
                    lock, habit = _DECLARED
                elif same:
                    lock, habit = _FREE if known and other.record.rounds else _STRANGERS
                else:
                    continue
                yield one, other, same, lock, habit

    def _surprise(self, one: Voter, other: Voter) -> float:
        """The share of the other voters' weight that is against this pair's answer."""
        dissent = min(self._dissent[one.key], self._dissent[other.key])
        return min(1.0, dissent / (self._total - one.trust - other.trust + _QUORUM))

    def discount(self, jury: Jury | None) -> None:
        """Make voters in lockstep share one vote. With no jury, all lockstep is suspect."""
        for one, other, same, lock, habit in self._met:
            if lock <= _STRANGERS[0] and habit < 0.02:
                continue
            held = strength(revised(lock, _match_ratio(self._surprise(one, other)))) if same else 0.0
            independence = max(0.0, 1 - 2 * max(held, habit))
            one.independence = min(one.independence, independence)
            other.independence = min(other.independence, independence)
            if not held:
                continue
            suspicion = (jury.suspicion(one.record) + jury.suspicion(other.record)) / 2 if jury else 1.0
            if one.group and one.group == other.group:
                suspicion = max(suspicion, 0.5)
            if suspicion:
                one.echoes.append((other, held * suspicion))
                other.echoes.append((one, held * suspicion))
        for voter in self._voters:
            if voter.echoes:
                echoes = [echo for _, echo in voter.echoes]
                voter.echo = max(echoes)
                voter.weight = voter.trust / (1 + sum(echoes))

    def learned(self) -> State:
        """The stored pairs after this round. Call it once the voters have their credit."""
        changed = {voter.name: dict(self._stored.get(voter.name, ())) for voter in self._voters}
        for one, other, same, lock, habit in self._met:
            if same:
                surprise = 1 - one.credit if one.graded else self._surprise(one, other)
                lock = revised(lock, _match_ratio(surprise))
                habit += _HABIT_RATE * surprise * (strength(lock) - habit)
            else:
                lock = revised(lock, _LOCKED_SPLIT)
                habit -= _HABIT_RATE * habit
            if same or lock > _FREE[0] or habit > 0.01 or (one.group and one.group == other.group):
                lock += (1 - lock) * (_LOCKING + _RELAPSE * habit) - lock * _UNLOCKING
                changed[one.name][other.name] = [lock, habit]
            else:
                changed[one.name].pop(other.name, None)
        return {**self._stored, **changed}


def _match_ratio(surprise: float) -> float:
    return 1 / (1 - (1 - _FREE_MATCH) * surprise)


def partners(state: State, agent: str) -> dict[str, float]:
    """How closely the agent moves with others, now or by habit, from 0 to 1."""
    pairs = state.get("pairs", {})
    found = {**pairs.get(agent, {}), **{other: row[agent] for other, row in pairs.items() if agent in row}}
    return {other: max(strength(lock), min(1.0, 2 * habit)) for other, (lock, habit) in found.items()}
