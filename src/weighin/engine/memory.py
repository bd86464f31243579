"""What a team has learned by one method: whom to trust, and what each agent takes to answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from weighin.core import Seat, State, Usage
from weighin.core.record import Place, Record
from weighin.core.warning import AgentWarning
from weighin.methods import Method
from weighin.providers import TYPICAL_REPLY_TOKENS, Price

_HABIT_SPAN = 20  # answers
_CUT_OFF_AT = 0.5  # the share of its time that a call is taken to have had, when a deadline cut it off
_FADING = 0.99
_FREE = Usage()


@dataclass(frozen=True, slots=True)
class Habit:
    """Running means over an agent's latest first answers."""

    answers: int = 0
    tokens: float = 0.0  # written, hidden reasoning included
    seconds: float = 0.0
    cost: float | None = None
    longest: float = 0.0  # the most tokens reported for one, fading with each later answer

    def including(self, usage: Usage, seconds: float) -> "Habit":
        def moved(mean: float, value: float) -> float:
            return mean + (value - mean) / min(self.answers + 1, _HABIT_SPAN)

        cost = usage.cost if usage.cost is None or self.cost is None else moved(self.cost, usage.cost)
        longest = max(self.longest * _FADING, 0 if usage.estimated else usage.output_tokens)
        tokens, seconds = moved(self.tokens, usage.output_tokens), moved(self.seconds, seconds)
        return Habit(self.answers + 1, tokens, seconds, cost, longest)

    def outlasting(self, seconds: float) -> "Habit":
        """After a call that was cut off, which shows only that its answer takes longer than `seconds`.

        That can raise the mean, but never lower it. Before a first answer it is a guess, which that replaces.
        """
        if seconds <= self.seconds:
            return self
        step = (seconds / _CUT_OFF_AT - self.seconds) / min(self.answers + 1, _HABIT_SPAN)
        return replace(self, seconds=self.seconds + step)


@dataclass(slots=True)
class Activity:
    """Running totals of what one agent did."""

    group: str = ""
    asked: dict[str, int] = field(default_factory=dict)  # by domain
    failed: int = 0
    unreadable: int = 0
    seconds: float = 0.0
    cost: float | None = 0.0
    habit: Habit = field(default_factory=Habit)
    both_orders: int = 0  # pairs that it judged twice,
    picked_first: int = 0  # and those where it went by a position
    picked_second: int = 0

    def pay(self, usage: Usage) -> None:
        self.cost = None if self.cost is None or usage.cost is None else self.cost + usage.cost

    @property
    def position_warnings(self) -> tuple[AgentWarning, ...]:
        """If it flips often, and one way more than chance explains, by three standard deviations."""
        flips, excess = self.picked_first + self.picked_second, abs(self.picked_first - self.picked_second)
        if not flips or excess**2 < 9 * flips or excess < self.both_orders / 10:
            return ()
        count, position = max((self.picked_first, "first"), (self.picked_second, "second"))
        share = f"{count:,} of {self.both_orders:,} pairs"
        words = f"favours the {position} position, which it picked in both orders of {share}"
        return (AgentWarning(words, f"position:{position}"),)


@dataclass(frozen=True, slots=True)
class Memory:
    state: State = field(default_factory=dict)  # the method's
    activity: Mapping[str, Activity] = field(default_factory=dict)
    position: int = 0  # in the log, of the last event that it has taken in

    def reply_tokens(self, agents: Iterable[str]) -> dict[str, float]:
        """How long each one's answer should be. A newcomer's is guessed short, so that it gets its try."""
        habits = {agent: self.habit(agent) for agent in agents}
        known = [habit.tokens for habit in habits.values() if habit.answers]
        guess = min(TYPICAL_REPLY_TOKENS, sum(known) / len(known)) if known else TYPICAL_REPLY_TOKENS
        return {agent: habit.tokens if habit.answers else guess for agent, habit in habits.items()}

    def seat(self, agent: str, group: str, price: Price | None, prompt: int, reply: float) -> Seat:
        """What asking it should take, given the tokens. With no price, it costs what it reported before."""
        habit = self.habit(agent)
        cost = habit.cost if price is None else price.cost(prompt, round(reply))
        return Seat(agent, group, cost, habit.seconds if habit.answers or habit.seconds else None)

    def copy_activity(self) -> dict[str, Activity]:
        """Decisions are counted in place, so whoever keeps these totals needs its own."""
        return {name: replace(each, asked=dict(each.asked)) for name, each in self.activity.items()}

    def habit(self, agent: str) -> Habit:
        return activity.habit if (activity := self.activity.get(agent)) else _NO_HABIT


_NO_HABIT = Habit()


def learn(method: Method, state: State, record: Record) -> State:
    """The one step of learning: a decision, with the latest feedback on it."""
    return method.learn(state, record.round, record.feedback.as_truth() if record.feedback else None)


def count_activity(totals: dict[str, Activity], record: Record) -> None:
    """Add one decision to `totals`."""
    round, unbilled = record.round, dict(record.usage) if record.is_aside else {}
    for proposal in round.proposals:
        spent = record.usage.get(proposal.agent, _FREE)
        is_kept = record.openings.get(proposal.agent) == _FREE
        if (not spent.calls and (proposal.error or is_kept)) or (record.is_aside and is_kept):
            continue  # it was not called: resting, over budget, too late, or its earlier reply was kept
        unbilled.pop(proposal.agent, None)
        total = totals.get(proposal.agent) or totals.setdefault(proposal.agent, Activity())
        total.group = proposal.group
        total.asked[round.task.domain] = total.asked.get(round.task.domain, 0) + 1
        total.failed += proposal.error is not None
        total.unreadable += proposal.error is None and proposal.key is None
        total.seconds += max(proposal.seconds, total.habit.seconds) if proposal.late else proposal.seconds
        total.pay(spent)
    for agent, spent in unbilled.items():  # it only rated, or was stopped
        totals.setdefault(agent, Activity()).pay(spent)
    for proposal in round.layers[0]:
        usage = record.openings.get(proposal.agent)
        if usage == _FREE:
            continue
        if proposal.lean is not None and proposal.agent in totals:
            total = totals[proposal.agent]
            total.both_orders += 1
            total.picked_first += proposal.lean == 1
            total.picked_second += proposal.lean == -1
        if not usage or proposal.agent not in totals:
            continue
        total = totals[proposal.agent]
        if proposal.late:
            total.habit = total.habit.outlasting(proposal.seconds)
        # A failure that was billed, such as a reply that was all reasoning, is part of what it costs.
        elif usage.output_tokens or not proposal.error:
            total.habit = total.habit.including(usage, proposal.seconds)


def reputations_after(method: Method, state: State, record: Record) -> dict[str, float]:
    domain = record.round.task.domain
    return {p.agent: method.standing(state, p.agent, domain).reputation for p in record.round.proposals}


class Log(Protocol):
    """Where decisions go, and what has been learned from them."""

    def memory(self, method: Method) -> Memory:
        """The latest that this process knows. It never waits."""

    async def commit(self, method: Method, record: Record, place: Place | None) -> Record:
        """Learn from the record, and return it with the reputations that follow."""

    def add_aside(self, method: Method, record: Record) -> None:
        """Learn from a record that is no decision, without waiting."""


class MemoryLog:
    """A log for one method that only learns, and keeps no decisions.

    Without `reputations`, which take as long as deciding, its records have no `decision`.
    """

    def __init__(self, start: Memory | None = None, *, reputations: bool = True) -> None:
        start = start or Memory()
        self._activity = start.copy_activity()
        self._memory = replace(start, activity=self._activity)
        self._reputations = reputations

    def memory(self, method: Method) -> Memory:
        return self._memory

    async def commit(self, method: Method, record: Record, place: Place | None) -> Record:
        self._learn(method, record)
        if not self._reputations:
            return record
        return replace(record, reputations=reputations_after(method, self._memory.state, record))

    def add_aside(self, method: Method, record: Record) -> None:
        self._learn(method, record)

    def _learn(self, method: Method, record: Record) -> None:
        state = learn(method, self._memory.state, record)
        count_activity(self._activity, record)
        self._memory = Memory(state, self._activity, self._memory.position + 1)
