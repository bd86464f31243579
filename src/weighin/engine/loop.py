"""One question, from start to end: describe, select, gather, aggregate, compose, accept and commit."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from math import isfinite
from typing import Protocol

from weighin.core import InputError, Round
from weighin.core.events import Decided
from weighin.core.record import Feedback, Place, Record, TeamAnswer, new_ref
from weighin.engine.answer import accept, team_answer
from weighin.engine.asking_again import settle_doubts
from weighin.engine.caller import Caller
from weighin.engine.memory import Memory
from weighin.engine.question import Question
from weighin.methods import Method, with_settings
from weighin.methods.selection.waves import Waves
from weighin.methods.steps.debate import debate
from weighin.options import Options

_AN_INSTANT = 1e-6  # seconds


class Log(Protocol):
    """Where decisions go, and what has been learned from them."""

    def memory(self, method: Method) -> Memory:
        """The latest that this process knows. It never waits."""

    async def commit(self, method: Method, record: Record, place: Place | None) -> Record:
        """Learn from the record, and return it with the reputations that follow."""


async def decide(
    question: Question,
    options: Options,
    caller: Caller,
    log: Log,
    turn: Callable[[], Awaitable[object]] | None = None,
) -> Record:
    """`turn` is awaited once the evidence is in, by a batch that decides its rows in order."""
    method, task = options.tuned_method, question.task
    await caller.prepare(task)
    caller.start_clock(options.deadline)
    round = Round(task, question.answers or (), options.seed, ratings=question.ratings, notes=caller.notes)
    if question.answers is None:
        round = await ask_in_waves(method, log.memory(method), round, caller)
    else:
        round = await settle_doubts(await caller.read(round), caller)
    rounds = method.rounds if options.rounds is None else options.rounds
    if rounds and caller.members:
        round = replace(round, rounds=rounds, debate=options.debate)
    round = await gather_evidence(method, round, caller)
    if caller.cut_short:
        round = round.with_note(f"stopped asking at the deadline of {options.deadline:g} s")
    caller.require_funds(round)
    if turn:
        await turn()

    memory = log.memory(method)
    answer = await caller.compute(task, team_answer, method, memory.state, round)
    answer = accept(answer, round, options.min_confidence)
    feedback, problem = await _grade(question, round, answer, caller)
    ref = question.ref or new_ref()
    record = Record(
        ref=ref,
        id=task.id or ref[-16:],
        method=method.name,
        round=round,
        answer=answer,
        usage=caller.usage_by_agent,
        openings=caller.openings,
        feedback=feedback,
        user=question.user,
        metadata=question.metadata,
        seen=memory.position,
        truth_problem=problem,
    )
    record = await log.commit(method, record, question.place)
    caller.emit(Decided(record))
    return record


async def ask_in_waves(method: Method, memory: Memory, round: Round, caller: Caller) -> Round:
    """The round with the opening answers of the agents that the method's selector wants."""
    task, state = round.task, method.rule_state(memory.state, round.task.domain)
    waiting = {seat.name: seat for seat in caller.seats(task, memory)}
    order = {name: index for index, name in enumerate(waiting)}
    first = sorted(waiting.keys() & caller.first_wave)
    number, selector = 0, method.selector
    if isinstance(selector, Waves):
        selector = replace(selector, team=tuple(waiting.values()))
    while waiting:
        if isfinite(left := caller.seconds_left):
            selector = with_settings(selector, {"deadline": max(left, _AN_INSTANT)})
        chosen = selector.next_wave(method.trust, state, round, list(waiting.values()))
        # After a restart the selector may choose otherwise, but the earlier choice comes first.
        wave = list(dict.fromkeys([*first, *chosen]))[: max(len(chosen), len(first))]
        first = []
        if not wave or (number and caller.too_late()):  # the first may hold answers that are paid for
            break
        answers = await caller.ask(task, [waiting.pop(name).name for name in wave])
        if number:
            answers = [replace(answer, wave=number) for answer in answers]
        round = await caller.read(replace(round, proposals=(*round.proposals, *answers)))
        round = await settle_doubts(round, caller, set(wave) - caller.earlier.answers.keys())
        number += 1
    return replace(round, proposals=tuple(sorted(round.proposals, key=lambda each: order[each.agent])))


async def gather_evidence(method: Method, round: Round, caller: Caller) -> Round:
    """The round after the revisions that it allows, with what the method's steps add to it."""
    revision = [method.revise or debate] if round.rounds else []
    for step in (*revision, *method.steps):
        round = await caller.take_step(step, round)
    return round


async def _grade(
    question: Question, round: Round, answer: TeamAnswer, caller: Caller
) -> tuple[Feedback | None, str | None]:
    """The only use of the truth, and the answer is final by now."""
    if question.truth is None:
        return None, None
    try:
        feedback = await caller.grade(round, answer, question.truth)
    except InputError as error:  # the answers are paid for, so the decision stands
        return None, str(error)
    return replace(feedback, given_by=question.truth_given_by), None
