"""A real verifier's verdicts on replayed answers: asked once, and kept on disk."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from weighin.bench.cache import cache_file, cached, digest
from weighin.bench.streams import Stream, Turn
from weighin.core import CallError, Proposal, Round, Task
from weighin.engine.caller import Caller
from weighin.methods.steps import judging
from weighin.methods.steps.verify import verify
from weighin.providers import Member

_TIMEOUT = 600.0


def with_verdicts(streams: Sequence[Stream], verifier: Member) -> list[Stream]:
    """The streams with `signals["verifier"]`, from the step that live questions use."""
    rounds = (turn.round for stream in streams for turn in stream.turns)
    wanted = {_name(r.task, p): Round(r.task, (p,)) for r in rounds for p in r.proposals if p.key is not None}

    def ask(name: str) -> float | None:
        caller = Caller(verifier=verifier, timeout=_TIMEOUT)
        round = asyncio.run(verify(wanted[name], caller))
        if not caller.usage.input_tokens and round.notes:  # a failed call is not a verdict to keep
            raise CallError(round.notes[0])
        return next(iter(round.signals.get("verifier", {}).values()), None)

    path = cache_file(
        "verdicts", inputs=digest(str(verifier.agent.model)), code=digest(Path(judging.__file__))
    )
    # Sorted, a task's answers come together, and the verifier reads its question only once.
    verdicts = cached(path, sorted(wanted), ask)

    def signed(turn: Turn) -> Turn:
        round = turn.round
        found = {p.agent: verdicts[_name(round.task, p)] for p in round.proposals if p.key is not None}
        known = {agent: chance for agent, chance in found.items() if chance is not None}
        return replace(turn, round=round.with_signal("verifier", known))

    return [replace(stream, turns=[signed(turn) for turn in stream.turns]) for stream in streams]


def _name(task: Task, proposal: Proposal) -> str:
    return f"{digest(task.prompt, *task.choices)}/{digest(ascii(proposal.answer))}"
