"""What a batch would cost, without calling anything."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any

from weighin.batch.runner import Job, look_up
from weighin.core import InputError, Message, Proposal, Reply, Request, Round, Task, Usage
from weighin.engine.caller import Caller
from weighin.engine.gather import ask_in_waves, gather_evidence
from weighin.orchestrator import Orchestrator
from weighin.providers import TYPICAL_REPLY_TOKENS, Member, estimate_prompt, estimate_tokens
from weighin.store.record import Record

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
    """Rehearse a sample of the unfinished rows through the real method, with stand-in replies."""
    sample, rows, finished = _sample_unfinished(team, jobs)
    totals = []
    for agreeing in (True, False):
        usage = await _rehearse(team, sample, agreeing)
        totals.append(_scaled(usage, rows / max(len(sample), 1)))
    unpriced = [
        name for name, member in team.members.items() if member.price is None and member.agent.bid is None
    ]
    return Estimate(rows, finished, totals[0], totals[1], tuple(unpriced))


def _sample_unfinished(team: Orchestrator, jobs: Iterable[Job]) -> tuple[list[Task], int, int]:
    sample: list[Task] = []
    rows = finished = 0
    chance, remaining = Random(0), iter(jobs)
    while chunk := list(islice(remaining, _CHUNK)):
        known = look_up(team, chunk)
        for job in chunk:
            if isinstance(known.get(job.fingerprint), Record):
                finished += 1
            elif not isinstance(job.question, InputError):
                rows += 1
                if (place := len(sample) if rows <= _SAMPLE else chance.randrange(rows)) < _SAMPLE:
                    sample[place : place + 1] = [job.question.task]
    return sample, rows, finished


async def _rehearse(team: Orchestrator, tasks: Sequence[Task], agreeing: bool) -> Usage:
    options, usage = team.config.options, Usage()
    method = options.tuned_method
    state = await team.state(method)
    for task in tasks:
        real, _ = team.seat(task, options)
        caller = _Rehearsal(
            real.members, real.verifier, real.rounds, bids=real.bids, debate=real.debate, agreeing=agreeing
        )
        round = await ask_in_waves(method, state, Round(task, seed=options.seed), caller)
        round = await gather_evidence(method, round, caller)
        if agreeing:  # a new team asks more than it will later; the dear case takes no such credit
            state = method.learn(state, round, None)
        usage += caller.usage
    return usage


@dataclass
class _Rehearsal(Caller):
    agreeing: bool = True

    async def call(self, member: Member, messages: Sequence[Message], purpose: str, **settings: Any) -> Reply:
        cap = settings.get("max_tokens") or member.agent.max_tokens or TYPICAL_REPLY_TOKENS
        written = min(cap, TYPICAL_REPLY_TOKENS)
        read = estimate_prompt(Request(tuple(messages))) + estimate_tokens(member.agent.system or "")
        cost = self.bids.get(member.name) if member.price is None else member.price.cost(read, written)
        self._count(member, Usage(1, read, written, cost, estimated=True))
        return Reply("abc " * written)

    async def read(self, round: Round) -> Round:
        def keyed(layer: Sequence[Proposal]) -> tuple[Proposal, ...]:
            answers = ("same" if self.agreeing else p.agent for p in layer)
            return tuple(replace(p, answer=key, key=key) for p, key in zip(layer, answers, strict=True))

        return replace(round, proposals=keyed(round.proposals), earlier=tuple(map(keyed, round.earlier)))


def _scaled(usage: Usage, factor: float) -> Usage:
    counts = (round(count * factor) for count in (usage.calls, usage.input_tokens, usage.output_tokens))
    calls, read, written = counts
    return Usage(calls, read, written, None if usage.cost is None else usage.cost * factor, estimated=True)
