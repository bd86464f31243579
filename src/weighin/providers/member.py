"""An agent at work: its model, wrapped in its settings, limit, retries, circuit breaker and price."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, reduce
from math import inf
from operator import add
from random import SystemRandom
from time import monotonic
from typing import Any

from weighin.core import Agent, CallError, InputError, Message, Reply, Request, Usage, WeighinError
from weighin.providers.admission import CircuitBreaker, Limit
from weighin.providers.base import Backend, described, in_thread
from weighin.providers.forks import renew_in_child
from weighin.providers.prices import Price
from weighin.providers.tokens import (
    bound_prompt,
    estimate_prompt,
    estimate_tokens,
    estimate_usage,
)

BUDGET_MAX_TOKENS = 2048  # the cap under a budget, where neither the agent nor the request sets one
ATTEMPTS = 4
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 60.0
RELOAD_SECONDS = 30  # after a failed download, so that not every question waits for another

_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens", "n_predict")
# One whole reply is read, so more of them would only be paid for.
_NEVER_SENT = frozenset(("n", "best_of", "stream", "stream_options", "model", "messages", *_CAPS))
_jitter = SystemRandom()  # leaves the user's seeded generator alone


class Member:
    """One agent of a team, ready to be called from any event loop. Made by `enlist`."""

    def __init__(self, agent: Agent, backend: Backend, name: str, group: str, limit: Limit) -> None:
        self.agent = agent
        self.name = name
        self.group = group
        self.model = backend.model  # the same whoever hosts it; None for a function or an object
        self._backend = backend
        self._limit = limit
        self._breaker = CircuitBreaker()
        self._unload()
        renew_in_child(self._unload)
        self._load_failure, self._no_load_until = "", -inf
        named = _plain({"temperature": agent.temperature, "max_tokens": agent.max_tokens})
        self._settings = {**backend.settings, **_plain(agent.settings or {}), **named}

    def __repr__(self) -> str:
        return f"<Member {self.name}>"

    @cached_property
    def price(self) -> Price | None:
        """None when it is unknown."""
        return self._backend.list_price() if self.agent.price is None else Price.declared(self.agent.price)

    @property
    def context_tokens(self) -> int | None:
        """The room for a prompt and its reply; None when it is unknown."""
        return self.agent.context_tokens or self._backend.context_tokens

    @property
    def timeout(self) -> float:
        """Seconds for one call, where the team sets none."""
        return self._backend.timeout

    @property
    def is_embedded(self) -> bool:
        return self._backend.is_embedded

    @property
    def takes_shapes(self) -> bool:
        return self._backend.takes_shapes

    @property
    def resting(self) -> tuple[float, str]:
        """The seconds until it is called again, and its last failure; 0 while it works."""
        return self._breaker.remaining()

    async def prepare(self) -> None:
        """Download, load or import the model, once. InputError for a bad set-up, else CallError."""
        if not self._ready:
            await in_thread(self._load)

    async def complete(
        self,
        request: Request,
        *,
        timeout: float | None,
        on_cancel: Callable[[Usage], object] | None = None,
        retry_until: float = inf,
    ) -> Reply:
        """The reply, with its cost. Raises only CallError. Loading and queueing are outside `timeout`.

        A call that is cancelled after it was sent tells `on_cancel` what it is likely to be billed.
        No attempt is waited for that would start after `retry_until`, a time on the monotonic clock.
        """
        request = self.as_sent(request)
        bill: list[Usage] = []  # for the attempts that brought no reply
        async with self._limit:
            started = self._breaker.admit()
            try:
                reply = await self._within(timeout, retry_until, request, bill)
            except CallError as error:
                self._breaker.failed(error, started)
                error.usage = self._total(bill) if bill else None
                raise
            except asyncio.CancelledError:
                if bill and on_cancel:
                    on_cancel(self._total(bill))
                raise
        self._breaker.succeeded()
        # Half of a surrogate pair is valid JSON, but can be neither printed nor stored.
        text = reply.text if reply.text.isascii() else reply.text.encode(errors="replace").decode()
        usage = self._total([*bill, _counted(request, reply)])
        return Reply(text, usage, reply.tool_calls, reply.logprobs, reply.truncated, reply.notes)

    def prompt_tokens(self, request: Request) -> int:
        """An estimate of the prompt as it would be sent, with the agent's system prompt."""
        return estimate_prompt(self.as_sent(request))

    def max_tokens(self, request: Request) -> int | None:
        """The cap on the reply: the request's, else the agent's."""
        return _plain(request.settings).get("max_tokens") or self._settings.get("max_tokens")

    def bounded(self, request: Request) -> tuple[Request, float]:
        """The request with a cap on its reply, and the most that it can then cost."""
        if self.price is None:
            raise InputError(
                f"a budget needs the price of model {self._backend.name!r} (agent {self.name!r}); "
                "set its price in USD per million input and output tokens, or to 0 if it is free"
            )
        if self.price.free:
            return request, 0.0
        dressed = self.as_sent(request)
        cap = dressed.settings.get("max_tokens", BUDGET_MAX_TOKENS)
        capped = replace(request, settings={**_plain(request.settings), "max_tokens": cap})
        return capped, self.price.cost(bound_prompt(dressed), cap)

    def close(self) -> None:
        """Free connections and loaded weights. A later call takes them up again."""
        self._ready = False
        self._backend.close()

    def _unload(self) -> None:
        """A forked child loads anew, since connections and a model's threads stay with its parent."""
        self._loading = threading.Lock()
        self._ready = False

    def _load(self) -> None:
        with self._loading:
            if self._ready:
                return
            if monotonic() < self._no_load_until:
                raise CallError(self._load_failure)
            try:
                self._backend.load()
                _ = self.price  # the price table takes a second to load, so keep that off the loop
            except InputError:
                raise
            except Exception as error:
                self._load_failure = str(error) if isinstance(error, CallError) else described(error)
                self._no_load_until = monotonic() + RELOAD_SECONDS
                raise CallError(self._load_failure) from error
            self._ready = True

    async def _within(
        self, timeout: float | None, retry_until: float, request: Request, bill: list[Usage]
    ) -> Reply:
        """The backend's reply, with back-off between attempts. `timeout` covers them all."""
        try:
            await self.prepare()
        except InputError as error:
            raise CallError(str(error)) from error
        failures: list[CallError] = []
        try:
            async with asyncio.timeout(timeout) as deadline:
                while True:
                    try:
                        return await self._attempt(request, bill)
                    except CallError as error:
                        failures.append(error)
                        pause = _pause(error, request, len(failures), deadline.when())
                        if pause is None or monotonic() + pause >= retry_until:
                            raise
                    await asyncio.sleep(pause)
        except TimeoutError:
            before = f" (before that: {failures[-1]})" if failures else ""
            raise CallError(f"timed out after {timeout:g} s{before}") from None

    async def _attempt(self, request: Request, bill: list[Usage]) -> Reply:
        try:
            return await self._backend.complete(request)
        except asyncio.CancelledError:  # by the caller or by the deadline; a provider bills either
            bill.append(estimate_usage(request))
            raise
        except CallError as error:
            if error.usage is not None:
                bill.append(error.usage)
            raise
        except Exception as error:
            raise CallError(str(error) if isinstance(error, WeighinError) else described(error)) from error

    def as_sent(self, request: Request) -> Request:
        """The request with the agent's system prompt, and with the agent's settings where it has none."""
        messages, system = request.messages, self.agent.system
        if messages and messages[0].role in ("system", "developer"):
            if system:  # many chat templates allow only one system message
                messages = (messages[0].with_text(f"{system}\n\n{messages[0].text}"), *messages[1:])
        elif system := self._backend.system if system is None else system:
            messages = (Message.system(system), *messages)
        settings = {**self._settings, **_plain(request.settings)}
        return Request(messages, settings, request.purpose, request.task_id, request.shape)

    def _total(self, attempts: list[Usage]) -> Usage:
        return reduce(add, map(self._priced, attempts))

    def _priced(self, usage: Usage) -> Usage:
        if usage.cost or not usage.calls:  # a function may know what it spent
            return usage
        read, written, cached = usage.input_tokens, usage.output_tokens, usage.cached_tokens
        cost = None if self.price is None else self.price.cost(read, written, cached)
        return Usage(usage.calls, read, written, cost, cached, usage.estimated)  # `replace` is slow


def _pause(error: CallError, request: Request, attempts: int, deadline: float | None) -> float | None:
    """Seconds until the next attempt, or None to give up."""
    if not error.retryable or attempts >= ATTEMPTS:
        return None
    # A budget caps each call and reserves for one attempt. Nor is a known bill worth running up twice.
    if error.usage is not None and ("max_tokens" in request.settings or not error.usage.estimated):
        return None
    backoff: float = FIRST_PAUSE * 2 ** (attempts - 1) * _jitter.uniform(0.5, 1.5)
    pause = max(error.retry_after or 0.0, backoff)
    left = LONGEST_PAUSE if deadline is None else deadline - asyncio.get_running_loop().time()
    return pause if pause < min(left, LONGEST_PAUSE) else None


def _plain(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are set, with every spelling of the token cap folded into `max_tokens`."""
    if not settings:
        return {}
    plain = {key: value for key, value in settings.items() if value is not None and key not in _NEVER_SENT}
    caps = [int(cap) for key in _CAPS if isinstance(cap := settings.get(key), int | float) and 1 <= cap < 1e9]
    if caps:
        plain["max_tokens"] = min(caps)
    return plain


def _counted(request: Request, reply: Reply) -> Usage:
    """The reply's usage, with our estimate for a count that was not reported."""
    usage = reply.usage
    if usage.calls and usage.input_tokens and usage.output_tokens:
        return usage
    written = estimate_tokens(reply.text + (str(reply.tool_calls) if reply.tool_calls else ""))
    return replace(
        usage,
        calls=usage.calls or 1,
        input_tokens=usage.input_tokens or estimate_prompt(request),
        output_tokens=usage.output_tokens or min(written, request.settings.get("max_tokens", written)),
        estimated=usage.estimated or not (usage.input_tokens and usage.output_tokens),
    )
