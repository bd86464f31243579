"""Calls that decide nothing, and are still learned from and paid for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import fsum

from weighin.core import Round, Seat, Usage
from weighin.core.events import Spent
from weighin.core.record import Record, TeamAnswer, new_ref
from weighin.engine.caller import Caller
from weighin.engine.memory import Log
from weighin.methods import Method
from weighin.methods.selection.router import Audit, Router
from weighin.methods.steps.rate import rate_by
from weighin.methods.steps.screen import screen, screened
from weighin.runtime.together import all_of

_RATING_COSTS = 2  # answers, as it reads two


def due_audit(method: Method, record: Record, caller: Caller, log: Log) -> Audit | None:
    """The audit of a routed reply, if its turn has come and what is left of the budgets should cover it."""
    if not isinstance(method.selector, Router) or not caller.members or record.round.earlier:
        return None
    round, memory = record.round, log.memory(method)
    seats = [seat for seat in caller.seats(round.task, memory) if not caller.is_resting(seat.name)]
    audit = method.selector.audit(
        method.trust, method.rule_state(memory.state, round.task.domain), round, seats
    )
    return audit if audit and all(budget.left >= _cost(audit, seats) for budget in caller.budgets) else None


async def run_audit(method: Method, record: Record, audit: Audit, caller: Caller, log: Log) -> Usage:
    """Have the challenger answer too and the two replies rated blind. Returns what that took."""
    listener, question, caller = caller.listener, caller.span, caller.afterwards()
    sent = next(p for p in record.round.proposals if p.key is not None)
    caller.count(sent.agent, Usage(), "answer")
    round = Round(record.round.task, (), record.round.seed)
    try:
        with caller.tracer.sequel("audit", record, question):
            answers = await caller.ask(round.task, [audit.challenger])
            both = await screen(await caller.read(replace(round, proposals=(sent, *answers))), caller)
            round = await _rated(both, audit, caller)
    finally:
        caller.listener = listener
        log_aside(method, round, caller, log)
    return caller.usage


def log_aside(method: Method, round: Round, caller: Caller, log: Log) -> None:
    """Log what the caller has spent, and what the round teaches. It waits for nothing."""
    if not caller.usage.calls:
        return
    usage: Mapping[str, Usage] = dict(caller.usage_by_agent)
    caller.emit(Spent(usage))
    log.add_aside(
        method, Record(new_ref(), "", method.name, round, TeamAnswer(), usage, caller.openings, is_aside=True)
    )


async def _rated(round: Round, audit: Audit, caller: Caller) -> Round:
    shown = sorted(screened(round), key=lambda p: p.agent)
    if len({p.key for p in shown}) < 2:
        return round
    round.chance("audit order").shuffle(shown)
    orders = zip(audit.raters, (shown, shown[::-1]), strict=False)
    sheets = await all_of([rate_by(round, caller, 0, rater, order) for rater, order in orders])
    # Of two who rate themselves, one alone would be a judge in its own cause.
    is_whole = all(len(ratings) == 2 for ratings, _ in sheets)
    return (
        replace(round, ratings=tuple(each for ratings, _ in sheets for each in ratings))
        if is_whole
        else round
    )


def _cost(audit: Audit, seats: Sequence[Seat]) -> float:
    costs = {seat.name: seat.cost or 0.0 for seat in seats}
    return costs[audit.challenger] + _RATING_COSTS * fsum(costs[rater] for rater in audit.raters)
