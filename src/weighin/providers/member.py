"""An agent at work: its model, wrapped in its settings, limit, retries, circuit breaker and price."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property, reduce
from math import inf
from operator import add
from time import monotonic
from typing import Any

from weighin.core import Agent, CallError, InputError, Message, Reply, Request, Usage
from weighin.providers.admission import CircuitBreaker, Limit
from weighin.providers.attempts import Attempts
from weighin.providers.base import Backend, described, in_thread
from weighin.providers.caps import BUDGET_MAX_TOKENS, Caps
from weighin.providers.forks import renew_in_child
from weighin.providers.prices import Price
from weighin.providers.sight import Sight
from weighin.providers.tokens import (
    bound_prompt,
    estimate_prompt,
)

RELOAD_SECONDS = 30  # after a failed download, so that not every question waits for another

_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens", "n_predict")
# One whole reply is read, so more of them would only be paid for.
_NEVER_SENT = frozenset(("n", "best_of", "stream", "stream_options", "model", "messages", *_CAPS))


class Member:
    """One agent of a team, ready to be called from any event loop. Made by `enlist`."""

    def __init__(self, agent: Agent, backend: Backend, name: str, group: str, limit: Limit) -> None:
        self.agent = agent
        self.name = name
        self.group = group
        self.model = backend.model  # the same whoever hosts it; None for a function or an object
        self._backend = backend
        self._limit = limit
        self._pacer = limit.pacer(backend.identity)
        self._breaker = CircuitBreaker()
        self._sight = Sight(agent.vision, backend)
        self._caps = Caps(self.model)
        self._most_reported = 0.0  # for one call; all that a budget can go by if the price is 0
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
    def backend(self) -> Backend:
        return self._backend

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
        return self.agent.structured_output is not False and self._backend.takes_shapes

    @property
    def sees_images(self) -> bool:
        """False only if it is known to be blind, which its first call with an image may show."""
        return self._sight.may_see

    def is_blind_from_start(self) -> bool:
        """What calls have shown does not count, so every run gets the same answer. May import a function."""
        return self._backend.is_blind_from_start() if self.agent.vision is None else not self.agent.vision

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
        patient: bool = False,
        on_text: Callable[[str], object] | None = None,
    ) -> Reply:
        """The reply, with its cost. Raises only CallError. Loading and queueing are outside `timeout`.

        A call that is cancelled after it was sent tells `on_cancel` what it is likely to be billed.
        No attempt is waited for that would start after `retry_until`, a time on the monotonic clock.
        For a `patient` call, waiting for a rate limit is outside `timeout` too.
        `on_text` is given the text as it is written. No attempt follows one that gave it any.
        While text or reasoning flows, `timeout` is the longest silence.
        """
        attempts = Attempts(
            self._backend,
            self._pacer,
            self._sight,
            self.as_sent(request),
            timeout,
            retry_until,
            patient,
            on_text,
        )
        bill = attempts.bill
        async with self._limit:
            started = self._breaker.admit()
            try:
                try:
                    await self.prepare()
                except InputError as error:
                    raise CallError(str(error)) from error
                reply = await attempts.reply()
            except CallError as error:
                self._breaker.failed(error, started)
                error.usage = self._total(bill) if bill else error.usage
                raise
            except asyncio.CancelledError:
                if bill and on_cancel:
                    on_cancel(self._total(bill))
                raise
        self._breaker.succeeded()
        self._pacer.succeeded()
        usage = self._total([*bill, reply.usage])
        return Reply(reply.text, usage, reply.tool_calls, reply.logprobs, reply.truncated, reply.notes)

    def prompt_tokens(self, request: Request) -> int:
        """An estimate of the prompt as it would be sent, with the agent's system prompt."""
        return estimate_prompt(self.as_sent(request))

    def max_tokens(self, request: Request) -> int | None:
        """The cap on the reply: the request's, else the agent's."""
        return _plain(request.settings).get("max_tokens") or self._settings.get("max_tokens")

    def caps(self, request: Request, usual: float, longest: float) -> list[int]:
        """For a budget to try on a reply that has no cap; see `Caps.to_try`."""
        effort = request.settings.get("reasoning_effort") or self._settings.get("reasoning_effort")
        return self._caps.to_try(usual, longest, effort, self.context_tokens)

    def with_smaller_cap(self, request: Request, error: CallError) -> Request | None:
        """What to send next after this error, where the cap was a budget's choice; see `Caps.after`."""
        cap = self._caps.after(error, self.max_tokens(request) or 0, self.prompt_tokens(request))
        return replace(request, settings={**request.settings, "max_tokens": cap}) if cap else None

    def bounded(self, request: Request, cap: int = BUDGET_MAX_TOKENS) -> tuple[Request, float]:
        """The request with `cap` on its reply unless it has one, and the most that it can then cost."""
        if self.price is None:
            raise InputError(
                f"a budget needs the price of model {self._backend.name!r} (agent {self.name!r}); "
                "set its price in USD per million input and output tokens, or to 0 if it is free; "
                "for a member that charges by the call, set its bid in USD"
            )
        if self.price.free:
            return request, self._most_reported
        dressed = self.as_sent(request)
        cap = dressed.settings.get("max_tokens", cap)
        capped = replace(request, settings={**_plain(request.settings), "max_tokens": cap})
        prompt = bound_prompt(dressed if self.takes_shapes else replace(dressed, shape=None))
        return capped, self.price.most(prompt + self._backend.added_tokens(dressed), cap)

    def twin(self) -> "Member":
        """For another team. It shares the backend and limits, but no failure, which may quote a prompt."""
        twin = copy(self)
        twin._breaker = CircuitBreaker()
        return twin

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

    def as_sent(self, request: Request) -> Request:
        """The request with the agent's system prompt, and with the agent's settings where it has none."""
        messages, system = request.messages, self.agent.system
        if messages and messages[0].role in ("system", "developer"):
            if system:  # many chat templates allow only one system message
                messages = (messages[0].with_text(f"{system}\n\n{messages[0].text}"), *messages[1:])
        elif system := self._backend.system if system is None else system:
            messages = (Message.system(system), *messages)
        settings = {**self._settings, **_plain(request.settings)}
        shape = None if self.agent.structured_output is False else request.shape
        return Request(messages, settings, request.purpose, request.task_id, shape)

    def _total(self, attempts: list[Usage]) -> Usage:
        return reduce(add, map(self._priced, attempts))

    def _priced(self, usage: Usage) -> Usage:
        if usage.cost or not usage.calls or (usage.cost == 0 and self._backend.reports_cost):
            self._most_reported = max(self._most_reported, usage.cost or 0.0)
            return usage
        read, written, cached = usage.input_tokens, usage.output_tokens, usage.cached_tokens
        cost = None if self.price is None else self.price.cost(read, written, cached)
        return Usage(usage.calls, read, written, cost, cached, usage.estimated)  # `replace` is slow


def _plain(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are set, with every spelling of the token cap folded into `max_tokens`."""
    if not settings:
        return {}
    plain = {key: value for key, value in settings.items() if value is not None and key not in _NEVER_SENT}
    caps = [int(cap) for key in _CAPS if isinstance(cap := settings.get(key), int | float) and 1 <= cap < 1e9]
    if caps:
        plain["max_tokens"] = min(caps)
    return plain
