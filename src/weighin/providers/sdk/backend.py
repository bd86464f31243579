"""One agent's model behind such an API."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any

from weighin.core import Agent, CallError, InputError, Reply, Request
from weighin.providers.base import described, from_thread, in_thread
from weighin.providers.completion import read_completion, wire_settings
from weighin.providers.credentials import Credentials
from weighin.providers.prices import Price, listed
from weighin.providers.refusals import Adaptable, Draft, Lesson
from weighin.providers.relay import Relay
from weighin.providers.sdk.apis import Api
from weighin.providers.structured import response_format

if TYPE_CHECKING:
    from weighin.providers.sdk.calls import Client, Piece, Send

    _Call = Callable[[Send], Awaitable[Any]]

_NO_KEY = "none"  # given no key at all, an SDK would send the one in its own variable
_BEDROCKS_PREFIX = re.compile(r"^([a-z-]+\.){1,2}(?=[a-z])")  # a region and a maker


class SdkModel(Adaptable):
    is_remote = True

    def __init__(self, model: str, api: Api, agent: Agent) -> None:
        url = agent.base_url
        if url and re.search("[@?]", url):
            raise InputError(f"the base_url of {api.name} takes no login or query; name a key in api_key_env")
        self.name = self._model = model
        self.identity = _BEDROCKS_PREFIX.sub("", model.rpartition("/")[2]) or model
        self.endpoint = url or api.base_url
        self.provider, self.url = api.name, url if api.is_cloud else self.endpoint
        self._api, self._url = api, url
        self._is_own = url is None or api.owns(url)
        self.takes_shapes = bool(agent.structured_output) or (self._is_own and not api.is_cloud)
        self._named_variable = agent.api_key_env
        self._list_price: Price | None = None  # known once the member has looked it up
        self._client: Client | None = None

    @property
    def key_variable(self) -> str | None:
        if self._named_variable or not self._is_own:
            return self._named_variable
        usual = self._api.api_key_env
        return None if self._api.login and not os.environ.get(usual or "", "").strip() else usual

    @property
    def login(self) -> str | None:
        """The cloud's own credentials, if those are what is sent."""
        return self._api.login if self._is_own and not self.key_variable else None

    def list_price(self) -> Price | None:
        self._list_price, self.context_tokens = listed(self._model, self._api.base_url)
        return self._list_price

    def load(self) -> None:
        try:
            from weighin.providers.sdk.calls import Client
            from weighin.providers.sdk.clients import connect

            credentials = self._credentials = Credentials("", self.key_variable, self._model)
            key = None if self.login else credentials.key or _NO_KEY
            model, close = connect(self._api, self._model, self._url, key)
            self._client = Client(model, close, credentials.hide, self._api.fetches_images)
        except ImportError as error:
            raise InputError(
                f"model '{self._api.name}:{self._model}' needs the providers extra: in weighin's folder, "
                f"run pip install '.[providers]' ({described(error)})"
            ) from error

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _draft(self, request: Request, lessons: frozenset[Lesson]) -> Draft:
        shape = response_format(request, only_closed=True) if self.takes_shapes else None
        draft = Draft(request.messages, wire_settings(request), shape)
        draft.heed(lessons)
        return draft

    async def _send(self, draft: Draft, request: Request) -> Reply:
        try:
            return await self._call(draft, request)
        except CallError as error:
            has_v1 = (self._url or "").rstrip("/").endswith("/v1")
            if error.status == 404 and has_v1 and self._api.name == "anthropic-native":
                raise CallError(
                    f"{error}; this API adds /v1, so remove it from base_url", status=404
                ) from None
            raise

    async def _call(self, draft: Draft, request: Request) -> Reply:
        assert self._client is not None
        call = partial(self._client.complete, draft, request)
        if draft.relay:
            return await self._stream(call, request, draft.relay)
        # Started from a thread of ours, a call that hangs does not keep the process from ending.
        body = await (in_thread(lambda: asyncio.run(call())) if self._api.blocks else call())
        return read_completion(body, request, self._list_price)

    async def _stream(self, call: "_Call", request: Request, relay: Relay) -> Reply:
        text = self._credentials.hiding(relay)

        def take(piece: "Piece") -> None:
            written, is_text = piece
            (text if is_text else relay.aside)(written)

        try:
            body = await (_in_own_loop(call, take) if self._api.blocks else call(take))
        except CallError as error:
            if error.usage and error.usage.estimated:  # as if the whole cap had been written
                error.usage = relay.used(request)
            raise
        reply = read_completion(body, request, self._list_price)
        text.flush()
        return reply


async def _in_own_loop(call: "_Call", take: "Send") -> Any:
    """For an SDK that blocks. Cancelling this cancels the call, which then hangs up."""
    left: Future[None] = Future()

    async def run(send: "Send") -> Any:
        ends = asyncio.ensure_future(call(send)), asyncio.wrap_future(left)
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        ends[1].cancel()
        return ends[0].result() if ends[0].done() else None  # the loop's end cancels it

    try:
        return await from_thread(lambda send: asyncio.run(run(send)), take)
    finally:
        left.cancel()
