"""What a team has learned by one method: whom to trust, and what each agent takes to answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from weighin.core import Proposal, Seat, State, Usage
from weighin.core.record import Place, Record
from weighin.core.warning import AgentWarning
from weighin.engine.downturns import Watch
from weighin.methods import Method
from weighin.providers import TYPICAL_REPLY_TOKENS, Price

_HABIT_SPAN = 20  # answers
_CUT_OFF_AT = 0.5  # the share of its time that a call is taken to have had, when a deadline cut it off
_FADING = 0.99
_RECENT = 0.15  # the weight of the latest question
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
class Tally:
    """Running totals of what one agent did in one domain."""

    asked: int = 0
    failed: int = 0
    skipped: int = 0  # of those: not called, since it was resting after other failures
    unreadable: int = 0
    seconds: float = 0.0
    cost: float | None = 0.0

    def pay(self, cost: float | None) -> None:
        self.cost = None if self.cost is None or cost is None else self.cost + cost

    def add(self, other: "Tally") -> None:
        self.asked += other.asked
        self.failed += other.failed
        self.skipped += other.skipped
        self.unreadable += other.unreadable
        self.seconds += other.seconds
        self.pay(other.cost)


@dataclass(frozen=True, slots=True)
class Streak:
    """The questions that an agent has failed since it last replied. Positions are in the log."""

    questions: int
    first: int
    last_call: int
    status: int | None  # the HTTP status of that call


@dataclass(slots=True)
class Activity:
    """What one agent did."""

    group: str = ""
    tallies: dict[str, Tally] = field(default_factory=dict)  # by domain
    streak: Streak | None = None
    habit: Habit = field(default_factory=Habit)
    left_out: float = 0.0  # the share of its recent questions that a budget or a deadline kept from it
    both_orders: int = 0  # pairs that it judged twice,
    picked_first: int = 0  # and those where it went by a position
    picked_second: int = 0

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Activity":
        data["tallies"] = {domain: Tally(**each) for domain, each in data["tallies"].items()}
        data["streak"] = data["streak"] and Streak(**data["streak"])
        data["habit"] = Habit(**data["habit"])
        return cls(**data)

    @property
    def asked(self) -> dict[str, int]:
        return {domain: tally.asked for domain, tally in self.tallies.items() if tally.asked}

    def tally(self, domain: str) -> Tally:
        return self.tallies.get(domain) or self.tallies.setdefault(domain, Tally())

    def total(self, domain: str | None) -> Tally:
        """In one domain, or in all."""
        total = Tally()
        for name, tally in self.tallies.items():
            if domain in (None, name):
                total.add(tally)
        return total

    @property
    def is_silence_its_own(self) -> bool:
        """A rule sees only that it gave no vote, which is no fault in an agent that was not called."""
        total = self.total(None)
        return bool(total.failed or total.unreadable) and self.left_out < 1 / 4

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
    watch: Watch = field(default_factory=dict)  # only a store keeps it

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
        return {
            name: replace(each, tallies={domain: replace(tally) for domain, tally in each.tallies.items()})
            for name, each in self.activity.items()
        }

    def habit(self, agent: str) -> Habit:
        return activity.habit if (activity := self.activity.get(agent)) else _NO_HABIT


_NO_HABIT = Habit()


def learn(method: Method, state: State, record: Record) -> State:
    """The one step of learning: a decision, with the latest feedback on it."""
    return method.learn(state, record.round, record.feedback.as_truth() if record.feedback else None)


def count_activity(totals: dict[str, Activity], record: Record) -> None:
    """Add one decision to `totals`."""
    round, domain = record.round, record.round.task.domain
    for agent, spent in record.usage.items():  # also of those that only rated, verified, read or chaired
        (totals.get(agent) or totals.setdefault(agent, Activity())).tally(domain).pay(spent.cost)
    for proposal in round.proposals:
        total = totals.get(proposal.agent) or totals.setdefault(proposal.agent, Activity())
        is_called = bool(record.usage.get(proposal.agent, _FREE).calls)
        is_skipped = proposal.error is not None and not is_called
        is_left_out = is_skipped and not _is_resting(proposal, total)
        total.left_out += _RECENT * (is_left_out - total.left_out)
        if is_left_out:
            continue
        is_kept = record.openings.get(proposal.agent) == _FREE and not is_skipped
        if is_kept and (record.is_aside or not is_called):  # its reply was counted when it was given
            continue
        total.group, tally = proposal.group, total.tally(domain)
        tally.asked += 1
        tally.failed += proposal.error is not None
        tally.skipped += is_skipped
        tally.unreadable += proposal.error is None and proposal.key is None
        tally.seconds += max(proposal.seconds, total.habit.seconds) if proposal.late else proposal.seconds
        if proposal.error is None:
            total.streak = None
        elif not proposal.excused:
            total.streak = _longer(total.streak, None if is_skipped else proposal, record.position)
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


def _is_resting(uncalled: Proposal, total: Activity) -> bool:
    """Whether its own failures kept it from being called, and not the question's budget or deadline."""
    return not (uncalled.excused or uncalled.late) and (total.streak is not None or uncalled.status == 429)


def _longer(streak: Streak | None, call: Proposal | None, position: int) -> Streak:
    streak = streak or Streak(0, position, position, 429)  # only a rate limit skips a call at once
    streak = replace(streak, questions=streak.questions + 1)
    return replace(streak, last_call=position, status=call.status) if call else streak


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
