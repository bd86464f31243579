"""The counterfactuals that cost calls. Their replies are stored, not their scores: truth may come later."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace

from weighin.attribution.counterfactual import debate_again, introspect, listeners
from weighin.core import InputError, Proposal, Reply, Request, Round, Usage
from weighin.engine.caller import Caller, Receipts
from weighin.methods import Method
from weighin.methods.steps.debate import debate
from weighin.methods.steps.debate_history import words_of
from weighin.methods.steps.dylan import dylan
from weighin.orchestrator import Orchestrator
from weighin.store.record import Record, digest, round_from_dict, round_to_dict


@dataclass(frozen=True, slots=True)
class Rerun:
    """A round without one agent."""

    round: Round
    usage: Usage = field(default_factory=Usage)  # in all
    spent: Usage = field(default_factory=Usage)  # just now
    failures: tuple[Proposal, ...] = ()


async def reruns(
    team: Orchestrator, method: Method, record: Record, by: str, names: Sequence[str]
) -> dict[str, Rerun]:
    """A rerun without each of `names`, from the store if it is there."""
    journal = team.journal
    found = {
        each["agent"]: Rerun(round_from_dict(each["round"]), Usage(**each["usage"]))
        for each in await journal.database.run(journal.history.explanations, record)
        if each["by"] == by
    }
    if missing := [name for name in names if name not in found]:
        caller = _seat(team, method, record, by, missing)
        await caller.prepare()
        work = (_rerun(team, method, record, by, name, caller) for name in missing)
        # All are awaited before any error is raised, so that no call is paid for and then thrown away.
        for name, result in zip(missing, await asyncio.gather(*work, return_exceptions=True), strict=True):
            if isinstance(result, BaseException):
                raise result
            found[name] = result
    return {name: found[name] for name in names}


def _seat(team: Orchestrator, method: Method, record: Record, by: str, absent: Sequence[str]) -> Caller:
    """Those who must be asked again, with one budget for the whole explanation."""
    round = record.round
    if by == "exact":
        needed = {p.agent for p in round.layers[0] if words_of(p) and [p.agent] != absent}
    elif method.revise in (None, debate, dylan):
        needed = {listener for name in absent for listener in listeners(round, name)}
    else:
        raise InputError(f"introspec continues a debate, and {method.name} holds none; explain by exact")
    if gone := sorted(needed - team.members.keys()):
        raise InputError(
            f"{by} must ask {', '.join(map(repr, gone))} again, who took part in decision"
            f" {record.decision.id!r} and then left the config; put it back, or explain by vote or shapley"
        )
    caller, _ = team.seat(round.task, team.config.options)
    return replace(caller, members={name: each for name, each in team.members.items() if name in needed})


async def _rerun(
    team: Orchestrator, method: Method, record: Record, by: str, absent: str, seated: Caller
) -> Rerun:
    journal, run = team.journal, team.journal.database.run
    fingerprint = digest("explanation", record.ledger, record.position, by, absent)
    paid = _PaidBefore((await run(journal.receipts.open, [fingerprint]))[fingerprint])
    replies: list[Proposal] = []
    caller = replace(seated, receipts=paid, on_proposal=replies.append)
    if by == "exact":
        round = await debate_again(method, record.round, caller, absent)
    else:
        round = await introspect(record.round, caller, absent)
    if caller.refusals:
        raise next(iter(caller.refusals.values()))
    rerun = Rerun(round, paid.usage + caller.usage, caller.usage, tuple(p for p in replies if p.error))
    if not rerun.failures:
        body = {"by": by, "agent": absent, "round": round_to_dict(round), "usage": asdict(rerun.usage)}
        await run(journal.add_explanation, record, body, fingerprint)
    return rerun


@dataclass
class _PaidBefore:
    """Replies from an attempt that a budget or a failure cut short. They are counted apart."""

    receipts: Receipts
    usage: Usage = field(default_factory=Usage)

    @property
    def agents(self) -> Collection[str]:
        return self.receipts.agents

    def find(self, agent: str, request: Request) -> Reply | None:
        if (reply := self.receipts.find(agent, request)) is None:
            return None
        self.usage += reply.usage
        return replace(reply, usage=Usage())

    def keep(self, agent: str, request: Request, reply: Reply) -> None:
        self.receipts.keep(agent, request, reply)
