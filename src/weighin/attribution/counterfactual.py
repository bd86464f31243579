"""A round as it might have been without one agent."""

from collections.abc import Collection
from dataclasses import replace

from weighin.attribution.yardstick import as_proposal
from weighin.core import Proposal, Round, State
from weighin.engine.answer import team_answer
from weighin.engine.caller import Caller
from weighin.engine.loop import compose, gather_evidence
from weighin.methods import Method
from weighin.methods.steps.debate import add_layer
from weighin.methods.steps.debate_history import continued, heard_by


def with_only(round: Round, agents: Collection[str]) -> Round:
    """The evidence of these agents. Raters from outside the team keep their say."""
    team = {proposal.agent for proposal in round.proposals}
    return round.among({*agents, *(rating.rater for rating in round.ratings if rating.rater not in team)})


def without(round: Round, absent: str) -> Round:
    return with_only(round, [p.agent for p in round.proposals if p.agent != absent])


def answer_of(method: Method, state: State, round: Round) -> Proposal:
    return as_proposal(team_answer(method, state, round), round)


def listeners(round: Round, absent: str) -> list[str]:
    """The agents that read an answer by `absent` before they gave their last one."""
    return [p.agent for p in round.proposals if absent in heard_by(round, p.agent)]


async def introspect(round: Round, caller: Caller, absent: str) -> Round:
    """IntrospecLOO: each agent that heard `absent` is asked once more, after its unchanged history."""
    request = f"Think again as if you had never read {absent}'s replies. Give your own answer in full."
    chats = {name: continued(round, caller, name, request) for name in listeners(round, absent)}
    return await add_layer(without(round, absent), caller, chats, "introspect")


async def write_again(method: Method, state: State, round: Round, caller: Caller, absent: str) -> Round:
    """The chair writes from the others' replies and reviews. If `absent` was the chair, the next does."""
    rest = _less(caller, absent)
    if round.rounds:
        return await compose(method, state, await debate_again(method, round, caller, absent), rest)
    return await compose(method, state, replace(without(round, absent), notes=()), rest)


async def debate_again(method: Method, round: Round, caller: Caller, absent: str) -> Round:
    """Exact leave-one-out. The opening answers are kept, since `absent` had no part in them."""
    opening = tuple(p for p in round.layers[0] if p.agent != absent)
    start = await caller.read(
        Round(round.task, opening, round.seed, rounds=round.rounds, debate=round.debate)
    )
    return await gather_evidence(method, start, _less(caller, absent))


def _less(caller: Caller, absent: str) -> Caller:
    members = {name: member for name, member in caller.members.items() if name != absent}
    chair = None if caller.chair and caller.chair.name == absent else caller.chair
    rest = replace(caller, members=members, chair=chair)
    rest.usage_by_agent, rest.refusals = caller.usage_by_agent, caller.refusals
    return rest
