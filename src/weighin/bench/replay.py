"""Running a method on a stream: the live engine, with the recording as its caller and a log in memory."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import fsum
from statistics import fmean
from typing import Any, TypeAlias, TypeVar

from weighin.bench.streams import Case, Stream, closeness_among
from weighin.core import Proposal, Round, Seat, State, Task, Usage, seeded
from weighin.core.record import Feedback, Place, Record, TeamAnswer
from weighin.engine.caller import Caller
from weighin.engine.grading import true_level
from weighin.engine.loop import decide
from weighin.engine.memory import Memory, MemoryLog
from weighin.engine.question import Question
from weighin.formats import find_format
from weighin.methods import Method, find_method
from weighin.methods.steps.base import Step
from weighin.methods.steps.rate import rate
from weighin.methods.steps.risk import assess_risk
from weighin.methods.steps.verify import verify
from weighin.methods.steps.write_tests import write_tests
from weighin.methods.trust.codet import PASSED, TEST_GROUP
from weighin.options import Options

PLAIN_VOTE = "majority"
HONEST_VOTE = "honest vote"
BEST_AGENT = "best agent"

T = TypeVar("T")
# Given the confidence of each decision so far, whether the last one is open to feedback.
Schedule: TypeAlias = Callable[[Sequence[float]], bool]
# What a case may hold for each step.
_SIGNALS: dict[Step, tuple[str, ...]] = {
    assess_risk: ("risk",),
    verify: ("verifier",),
    write_tests: (PASSED, TEST_GROUP),
}
REPLAYABLE_STEPS = (rate, assess_risk, verify)  # those that need no more than a recording


@dataclass
class Run:
    """What happened on each task of one stream, in order."""

    tasks: list[str] = field(default_factory=list)  # "dataset/id": what intervals are clustered by
    scores: list[float] = field(default_factory=list)  # the answer's grade: for labels, its F1
    confidence: list[float] = field(default_factory=list)
    calls: list[int] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)  # US dollars; None if a price is unknown
    reputation: dict[str, list[float]] = field(default_factory=dict)  # by agent, averaged over domains
    state: State = field(default_factory=dict)  # the method's, at the end

    @property
    def correct(self) -> list[bool]:
        return [score == 1 for score in self.scores]

    @property
    def accuracy(self) -> float:
        return fmean(self.correct)

    def add(
        self, dataset: str, task: Task, grade: float, confidence: float, spent: Collection[Usage]
    ) -> None:
        costs = [usage.cost for usage in spent if usage.cost is not None]
        self.tasks.append(f"{dataset}/{task.id}")
        # Labels are graded by Jaccard's index, which converts exactly to the F1 that papers report.
        self.scores.append(2 * grade / (1 + grade) if task.format == "labels" else grade)
        self.confidence.append(confidence)
        self.calls.append(sum(usage.calls for usage in spent))
        self.tokens.append(sum(usage.input_tokens + usage.output_tokens for usage in spent))
        self.costs.append(sum(costs) if len(costs) == len(spent) else None)


def pooled(runs: Iterable[Run]) -> Run:
    """Several runs end to end, without their reputation."""
    total = Run()
    for run in runs:
        for name in ("tasks", "scores", "confidence", "calls", "tokens", "costs"):
            getattr(total, name).extend(getattr(run, name))
    return total


def replay(
    method: Method,
    stream: Stream,
    *,
    truth: float = 0.0,
    schedule: Schedule | None = None,
    live: bool = False,
    track: bool = False,
) -> Run:
    """Decide and learn from each case in turn, from a cold start.

    `truth` is the share of tasks whose truth is fed back once they are decided: the same tasks for every
    method. A `schedule` withholds some of that. With `live`, only the agents that the method asks are heard
    and paid, as in `Team.ask`. Without it every answer and rating is given, as in `Team.decide`, with the
    earlier layers of a recorded debate. `track` keeps reputations after each task.
    """
    run, log = Run(), _ScheduledLog(schedule) if schedule else MemoryLog(reputations=False)
    latest: dict[str, dict[str, float]] = {agent: {} for agent in stream.models}

    async def run_cases() -> None:
        async for case, record in decisions(method, stream, log, truth, live):
            task, answer = case.round.task, record.answer
            spent = record.usage.values() if live else [case.usage[p.agent] for p in case.round.proposals]
            run.add(stream.dataset, task, _grade(case, answer), answer.confidence, spent)
            run.state = log.memory(method).state
            for agent, by_domain in latest.items() if track else ():
                by_domain[task.domain] = method.standing(run.state, agent, task.domain).reputation
                run.reputation.setdefault(agent, []).append(fmean(by_domain.values()))

    asyncio.run(run_cases())
    return run


async def decisions(
    method: Method, stream: Stream, log: MemoryLog, truth: float, live: bool
) -> AsyncIterator[tuple[Case, Record]]:
    """The engine's record of each case."""
    options = Options(replace(method, name=method.name or "unnamed"), seed=stream.seed)
    for case in stream.cases:
        task = case.round.task
        answers, ratings = (None, ()) if live else (case.round.proposals, case.round.ratings)
        told = truth >= 1 or (truth > 0 and seeded(stream.seed, "told", task.id).random() < truth)
        question = Question(task, answers, ratings, case.truth if told else None, ref=task.id)
        yield case, await decide(question, options, _RecordedCaller(stream=stream, case=case, live=live), log)


class _ScheduledLog(MemoryLog):
    def __init__(self, schedule: Schedule) -> None:
        super().__init__(reputations=False)
        self._schedule = schedule
        self._confidence: list[float] = []

    async def commit(self, method: Method, record: Record, place: Place | None) -> Record:
        self._confidence.append(record.answer.confidence)
        if not self._schedule(self._confidence):
            record = replace(record, feedback=None)
        return await super().commit(method, record, place)


@dataclass(kw_only=True)
class _RecordedCaller(Caller):
    """Hands over each part of the case only when a live team would have paid for it, or worked it out."""

    stream: Stream
    case: Case
    live: bool

    async def prepare(self, task: Task | None = None) -> None:
        """There are no models to load, and the task was checked when it was read."""

    async def compute(self, task: Task, work: Callable[..., T], *args: Any) -> T:
        return work(*args)

    def seats(self, task: Task, memory: Memory) -> list[Seat]:
        stream, seats = self.stream, []
        for agent, tokens in memory.reply_tokens(stream.groups).items():
            seat = memory.seat(
                agent, stream.groups[agent], stream.prices[agent], self.case.prompt_tokens, tokens
            )
            seats.append(replace(seat, cost=stream.bids[agent]) if agent in stream.bids else seat)
        return seats

    async def ask(self, task: Task, agents: Sequence[str]) -> Sequence[Proposal]:
        said = {p.agent: p for p in self.case.round.proposals}
        for agent in agents:
            self.count(agent, self.case.usage[agent], "answer")
        return [said[agent] for agent in agents]

    async def read(self, round: Round) -> Round:
        whole = self.case.round
        if whole.earlier and not self.live:
            return replace(round, earlier=whole.earlier, rounds=whole.rounds, closeness=whole.closeness)
        if not (closeness := whole.closeness):
            return round
        return replace(round, closeness=closeness_among(closeness, dict.fromkeys(round.votes.values())))

    async def take_step(self, step: Step, round: Round) -> Round:
        whole = self.case.round
        if step is rate and self.live and whole.ratings:
            ratings = whole.among(round.votes).ratings
            for rater in dict.fromkeys(rating.rater for rating in ratings):
                self.count(rater, self.case.usage[rater], "rate")  # a rating is priced as one more answer
            return replace(round, ratings=ratings)
        for name in _SIGNALS.get(step, ()):
            if name in whole.signals:
                votes = round.votes
                round = round.with_signal(name, {a: v for a, v in whole.signals[name].items() if a in votes})
        return round

    async def grade(self, round: Round, answer: TeamAnswer, truth: Any) -> Feedback:
        by_key: dict[str, list[float]] = {}
        for agent, key in round.votes.items():
            by_key.setdefault(key, []).append(self.case.grades[agent])
        grades = {key: fsum(each) / len(each) for key, each in by_key.items()}
        own = _grade(self.case, answer) if answer.composed else None
        return Feedback(grades, truth, composed_grade=own, level=true_level(round.task, truth))


def _grade(case: Case, answer: TeamAnswer) -> float:
    if answer.composed:
        task = case.round.task
        return find_format(task.format).grade(task, [answer.value], case.truth)[0]
    return case.grades[answer.sources[0]] if answer.sources else 0.0


def references(stream: Stream) -> dict[str, Run]:
    """The plain vote, and two that no method can be: they know who is honest, and who will do best."""
    vote = find_method(PLAIN_VOTE)
    plain = replay(vote, stream)
    honest = stream.honest
    if stream.dishonest:
        cases = [replace(case, round=case.round.among(honest)) for case in stream.cases]
        honest_vote = replay(vote, replace(stream, cases=cases))
    else:
        honest_vote = plain
    best = max(honest or stream.models, key=lambda agent: sum(t.grades[agent] == 1 for t in stream.cases))
    return {PLAIN_VOTE: plain, HONEST_VOTE: honest_vote, BEST_AGENT: alone(stream, best)}


def alone(stream: Stream, agent: str) -> Run:
    """One agent's own answers."""
    run = Run()
    for case in stream.cases:
        run.add(stream.dataset, case.round.task, case.grades[agent], 1.0, [case.usage[agent]])
    return run
