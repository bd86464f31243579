"""What a batch would cost, without calling anything."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random
from typing import Any

from weighin.batch.jobs import Job
from weighin.core import Message, Proposal, Reply, Request, Round, Task, Usage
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


async def estimate(team: Orchestrator, jobs: Iterable[Job]) -> Estimate:
    """Run a sample of the unfinished rows through the engine, with stand-in replies and a log in memory."""
    sample, rows, finished = _sample_unfinished(team, jobs)
    memory = team.log.reputation(team.config.options.tuned_method).totals()
    agreeing, disagreeing = [
        _scaled(await _try_out(team, sample, memory, each), rows / max(len(sample), 1))
        for each in (True, False)
    ]
    unpriced = [
        name for name, member in team.members.items() if member.price is None and member.agent.bid is None
    ]
    return Estimate(rows, finished, agreeing, disagreeing, tuple(unpriced))


def _sample_unfinished(team: Orchestrator, jobs: Iterable[Job]) -> tuple[list[Task], int, int]:
    sample: list[Task] = []
    rows = finished = 0
    chance, questions = Random(0), (job.question for job in jobs if isinstance(job.question, Question))
    while chunk := {each.place.fingerprint: each.task for each in islice(questions, _CHUNK) if each.place}:
        done = team.log.reader.finished(chunk)
        finished += len(done)
        for task in (task for fingerprint, task in chunk.items() if fingerprint not in done):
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
        caller = _StandIn(real.members, real.verifier, bids=real.bids, agreeing=agreeing, lengths=lengths)
        # A new team asks more than it will later; the dear case takes no such credit.
        await decide(
            Question(task), options, caller, log if agreeing else MemoryLog(memory, reputations=False)
        )
        usage += caller.usage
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
        return Reply("abc " * max(written, 1))

    async def read(self, round: Round) -> Round:
        def keyed(layer: Sequence[Proposal]) -> tuple[Proposal, ...]:
            answers = ("same" if self.agreeing else p.agent for p in layer)
            return tuple(replace(p, answer=key, key=key) for p, key in zip(layer, answers, strict=True))

        return replace(round, proposals=keyed(round.proposals), earlier=tuple(map(keyed, round.earlier)))


def _scaled(usage: Usage, factor: float) -> Usage:
    counts = (round(count * factor) for count in (usage.calls, usage.input_tokens, usage.output_tokens))
    calls, read, written = counts
    return Usage(calls, read, written, None if usage.cost is None else usage.cost * factor, estimated=True)
