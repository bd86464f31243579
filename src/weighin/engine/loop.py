"""One question, from start to end: describe, select, gather, aggregate, compose, accept and commit."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from math import isfinite

from weighin.core import InputError, Round, State
from weighin.core.events import Decided
from weighin.core.record import Feedback, Record, TeamAnswer, new_ref
from weighin.engine.answer import accept, team_answer
from weighin.engine.asides import log_aside
from weighin.engine.asking_again import settle_doubts
from weighin.engine.caller import Caller
from weighin.engine.dissent import may_have_dissent, with_dissent
from weighin.engine.memory import Log, Memory
from weighin.engine.question import Question
from weighin.methods import Method, with_settings
from weighin.methods.selection.router import Router
from weighin.methods.selection.waves import Waves
from weighin.methods.steps.debate import debate
from weighin.options import Options

_AN_INSTANT = 1e-6  # seconds
_QUICK_CHARACTERS = 3000


async def decide(
    question: Question,
    options: Options,
    caller: Caller,
    log: Log,
    turn: Callable[[], Awaitable[object]] | None = None,
) -> Record:
    """`turn` is awaited once the evidence is in, by a batch that decides its rows in order."""
    method, task = options.tuned_method, question.task
    with caller.tracer.question(question, method.name) as caller.span:
        try:
            record = await _deliberate(question, options, caller, log, turn)
        except (asyncio.CancelledError, Exception):
            if not caller.receipts:  # a batch keeps its replies, and counts them when it resumes
                hung = tuple(caller.hung) if method.learns_failures else ()
                log_aside(method, Round(task, hung), caller, log)
            raise
        record = await log.commit(method, record, question.place)
        caller.span.decided(record)
    caller.emit(Decided(record))
    return record


async def _deliberate(
    question: Question,
    options: Options,
    caller: Caller,
    log: Log,
    turn: Callable[[], Awaitable[object]] | None,
) -> Record:
    method, task = options.tuned_method, question.task
    rounds = method.rounds if options.rounds is None else options.rounds
    caller.reads_whole = method.reads_whole
    caller.streams &= not options.min_confidence  # what has been sent cannot be held back
    await caller.prepare(task)
    caller.start_clock(options.deadline)
    round = Round(task, question.answers or (), options.seed, ratings=question.ratings, notes=caller.notes)
    if question.answers is None:
        caller.opens_aloud = isinstance(method.selector, Router) and not (rounds or method.compose)
        round = await ask_in_waves(method, log.memory(method), round, caller)
    else:
        round = await settle_doubts(await caller.read(round), caller)
    if rounds and caller.members:
        round = replace(round, rounds=rounds, debate=options.debate)
    round = await gather_evidence(method, round, caller)
    memory = log.memory(method) if method.compose else None  # the chair's text goes with what it was told
    if memory:
        round = await compose(method, memory.state, round, caller)
    if caller.cut_short:
        round = round.with_note(f"stopped asking at the deadline of {options.deadline:g} s")
    caller.require_funds(round)
    if turn:
        await turn()

    memory = memory or log.memory(method)
    answer = await caller.compute(task, team_answer, method, memory.state, round)
    if may_have_dissent(method, round):
        work = partial(with_dissent, method, answer, round)
        is_quick = sum(len(proposal.text) for proposal in round.proposals) < _QUICK_CHARACTERS
        answer = work() if is_quick else await asyncio.to_thread(work)
    answer = accept(answer, round, options.min_confidence)
    if method.compose and caller.pieces_said and not round.written and answer.text:  # every chair broke off
        caller.say(answer.text)
    feedback, problem = await _grade(question, round, answer, caller)
    ref = question.ref or new_ref()
    return Record(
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


async def ask_in_waves(method: Method, memory: Memory, round: Round, caller: Caller) -> Round:
    """The round with the opening answers of the agents that the method's selector wants."""
    task, state = round.task, method.rule_state(memory.state, round.task.domain)
    waiting = {seat.name: seat for seat in caller.seats(task, memory)}
    order = {name: index for index, name in enumerate(waiting)}
    first = sorted(waiting.keys() & caller.first_wave)
    number, selector = 0, method.selector
    if isinstance(selector, Waves):
        selector = replace(selector, team=tuple(waiting.values()))
    while waiting and not caller.pieces_said:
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


async def compose(method: Method, state: State, round: Round, caller: Caller) -> Round:
    """The round with the answer that the method's chair writes."""
    if not (method.compose and round.votes):
        return round
    trust = {agent: method.standing(state, agent, round.task.domain).reputation for agent in round.votes}
    return await method.compose(round, caller, trust, method.weigh(state, round))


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
