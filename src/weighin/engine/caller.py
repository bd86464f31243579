"""One question's access to models."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from weighin.core import BudgetError, CallError, Message, Proposal, Reply, Request, Round, Task, Usage
from weighin.engine.budget import Budget, Settle
from weighin.formats import find_format, read_round
from weighin.formats.prompting import answer_prompt
from weighin.providers import Member

CUT_OFF = "cut off at its token limit"


class Receipts(Protocol):
    """Replies already paid for by an attempt at this question that did not finish."""

    @property
    def agents(self) -> Collection[str]:
        """Those whose answer is paid for."""

    def find(self, agent: str, request: Request) -> Reply | None: ...

    def keep(self, agent: str, request: Request, reply: Reply) -> None: ...


@dataclass
class Caller:
    """The agents that a question may call. Every call is budgeted, timed and counted here."""

    members: Mapping[str, Member] = field(default_factory=dict)  # empty when the answers were given
    verifier: Member | None = None
    rounds: int = 0
    timeout: float | None = None  # None leaves it to each agent's kind of model
    task_id: str = ""
    budgets: Sequence[Budget] = ()
    bids: Mapping[str, float] = field(default_factory=dict)
    debate: str = "always"  # when the rounds are run
    receipts: Receipts | None = None
    on_proposal: Callable[[Proposal], None] | None = None
    usage_by_agent: dict[str, Usage] = field(default_factory=dict, init=False)
    refusals: dict[Budget, BudgetError] = field(default_factory=dict, init=False)

    @property
    def usage(self) -> Usage:
        return sum(self.usage_by_agent.values(), Usage())

    async def prepare(self) -> None:
        """Load the models. A bad set-up, such as a missing key, is raised before anyone is paid."""
        for member in (*self.members.values(), *([self.verifier] if self.verifier else ())):
            with suppress(CallError):  # a failed download only costs that agent its vote
                await member.prepare()
            if self.budgets and member.price is None and member.name not in self.bids:
                member.bounded(Request(()))

    def opening(self, task: Task) -> tuple[Message, ...]:
        """The messages that put the task to an agent."""
        return task.messages or (Message.user(answer_prompt(task)),)

    async def propose(
        self, member: Member, task: Task, messages: Sequence[Message], purpose: str = "answer"
    ) -> Proposal:
        """Ask one agent for an answer. A failure comes back as a proposal with an error."""
        started = time.monotonic()
        try:
            reply = await self.call(member, messages, purpose, **task.settings)
        except CallError as error:
            proposal = Proposal(member.name, group=member.group, error=str(error))
        else:
            notes = (CUT_OFF,) if reply.truncated else ()
            proposal = Proposal(
                member.name, reply.text, member.group, notes=notes, tool_calls=reply.tool_calls
            )
        proposal = replace(proposal, seconds=round(time.monotonic() - started, 4))
        if self.on_proposal:
            self.on_proposal(proposal)
        return proposal

    async def read(self, round: Round) -> Round:
        """Read and compare the round's replies."""
        if find_format(round.task.format).blocking:
            return await asyncio.to_thread(read_round, round)
        return read_round(round)

    async def call(self, member: Member, messages: Sequence[Message], purpose: str, **settings: Any) -> Reply:
        """One call to one model. Raises `CallError`, also when a budget cannot pay for it."""
        request = Request(tuple(messages), settings, purpose, self.task_id)
        if self.receipts and (paid := self.receipts.find(member.name, request)):
            self._count(member, paid.usage)
            return paid
        reply = await self._call_within_budget(member, request)
        if self.receipts:
            self.receipts.keep(member.name, request, reply)
        return reply

    async def _call_within_budget(self, member: Member, request: Request) -> Reply:
        # A bid stands in for the price of an agent that has none.
        fee = self.bids.get(member.name) if member.price is None else None
        reservations: list[Settle] = []
        ceiling, cost = 0.0, 0.0
        try:
            if self.budgets:
                request, ceiling = member.bounded(request) if fee is None else (request, fee)
            for budget in self.budgets if ceiling else ():
                reservations.append(await self._reserve(budget, ceiling))
            try:
                reply = await member.complete(request, timeout=self.timeout or member.timeout)
            except CallError as error:
                billed = error.usage or Usage(calls=1)
                cost = billed.cost or 0.0
                self._count(member, billed)
                raise
            if fee is not None:
                reply = replace(reply, usage=replace(reply.usage, cost=fee))
            cost = ceiling if reply.usage.cost is None else reply.usage.cost
            self._count(member, reply.usage)
            return reply
        finally:
            for settle in reservations:
                await settle(cost)

    async def _reserve(self, budget: Budget, amount: float) -> Settle:
        try:
            return await budget.reserve(amount)
        except BudgetError as refusal:
            self.refusals[budget] = refusal
            raise CallError(f"not asked: {refusal}") from None

    def _count(self, member: Member, usage: Usage) -> None:
        self.usage_by_agent[member.name] = self.usage_by_agent.get(member.name, Usage()) + usage
