"""A real verifier's judgements of replayed answers: asked once, and kept on disk."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from weighin.bench.disk import cache_file, cached, digest
from weighin.bench.streams import Case, Stream
from weighin.core import CallError, Proposal, Round, Task
from weighin.engine.caller import Caller
from weighin.methods.steps import judging
from weighin.methods.steps.verify import verify
from weighin.providers import Member

_TIMEOUT = 600.0


def with_verifier(streams: Sequence[Stream], verifier: Member) -> list[Stream]:
    """The streams with `signals["verifier"]`, from the step that live questions use."""
    rounds = (case.round for stream in streams for case in stream.cases)
    wanted = {_name(r.task, p): Round(r.task, (p,)) for r in rounds for p in r.proposals if p.key is not None}

    def ask(name: str) -> float | None:
        caller = Caller(verifier=verifier, timeout=_TIMEOUT)
        round = asyncio.run(verify(wanted[name], caller))
        if not caller.usage.input_tokens and round.notes:  # a failed call is not worth keeping
            raise CallError(round.notes[0])
        return next(iter(round.signals.get("verifier", {}).values()), None)

    path = cache_file(
        "verdicts", inputs=digest(str(verifier.agent.model)), code=digest(Path(judging.__file__))
    )
    # Sorted, a task's answers come together, and the verifier reads its question only once.
    chances = cached(path, sorted(wanted), ask)

    def signed(case: Case) -> Case:
        round = case.round
        found = {p.agent: chances[_name(round.task, p)] for p in round.proposals if p.key is not None}
        known = {agent: chance for agent, chance in found.items() if chance is not None}
        return replace(case, round=round.with_signal("verifier", known))

    return [replace(stream, cases=[signed(case) for case in stream.cases]) for stream in streams]


def _name(task: Task, proposal: Proposal) -> str:
    return f"{digest(task.prompt, *task.choices)}/{digest(ascii(proposal.answer))}"
