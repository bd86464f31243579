"""One call's attempts: back-off between them, the time that they may take, and what failed ones cost."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from random import SystemRandom
from time import monotonic

from weighin.core import CallError, Reply, Request, Usage, WeighinError
from weighin.providers.admission import Pacer
from weighin.providers.base import Backend, TimedOutError, described
from weighin.providers.relay import Relay, printable
from weighin.providers.sight import Sight
from weighin.providers.tokens import estimate_prompt, estimate_tokens, estimate_usage

ATTEMPTS = 4
PACED_ATTEMPTS = 50  # while other calls get through a rate limit
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 60.0
_TIMER_SLACK = 0.02  # the timer of a question's deadline may fire a tick early

_jitter = SystemRandom()  # leaves the user's seeded generator alone


@dataclass(slots=True)
class Attempts:
    """The fields are described at `Member.complete`."""

    backend: Backend
    pacer: Pacer
    sight: Sight
    request: Request
    timeout: float | None
    retry_until: float
    patient: bool
    on_text: Callable[[str], object] | None
    bill: list[Usage] = field(default_factory=list)  # for the attempts that brought no reply
    _relay: Relay | None = None  # the latest attempt's

    async def reply(self) -> Reply:
        """With its tokens counted, and not yet priced."""
        request = self.request
        self.sight.require(request)
        failures: list[str] = []  # an error would hold this frame, and so the whole question, in a cycle
        paced = 0
        try:
            async with asyncio.timeout(self.timeout) as deadline:
                while True:
                    if self.pacer.is_slowed:
                        await self._await_turn(deadline)
                    sent = monotonic()
                    try:
                        return await self._attempt(deadline)
                    except CallError as error:
                        failures.append(str(error))
                        is_held = self.pacer.hold(error, sent, FIRST_PAUSE)
                        if self._relay and self._relay.has_given:
                            error.retryable = False
                        if (
                            is_held
                            and self.patient
                            and paced < PACED_ATTEMPTS
                            and _may_repeat(error, request)
                        ):
                            paced += 1
                            continue
                        pause = _pause(error, request, len(failures) - paced, deadline.when())
                        if pause is None or monotonic() + pause >= self.retry_until:
                            raise
                    await asyncio.sleep(pause)
        except TimeoutError:
            silence = " of silence" if self._relay and self._relay.has_given else ""
            before = f" (before that: {failures[-1]})" if failures else ""
            raise TimedOutError(f"timed out after {self.timeout:g} s{silence}{before}") from None

    async def _await_turn(self, deadline: asyncio.Timeout) -> None:
        clock, ends = asyncio.get_running_loop().time, deadline.when()
        left = inf if ends is None else ends - clock()
        if self.patient and ends is not None:
            deadline.reschedule(None)
            await self.pacer.wait(self.retry_until)
            deadline.reschedule(clock() + left)
        else:
            await self.pacer.wait(min(self.retry_until, monotonic() + left))

    async def _attempt(self, deadline: asyncio.Timeout) -> Reply:
        request = self.request
        relay = self._relay = Relay(self.on_text, partial(self._extend, deadline)) if self.on_text else None
        try:
            reply = await (self.backend.stream(request, relay) if relay else self.backend.complete(request))
            text = relay.finish(reply.text) if relay else printable(reply.text)
        except asyncio.CancelledError:  # by the caller or by the deadline; a provider bills either
            is_late = deadline.expired() or monotonic() + _TIMER_SLACK >= self.retry_until
            self.bill.append(
                relay.used(request, caller_left=not is_late) if relay else estimate_usage(request)
            )
            raise
        except CallError as error:
            self._charge(error)
            if blind := self.sight.refusal_in(error, request):
                raise blind from error
            raise
        except Exception as error:
            failure = CallError(str(error) if isinstance(error, WeighinError) else described(error))
            self._charge(failure)
            raise failure from error
        self.sight.succeeded(request)
        usage = _counted(request, reply, relay)
        return Reply(text, usage, reply.tool_calls, reply.logprobs, reply.truncated, reply.notes)

    def _charge(self, error: CallError) -> None:
        if error.usage is None and self._relay and self._relay.has_heard:
            error.usage = self._relay.used(self.request)
        if error.usage is not None:
            self.bill.append(error.usage)

    def _extend(self, deadline: asyncio.Timeout) -> None:
        if self.timeout is not None and not deadline.expired():
            deadline.reschedule(asyncio.get_running_loop().time() + self.timeout)


def _may_repeat(error: CallError, request: Request) -> bool:
    if error.usage is None or not error.retryable:
        return error.retryable
    # A budget caps each call and reserves for one attempt. Nor is a known bill worth running up twice,
    # unless all that stopped the call was a rate limit.
    return "max_tokens" not in request.settings and (error.usage.estimated or error.status == 429)


def _pause(error: CallError, request: Request, attempts: int, deadline: float | None) -> float | None:
    """Seconds until the next attempt, or None to give up."""
    if attempts >= ATTEMPTS or not _may_repeat(error, request):
        return None
    backoff: float = FIRST_PAUSE * 2 ** (attempts - 1) * _jitter.uniform(0.5, 1.5)
    pause = max(error.retry_after or 0.0, backoff)
    left = LONGEST_PAUSE if deadline is None else deadline - asyncio.get_running_loop().time()
    return pause if pause < min(left, LONGEST_PAUSE) else None


def _counted(request: Request, reply: Reply, relay: Relay | None) -> Usage:
    """The reply's usage, with our estimate for a count that was not reported."""
    usage = reply.usage
    if usage.calls and usage.input_tokens and usage.output_tokens:
        return usage
    written = estimate_tokens(reply.text + (str(reply.tool_calls) if reply.tool_calls else ""))
    written = max(written, relay.tokens if relay else 0)
    return replace(
        usage,
        calls=usage.calls or 1,
        input_tokens=usage.input_tokens or estimate_prompt(request),
        output_tokens=usage.output_tokens or min(written, request.settings.get("max_tokens", written)),
        estimated=usage.estimated or not (usage.input_tokens and usage.output_tokens),
    )
