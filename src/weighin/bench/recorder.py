"""Recording a team's answers once, so that every method can be replayed on them for free."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from weighin.bench.datasets.labelled import Example, check_rating, check_response, check_task, example_to_row
from weighin.bench.disk import append_rows, resume_rows, sole_use, write_rows
from weighin.core import InputError, Proposal, Round, Task, Usage
from weighin.engine.caller import Caller
from weighin.formats import find_format
from weighin.methods.steps.rate import rate
from weighin.orchestrator import Orchestrator
from weighin.providers import Member


@dataclass
class Recorder:
    """Appends each reply as it arrives. Run again, it asks only for what is missing or failed."""

    team: Orchestrator
    folder: Path
    ratings: bool = False  # also have every agent rate the others' answers
    usage: Usage = field(default_factory=Usage, init=False)  # of this run
    failures: list[Proposal] = field(default_factory=list, init=False)
    _replies: dict[tuple[str, str], str] = field(default_factory=dict, init=False)  # by task id and agent
    _rated: set[str] = field(default_factory=set, init=False)

    async def record(
        self, examples: Sequence[Example], concurrency: int, on_task: Callable[[bool], None]
    ) -> None:
        """`on_task` is told of each finished task, and whether an earlier run had finished it."""
        check_examples(examples)
        waiting = iter(examples)

        async def work() -> None:
            for example in waiting:
                finished = not self._missing(example.task) and (
                    example.task.id in self._rated or not self.ratings
                )
                if not finished:
                    await self._record_task(example.task)
                on_task(finished)

        with sole_use(self.folder, busy="another process is recording into", fix="fix it and run again"):
            self._resume(examples)
            await run_workers(work, concurrency)

    def _resume(self, examples: Sequence[Example]) -> None:
        if any(self.folder.glob("*.jsonl.gz")):
            raise InputError(f"{self.folder} holds a finished, gzipped recording; name another --out")
        self._merge_tasks(examples)
        for row in resume_rows(self.folder / "responses.jsonl", "task", "text", check=check_response):
            member = self.team.members.get(row["model"])
            if member and not row.get("error") and not row.get("swapped"):
                if row.get("source") != _source(member):
                    was = f"agent {member.name!r} was recorded as model {row.get('source')!r}"
                    raise InputError(f"{was}; rename the agent, or name another --out")
                self._replies[row["task"], member.name] = row["text"]
        if self.ratings:
            self._rated = {
                row["task"] for row in resume_rows(self.folder / "ratings.jsonl", "task", check=check_rating)
            }

    def _merge_tasks(self, examples: Sequence[Example]) -> None:
        rows = {example.task.id: example_to_row(example) for example in examples}
        if len(rows) < len(examples):
            raise InputError("two tasks have the same id; make ids unique")
        known = {row["id"]: row for row in resume_rows(self.folder / "tasks.jsonl", "id", check=check_task)}
        for id in known.keys() & rows.keys():
            # A truth may be corrected, since no model saw it.
            if known[id] | {"gold": None} != rows[id] | {"gold": None}:
                raise InputError(f"task {id!r} has changed since it was recorded; name another --out")
        write_rows(self.folder / "tasks.jsonl", (known | rows).values())

    def _missing(self, task: Task) -> list[Member]:
        return [member for name, member in self.team.members.items() if (task.id, name) not in self._replies]

    async def _record_task(self, task: Task) -> None:
        caller = self.team.caller(task, self.team.config.options)
        await caller.prepare()
        try:
            await asyncio.gather(*(self._ask(caller, task, member) for member in self._missing(task)))
            if self.ratings and task.id not in self._rated and not caller.refusals:
                await self._rate(caller, task)
        finally:
            self.usage += caller.usage
        for refusal in caller.refusals.values():
            raise refusal

    async def _ask(self, caller: Caller, task: Task, member: Member) -> None:
        if member.name in caller.members:
            proposal = await caller.propose(member, task, caller.opening(task))
        else:
            proposal = Proposal(member.name, error="declined the task")
        if proposal.error is None:
            self._replies[task.id, member.name] = proposal.text
        elif caller.refusals and member.name not in caller.usage_by_agent:
            return  # not a failure: the budget could not pay for the call
        else:
            self.failures.append(proposal)
        row = {"task": task.id, "model": member.name, "source": _source(member), "group": member.group}
        price = member.price and {"input": member.price.input, "output": member.price.output}
        usage = asdict(caller.usage_by_agent.get(member.name, Usage()))
        reverse = [] if proposal.swapped is None else [row | {"text": proposal.swapped, "swapped": True}]
        own = row | {"text": proposal.text, "error": proposal.error, "usage": usage, "price": price}
        append_rows(self.folder / "responses.jsonl", [*reverse, own])  # the usage is of both orders

    async def _rate(self, caller: Caller, task: Task) -> None:
        answered = [name for name in self.team.members if (task.id, name) in self._replies]
        proposals = tuple(Proposal(name, self._replies[task.id, name]) for name in answered)
        round = await rate(await caller.read(Round(task, proposals)), caller)
        if not caller.refusals:
            rows = (
                {"task": task.id, "rater": r.rater, "model": r.agent, "score": r.score} for r in round.ratings
            )
            append_rows(self.folder / "ratings.jsonl", rows)


def check_examples(examples: Iterable[Example]) -> None:
    """Refuse an unfit task before any call is paid for."""
    for example in examples:
        if example.truth is None:
            raise InputError(f"task {example.task.id!r} has no truth; a benchmark needs right answers")
        find_format(example.task.format).check(example.task)


async def run_workers(work: Callable[[], Awaitable[None]], count: int) -> None:
    """A spent budget stops each worker in turn, so that calls in flight are kept."""
    ends = await asyncio.gather(*(work() for _ in range(count)), return_exceptions=True)
    for error in filter(None, ends):
        raise error


def _source(member: Member) -> str:
    model = member.agent.model
    return model if isinstance(model, str) else getattr(model, "__name__", type(model).__name__)
