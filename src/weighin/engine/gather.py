"""The half of the pipeline that does I/O: it asks in waves, then runs the method's steps."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from math import isfinite

from weighin.core import Request, Round, Seat, State, Task
from weighin.engine.caller import Caller
from weighin.methods import Method
from weighin.methods.steps.debate import debate
from weighin.providers import Member


def take_bids(members: Sequence[Member], task: Task) -> tuple[dict[str, float], dict[str, str]]:
    """The bid of each agent that makes one, and the reason of each that sits this task out."""
    bids, declined = {}, {}
    for member in members:
        bid = member.agent.bid
        if bid is None:
            continue
        try:
            amount = bid(task) if callable(bid) else bid
            if amount is None:
                declined[member.name] = "declined the task"
            elif isfinite(amount) and amount >= 0:
                bids[member.name] = float(amount)
            else:
                declined[member.name] = f"bid {amount}, which is not a price"
        except Exception as error:
            declined[member.name] = f"failed to bid ({type(error).__name__})"
    return bids, declined


def seats_for(task: Task, caller: Caller) -> list[Seat]:
    request = Request(caller.opening(task), task.settings)
    return [
        Seat(name, member.group, caller.bids[name] if name in caller.bids else member.expected_cost(request))
        for name, member in caller.members.items()
    ]


async def ask_in_waves(method: Method, state: State, round: Round, caller: Caller) -> Round:
    """The round with the opening answers of the agents that the method's selector wants."""
    task, messages = round.task, caller.opening(round.task)
    rule_state = method.rule_state(state, task.domain)
    waiting = {seat.name: seat for seat in seats_for(task, caller)}
    paid_for = sorted(waiting.keys() & set(caller.receipts.agents)) if caller.receipts else []
    while waiting:
        chosen = method.selector.next_wave(method.trust, rule_state, round, list(waiting.values()))
        # After a restart the selector may choose otherwise, but answers already paid for come first.
        wave = list(dict.fromkeys([*paid_for, *chosen]))[: max(len(chosen), len(paid_for))]
        paid_for = []
        if not wave:
            break
        asked = [caller.members[waiting.pop(name).name] for name in wave]
        answers = await asyncio.gather(*(caller.propose(member, task, messages) for member in asked))
        round = await caller.read(replace(round, proposals=(*round.proposals, *answers)))
    place = {name: index for index, name in enumerate(caller.members)}
    return replace(round, proposals=tuple(sorted(round.proposals, key=lambda each: place[each.agent])))


async def gather_evidence(method: Method, round: Round, caller: Caller) -> Round:
    """The round after any revision, with what the method's steps add to it."""
    if caller.rounds and caller.members:
        revise = method.revise or debate
        round = await revise(replace(round, rounds=caller.rounds, debate=caller.debate), caller)
    for step in method.steps:
        round = await step(round, caller)
    return round
