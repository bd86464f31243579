"""One question's calls to models, each within the deadline and the budgets, and each counted."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, Protocol

from weighin.core import BudgetError, CallError, Message, Reply, Request, Round, Usage
from weighin.engine.budget import Budget, Settle
from weighin.engine.funding import caps_for, fix_for_cap, fund, offers_for
from weighin.engine.memory import Memory
from weighin.engine.tracer import NO_SPAN, NO_TRACER, OnText, Tracer
from weighin.providers import Member
from weighin.providers.base import CutOffError


class LateError(CallError):
    """The question's deadline passed before the reply came. The agent is not at fault."""


class Receipts(Protocol):
    """Replies already paid for by an attempt at this question that did not finish."""

    @property
    def agents(self) -> Collection[str]:
        """Those whose answer is paid for."""

    def find(self, agent: str, request: Request) -> Reply | None: ...

    def keep(self, agent: str, request: Request, reply: Reply) -> None: ...

    def keep_failure(self, agent: str, usage: Usage) -> None:
        """What a call was billed that brought no reply."""


@dataclass(kw_only=True)
class Meter:
    """`call` takes a request's settings, with a `shape` for the reply and `on_text` to stream it."""

    timeout: float | None = None  # None leaves it to each agent's kind of model
    task_id: str = ""
    budgets: Sequence[Budget] = ()
    tally: Callable[[float], None] | None = None  # told each call's cost, and sets no limit
    bids: Mapping[str, float] = field(default_factory=dict)
    receipts: Receipts | None = None
    patient: bool = False  # nobody waits for this answer, so a rate limit is waited out
    tracer: Tracer = NO_TRACER
    on_refusal: Callable[[Budget], None] | None = None
    usage_by_agent: dict[str, Usage] = field(default_factory=dict, init=False)
    openings: dict[str, Usage] = field(default_factory=dict, init=False)
    refusals: dict[Budget, BudgetError] = field(default_factory=dict, init=False)
    cut_short: bool = field(default=False, init=False)  # the deadline stopped a call, or kept one back
    _ends: float = field(default=inf, init=False)  # on the monotonic clock
    _memory: Memory = field(default_factory=Memory, init=False)  # for how long each agent's replies are
    _needs: list[float] = field(default_factory=list, init=False)  # the least that each call in flight takes

    @property
    def usage(self) -> Usage:
        return sum(self.usage_by_agent.values(), Usage())

    @property
    def seconds_left(self) -> float:
        """Until the deadline. Infinite without one, and negative after it."""
        return self._ends - time.monotonic()

    def start_clock(self, deadline: float | None) -> None:
        self._ends = inf if deadline is None else time.monotonic() + deadline

    def too_late(self) -> bool:
        """Whether calls that are about to be made must be left out. If so, the decision will say it."""
        self.cut_short |= self.seconds_left <= 0
        return self.cut_short

    def require_funds(self, round: Round) -> None:
        """An answer from those who could be paid will do, except in a batch, which stops to resume later."""
        for budget, refusal in self.refusals.items():
            if (round.nobody_replied and not self.usage.calls) or (self.receipts and budget.is_total):
                raise refusal

    async def call(self, member: Member, messages: Sequence[Message], purpose: str, **settings: Any) -> Reply:
        shape, on_text = settings.pop("shape", None), settings.pop("on_text", None)
        request = Request(tuple(messages), settings, purpose, self.task_id, shape)
        if self.receipts and (paid := self.receipts.find(member.name, request)):
            self.count(member.name, paid.usage, purpose)
            return paid
        if self._ends == inf:
            return await self._call_within_budget(member, request, on_text)
        return await self._call_within_deadline(member, request, on_text)

    def count(self, agent: str, usage: Usage, purpose: str) -> None:
        before = self.usage_by_agent.get(agent)
        self.usage_by_agent[agent] = before + usage if before else usage
        if purpose == "answer":
            self.openings[agent] = usage

    def _note_refusal(self, budget: Budget, refusal: BudgetError) -> None:
        self.refusals[budget] = refusal
        if self.on_refusal:
            self.on_refusal(budget)

    async def _call_within_deadline(self, member: Member, request: Request, on_text: OnText) -> Reply:
        """A call that is cancelled is billed as a time-out is, but its circuit breaker counts no failure."""
        if self.too_late():
            raise LateError("not asked: the deadline had passed")
        try:
            async with asyncio.timeout(self.seconds_left) as clock:
                return await self._call_within_budget(member, request, on_text)
        except TimeoutError:
            if not clock.expired():
                raise
            self.cut_short = True
            raise LateError("timed out at the question's deadline") from None

    async def _call_within_budget(self, member: Member, request: Request, on_text: OnText) -> Reply:
        # A bid stands in for the price of an agent that has none.
        fee = self.bids.get(member.name) if member.price is None else None
        reservations: list[Settle] = []
        sent, ceiling, cost, span = request, 0.0, 0.0, NO_SPAN

        def bill(usage: Usage) -> Usage:
            nonlocal cost
            if fee is not None and usage.calls and (usage.input_tokens or usage.output_tokens):
                usage = replace(usage, cost=fee)
            cost = ceiling if usage.cost is None else usage.cost
            self.count(member.name, usage, request.purpose)
            span.billed(usage)
            return usage

        def bill_failure(usage: Usage) -> None:
            usage = bill(usage)
            if self.receipts and usage.cost != 0:
                self.receipts.keep_failure(member.name, usage)

        async def complete() -> Reply:
            nonlocal sent
            timeout = self.timeout or member.timeout
            while True:
                try:
                    return await member.complete(
                        sent,
                        timeout=timeout,
                        on_cancel=bill_failure,
                        retry_until=self._ends,
                        patient=self.patient,
                        on_text=span.timing(on_text),
                    )
                except CallError as error:
                    smaller = None if member.max_tokens(request) else member.with_smaller_cap(sent, error)
                    if smaller is None or error.usage:  # one bill was reserved for
                        raise
                    sent = smaller

        is_capped = self.budgets and fee is None
        caps = caps_for(member, request, self._memory.habit(member.name)) if is_capped else []
        self._needs.append(need := member.bounded(request, caps[-1])[1] if caps else fee or 0.0)
        try:
            if self.budgets:
                offers = await offers_for(member, request, caps, need, self._needs, self.budgets)
                sent, ceiling, reservations = await fund(offers, self.budgets, self._note_refusal)
            with self.tracer.call(member, sent, self._ends) as span:
                try:
                    reply = await complete()
                except CallError as error:
                    bill_failure(error.usage or Usage(calls=1))
                    if isinstance(error, CutOffError) and (fix := fix_for_cap(member, request, sent)):
                        raise CutOffError(f"{error} ({fix})", usage=error.usage) from None
                    raise
                if (usage := bill(reply.usage)) is not reply.usage:
                    reply = replace(reply, usage=usage)
                span.replied(reply)
            if reply.truncated and (fix := fix_for_cap(member, request, sent)):
                reply = replace(reply, notes=(*reply.notes, fix))
            if self.receipts:
                self.receipts.keep(member.name, request, reply)
            return reply
        finally:
            self._needs.remove(need)
            for settle in reservations:
                settle(cost)
            if cost and self.tally:
                self.tally(cost)
            if cost and not reservations:  # declared free, and billed all the same
                for budget in self.budgets:
                    budget.charge(cost)
