"""What a batch would cost, without calling anything."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from random import Random
from typing import Any

from weighin.batch.jobs import Job
from weighin.core import CallError, InputError, Message, Proposal, Reply, Request, Round, Task, Usage
from weighin.engine.asides import due_audit, run_audit
from weighin.engine.caller import Caller
from weighin.engine.loop import decide
from weighin.engine.memory import Memory, MemoryLog
from weighin.engine.question import Question
from weighin.orchestrator import Orchestrator
from weighin.providers import TYPICAL_REPLY_TOKENS, Member

_SAMPLE = 100
_CHUNK = 500


@dataclass(frozen=True)
class Estimate:
    rows: int  # still to be asked
    finished: int
    agreeing: Usage  # if the agents always agree
    disagreeing: Usage  # if they never do
    unpriced: tuple[str, ...]
    messages: tuple[Message, ...]  # that the first agent would be sent for the first row
    warnings: tuple[str, ...]  # of what would stop a real run


async def estimate(team: Orchestrator, jobs: Iterable[Job]) -> Estimate:
    """Run a sample of the unfinished rows through the engine, with stand-in replies and a log in memory."""
    first = next(jobs := iter(jobs), None)
    sample, rows, finished = _sample_unfinished(team, chain([first] if first else [], jobs))
    memory = team.log.reputation(team.config.options.tuned_method).totals()
    agreeing, disagreeing = [
        _scaled(await _try_out(team, sample, memory, each), rows / max(len(sample), 1))
        for each in (True, False)
    ]
    unpriced = [
        name for name, member in team.members.items() if member.price is None and member.agent.bid is None
    ]
    messages: tuple[Message, ...] = ()
    if first and isinstance(first.question, Question):
        messages = (
            next(iter(team.members.values())).as_sent(Request(Caller().opening(first.question.task))).messages
        )
    return Estimate(rows, finished, agreeing, disagreeing, tuple(unpriced), messages, await _warnings(team))


async def _warnings(team: Orchestrator) -> tuple[str, ...]:
    """A missing key, or a budget that lacks a price. Nothing is downloaded to find out."""
    config, found = team.config, []
    has_budget = config.budget is not None or config.options.budget_per_question is not None
    for member in (*team.members.values(), *filter(None, [team.verifier, team.chair])):
        try:
            if not member.is_embedded:
                with suppress(CallError):
                    await member.prepare()
            if has_budget and member.agent.bid is None:
                member.bounded(Request(()))
        except InputError as error:
            found.append(str(error))
    return tuple(dict.fromkeys(found))


def _sample_unfinished(team: Orchestrator, jobs: Iterable[Job]) -> tuple[list[Task], int, int]:
    sample: list[Task] = []
    rows = finished = 0
    chance, questions = Random(0), (job.question for job in jobs if isinstance(job.question, Question))
    while chunk := [
        ({q.place.fingerprint, q.place.former or ""}, q.task) for q in islice(questions, _CHUNK) if q.place
    ]:
        done = team.log.reader.finished({name for names, _ in chunk for name in names})
        for names, task in chunk:
            if names & done:
                finished += 1
                continue
            rows += 1
            if (place := len(sample) if rows <= _SAMPLE else chance.randrange(rows)) < _SAMPLE:
                sample[place : place + 1] = [task]
    return sample, rows, finished


async def _try_out(team: Orchestrator, tasks: Sequence[Task], memory: Memory, agreeing: bool) -> Usage:
    options, usage = team.config.options, Usage()
    lengths = {name: round(each.habit.tokens) for name, each in memory.activity.items() if each.habit.answers}
    log = MemoryLog(memory, reputations=False)
    for task in tasks:
        real = team.caller(task, options)
        caller = _StandIn(
            real.members, real.verifier, chair=real.chair, bids=real.bids, agreeing=agreeing, lengths=lengths
        )
        # A new team asks more than it will later; the dear case takes no such credit.
        own_log = log if agreeing else MemoryLog(memory, reputations=False)
        record = await decide(Question(task), options, caller, own_log)
        usage += caller.usage
        if audit := due_audit(options.tuned_method, record, caller, own_log):
            usage += await run_audit(options.tuned_method, record, audit, caller, own_log)
    return usage


@dataclass
class _StandIn(Caller):
    agreeing: bool = True
    lengths: dict[str, int] = field(default_factory=dict)  # of each agent's answers so far, in tokens

    async def prepare(self, task: Task | None = None) -> None:
        """Nothing is loaded."""

    async def call(self, member: Member, messages: Sequence[Message], purpose: str, **settings: Any) -> Reply:
        request = Request(tuple(messages), settings)
        usual = self.lengths.get(member.name, TYPICAL_REPLY_TOKENS)
        read, written = member.prompt_tokens(request), min(usual, member.max_tokens(request) or usual)
        cost = self.bids.get(member.name) if member.price is None else member.price.cost(read, written)
        self.count(member.name, Usage(1, read, written, cost, estimated=True), purpose)
        return Reply(f"{member.name} " + "abc " * (written - 1))

    async def read(self, round: Round) -> Round:
        def stand_in(proposal: Proposal, place: int) -> Proposal:
            answer: Any = "same" if self.agreeing else proposal.agent
            if round.task.scale or round.task.candidates:  # these have two ends, and no room for a name
                answer = (round.task.scale or "AB")[0 if self.agreeing else place % 2]
            return replace(proposal, answer=answer, key=str(answer))

        def keyed(layer: Sequence[Proposal]) -> tuple[Proposal, ...]:
            return tuple(stand_in(proposal, place) for place, proposal in enumerate(layer))

        return replace(round, proposals=keyed(round.proposals), earlier=tuple(map(keyed, round.earlier)))


def _scaled(usage: Usage, factor: float) -> Usage:
    counts = (round(count * factor) for count in (usage.calls, usage.input_tokens, usage.output_tokens))
    calls, read, written = counts
    return Usage(calls, read, written, None if usage.cost is None else usage.cost * factor, estimated=True)
