"""A model behind an OpenAI-compatible API."""

import json
import re
from typing import Any
from urllib.parse import urlsplit

from weighin.core import Agent, CallError, Reply, Request, Usage
from weighin.core.agent import without_credentials
from weighin.providers.base import DeclinedError, one_line
from weighin.providers.bills import billed, usage_in
from weighin.providers.completion import read_completion, wire_settings
from weighin.providers.connection import Connection, Response, is_local, is_private
from weighin.providers.credentials import Credentials
from weighin.providers.deltas import Deltas
from weighin.providers.failures import read_error, retry_after
from weighin.providers.loose import at
from weighin.providers.prices import FREE, Price, listed
from weighin.providers.quirks import OPEN_MODELS, PROVIDERS, Provider, maker_of
from weighin.providers.refusals import Adaptable, Draft, Lesson
from weighin.providers.relay import Relay
from weighin.providers.sse import Events
from weighin.providers.structured import response_format
from weighin.providers.thoughts import FIELDS, Thoughts
from weighin.providers.tokens import estimate_usage, least_prompt

_SMALLEST_CONTEXT = 1024
_NO_SUCH_PATH = (404, 405)
_UNKNOWN = Provider("", "")


class Endpoint(Adaptable):
    is_remote = True

    def __init__(self, model: str, provider: Provider | None, agent: Agent) -> None:
        self.name = self._model = model
        self.identity = model.rpartition("/")[2] or model  # the same model, whoever hosts it
        self._url = agent.base_url or (provider.base_url if provider else "")
        address = without_credentials(self._url)
        # A provider's key is picked up only for that provider's own address.
        host = next((p for p in PROVIDERS.values() if _origin(p.base_url) == _origin(address)), None)
        self.key_variable = agent.api_key_env or (host.api_key_env if host else None)
        port = urlsplit(address).port
        self._provider = provider or next(
            (p for p in PROVIDERS.values() if port and p.own_port == port), None
        )
        self._quirks = host if host and host.api_key_env else self._provider or _UNKNOWN
        self._addresses = [address]
        if urlsplit(address).path in self._quirks.other_paths:
            usual = "{}://{}/v1".format(*_origin(address))
            # On another port it may be a proxy, which does serve that path.
            self._addresses = [usual] if port == self._quirks.own_port else [address, usual]
        self.endpoint = self._address = self._addresses[0]
        self.provider, self.url = self._quirks.name or "openai", address
        self.concurrency = self._quirks.concurrency
        # Elsewhere, `openai:` may name any server that speaks its protocol.
        known_to = self._quirks is host and self._quirks.shapes != "none"
        self.takes_shapes = known_to if agent.structured_output is None else agent.structured_output
        # A gateway may report 0 for a model that it has no price for.
        self.reports_cost = agent.price is None
        self._list_price: Price | None = None  # known once the member has looked it up
        self._lessons = frozenset(map(Lesson, self._quirks.needs_back))
        self._thoughts = Thoughts()
        self._connections: list[Connection] = []  # one for each address, the one that works first

    @property
    def login(self) -> str | None:
        """What it sends in place of a key, in words."""
        return "the login in base_url" if urlsplit(self._url).username else None

    @property
    def with_v1(self) -> str | None:
        """The address that the user is likely to have meant, if this one names no version."""
        if len(self._addresses) > 1 or re.search("/v[0-9]", urlsplit(self._address).path):
            return None
        return f"{self._address.removesuffix('/chat/completions')}/v1"

    def list_price(self) -> Price | None:
        if self._provider and self._provider.api_key_env is None:
            return FREE
        # Behind a gateway, the maker's price is the best guess. But an open model may be running right there.
        is_own = OPEN_MODELS.match(self._model) and is_private(self._address)
        maker = self._provider or (None if is_own else maker_of(self._model))
        for url in (None if is_local(self._address) else self._address, maker and maker.base_url):
            if url and (found := listed(self._model, url))[0]:
                self._list_price, self.context_tokens = found
                break
        return self._list_price

    def load(self) -> None:
        self._credentials = Credentials(self._url, self.key_variable, self._model)
        query = urlsplit(self._url).query
        route = f"/chat/completions{query and '?'}{query}"
        self._connections = [
            Connection(address.removesuffix("/chat/completions") + route, self._credentials.headers)
            for address in self._addresses
        ]

    async def _send(self, draft: Draft, request: Request) -> Reply:
        if draft.relay:
            return await self._stream(draft.body(self._model), request, draft.relay)
        return self._read(await self._post(draft.body(self._model)), request)

    async def _stream(self, body: bytes, request: Request, relay: Relay) -> Reply:
        hide, text = self._credentials.hide, self._credentials.hiding(relay)
        deltas = Deltas(text, relay.aside)
        events = Events(deltas.add)
        response = await self._post(body, events)
        if not events.has_begun:  # an error, or a server that answers whole whatever it is asked
            return self._read(response, request)
        if not response.broken:
            events.end()
        if response.oversized or not (events.is_done or deltas.has_ended):
            cause = hide(response.broken) or "the connection closed before its end"
            message = one_line(f"the stream broke off: {cause}")
            raise CallError(message, retryable=not response.oversized, usage=relay.used(request))
        reply = self._read_completion(hide(deltas.completion(), in_reply=True), request)
        text.flush()
        return reply

    async def _post(self, body: bytes, events: Events | None = None) -> Response:
        first, *others = self._connections
        response = await first.post(body, listener=events)
        if others and response.status in _NO_SUCH_PATH:
            second = await others[0].post(body, listener=events)
            if second.status == 200:
                self._connections = [*others, first]
            # Of two 404s, one about the model says more than one about the path.
            if second.status not in _NO_SUCH_PATH or b"model" in second.content:
                response = second
        return response

    def added_tokens(self, request: Request) -> int:
        return self._thoughts.size(request)

    def forget(self) -> None:
        self._thoughts.forget()

    def close(self) -> None:
        for connection in self._connections:
            connection.close()

    def _draft(self, request: Request, lessons: frozenset[Lesson]) -> Draft:
        chat, shape = request.messages, None
        if request.settings.get("tools") or any("tool_calls" in message for message in chat):
            needed = [name for name in FIELDS if Lesson(name) in lessons]
            chat = tuple(self._thoughts.restored(request, needed))
        if self.takes_shapes:
            shape = response_format(request, only_closed=self._quirks.shapes == "closed")
        draft = Draft(chat, wire_settings(request), shape)
        if lessons:
            draft.heed(lessons)
        return draft

    def _read(self, response: Response, request: Request) -> Reply:
        status, hide = response.status, self._credentials.hide
        if status is None:
            message = one_line(f"no reply from {self._address}: {hide(response.broken)}")
            raise CallError(
                message, retryable=True, usage=estimate_usage(request) if response.was_taken_up else None
            )
        text = response.content.decode("utf-8-sig", errors="replace")
        try:
            body = fields = hide(json.loads(text, strict=False), in_reply=status == 200)
        except (ValueError, RecursionError):
            body, fields = hide(text), usage_in(text)
        if status == 200:
            # A provider that set out to answer bills for it. A web page at a wrong address does not.
            if body is fields or not (response.broken or text.lstrip().startswith(("{", "data:"))):
                return self._read_completion(fields, request)
            cause = hide(response.broken) or "it is cut off, or is not JSON"
            usage = billed(fields, request) or estimate_usage(request)
            message = one_line(f"cannot read the reply: {cause}")
            raise CallError(message, retryable=not response.oversized, usage=usage)
        if 300 <= status < 400:
            body = "a redirect, which is never followed; set base_url to the new address"
        raise self._failure(status, body, billed(fields, request), retry_after(response.headers))

    def _failure(self, status: int, body: Any, usage: Usage | None, wait: float | None) -> CallError:
        """Made apart, since a frame that holds the error which it raises is in a cycle."""
        error = read_error(status, body, usage, wait)
        if status in _NO_SUCH_PATH and self.with_v1 and not urlsplit(self._address).path:
            return CallError(f"{error}; base_url has no path, so try {self.with_v1}", status=status)
        return error

    def _read_completion(self, body: Any, request: Request) -> Reply:
        reply = read_completion(body, request, self._list_price)
        _require_whole_prompt(request, reply, self._quirks, body.get("system_fingerprint"))
        if reply.tool_calls:
            self._thoughts.keep(request, at(body, "choices", 0, "message"))
        return reply


def _require_whole_prompt(request: Request, reply: Reply, quirks: Provider, fingerprint: Any) -> None:
    """An answer to a part of the question must not vote. The only sign of it is too few prompt tokens."""
    read = reply.usage.input_tokens
    if fingerprint:
        quirks = next((each for each in PROVIDERS.values() if each.fingerprint == fingerprint), quirks)
    # Other servers may leave cached tokens out of the count, so theirs must also look like a context's size.
    is_round = read >= _SMALLEST_CONTEXT - 8 and (read + 8) % _SMALLEST_CONTEXT <= 16
    if not read or not (quirks.cuts_prompts or (is_round and not quirks.api_key_env)):
        return
    if (least := least_prompt(request)) > max(read, _SMALLEST_CONTEXT):
        fix = quirks.cuts_prompts or "give the server a larger context"
        cause = f"the prompt was cut: the model read {read:,} of its {least:,} or more tokens; {fix}"
        raise DeclinedError(cause, status=413, usage=reply.usage)


def _origin(url: str) -> tuple[str, str]:
    return urlsplit(url)[:2]
