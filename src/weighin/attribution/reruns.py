"""The counterfactuals that cost calls. Their replies are stored, not their scores: truth may come later."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from weighin.attribution.counterfactual import debate_again, introspect, listeners, write_again
from weighin.core import InputError, Proposal, Reply, Request, Round, State, Usage
from weighin.core.events import Event, Replied
from weighin.core.record import Record
from weighin.engine.caller import Caller
from weighin.engine.meter import Receipts
from weighin.methods import Method
from weighin.methods.steps.debate import debate
from weighin.methods.steps.debate_history import words_of
from weighin.methods.steps.dylan import dylan
from weighin.orchestrator import Orchestrator
from weighin.runtime.together import all_of
from weighin.store.payloads import digest, join_round, split_round


@dataclass(frozen=True, slots=True)
class Rerun:
    """A round without one agent."""

    round: Round
    usage: Usage = field(default_factory=Usage)  # in all
    spent: Usage = field(default_factory=Usage)  # just now
    failures: tuple[Proposal, ...] = ()


async def reruns(
    team: Orchestrator,
    method: Method,
    state: State,
    record: Record,
    by: str,
    names: Sequence[str],
    new_names: Mapping[str, str],
) -> dict[str, Rerun]:
    """A rerun without each of `names`, from the store if it is there, under the names of its day."""
    from weighin.store.renames import renamed_round

    old_names = {new: old for old, new in new_names.items()}
    found = {
        new_names.get(each["agent"], each["agent"]): Rerun(
            renamed_round(join_round(*each["round"]), new_names), Usage(**each["usage"])
        )
        for each in await team.log.read(team.log.reader.explanations, record)
        if each["by"] == by
    }

    async def rerun(absent: str) -> None:
        then = old_names.get(absent, absent)
        fingerprint = digest("explanation", record.ledger, record.position, by, then)
        found[absent] = result = await _rerun(team, method, state, record, by, absent, caller, fingerprint)
        if not result.failures:
            round = split_round(renamed_round(result.round, old_names))
            body = {"by": by, "agent": then, "round": round, "usage": asdict(result.usage)}
            await team.log.commits.write(
                lambda tx: team.log.writer.add_explanation(tx, record, body, fingerprint)
            )

    if missing := [name for name in names if name not in found]:
        caller = _seat(team, method, record, by, missing)
        await caller.prepare()
        with caller.tracer.sequel("explain", record):
            await all_of([rerun(name) for name in missing])
    return {name: found[name] for name in names}


def _seat(team: Orchestrator, method: Method, record: Record, by: str, absent: Sequence[str]) -> Caller:
    """Those who must be asked again, with one budget for the whole explanation."""
    round = record.round
    if round.written:
        return _council(team, method, round, round.written.agent)
    if by == "exact":
        needed = {p.agent for p in round.layers[0] if words_of(p) and [p.agent] != absent}
    elif method.revise in (None, debate, dylan):
        needed = {listener for name in absent for listener in listeners(round, name)}
    else:
        raise InputError(f"introspec continues a debate, and {method.name} holds none; explain by exact")
    if gone := sorted(needed - team.members.keys()):
        raise InputError(
            f"{by} must ask {', '.join(map(repr, gone))} again, who took part in decision"
            f" {record.id!r} and then left the config; put it back, or explain by vote or shapley"
        )
    caller = team.caller(round.task, team.config.options)
    return replace(caller, members={name: each for name, each in team.members.items() if name in needed})


def _council(team: Orchestrator, method: Method, round: Round, writer: str) -> Caller:
    """The same chair writes, so that a change in the answer is not a change of writer."""
    chair = team.chair if team.chair and team.chair.name == writer else team.members.get(writer)
    if chair is None:
        raise InputError(
            f"{writer!r} wrote this answer and must write it again, but has left the config;"
            " put it back, or explain by vote or shapley"
        )
    caller = team.caller(round.task, team.config.options.but(method=method))  # so that the chair bids
    return replace(caller, chair=chair, reads_whole=method.reads_whole)


async def _rerun(
    team: Orchestrator,
    method: Method,
    state: State,
    record: Record,
    by: str,
    absent: str,
    seated: Caller,
    fingerprint: str,
) -> Rerun:
    from weighin.store.bills import add_bill, bill_of
    from weighin.store.commits import once

    book, failures = team.log.receipts, []
    earlier = await team.log.read(book.paid_under, fingerprint)
    paid = _PaidBefore(book.open(fingerprint, earlier, record.ref, record.user, record.at))

    def note_failure(event: Event) -> None:
        if isinstance(event, Replied) and event.proposal.error:
            failures.append(event.proposal)

    caller = replace(seated, receipts=paid, listener=note_failure)
    try:
        if record.round.written:
            round = await write_again(method, state, record.round, caller, absent)
        elif by == "exact":
            round = await debate_again(method, record.round, caller, absent)
        else:
            round = await introspect(record.round, caller, absent)
    finally:
        bill = bill_of(record, "explanations", caller.usage_by_agent.values())
        team.log.commits.submit(once(lambda transaction: add_bill(transaction, team.log.team, bill)))
    if caller.refusals:
        raise next(iter(caller.refusals.values()))
    return Rerun(round, paid.usage + caller.usage, caller.usage, tuple(failures))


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

    def keep_failure(self, agent: str, usage: Usage) -> None:
        """An explanation is billed as it goes."""
