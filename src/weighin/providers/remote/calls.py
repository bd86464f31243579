"""One call to a remote agent: its card, a message, the wait for its task, and cancelling that if we leave."""

import asyncio
from contextlib import aclosing, suppress
from typing import Any, cast
from uuid import uuid4

import httpx2
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory
from a2a.client import Client as SdkClient

from weighin.core import CallError, Reply, Request
from weighin.providers.base import DeclinedError, RefusedError, one_line
from weighin.providers.credentials import Credentials
from weighin.providers.relay import Relay
from weighin.providers.remote.parts import as_parts, takes
from weighin.providers.remote.progress import Progress
from weighin.providers.remote.transport import NoReply, Transport, same_origin
from weighin.providers.tokens import estimate_usage

LONGEST_STREAM_SECONDS = 600.0  # a stream's timeout is only its longest silence, and a trickle has none
_FIRST_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.05, 2.0
_CANCEL_SECONDS, _CANCEL_WAIT_SECONDS = 5.0, 0.25
_BINDINGS = ["JSONRPC", "HTTP+JSON"]

_cancelling: set[asyncio.Task[None]] = set()  # a loop holds its tasks only weakly


class Client:
    def __init__(self, card_url: str, base_url: str | None, credentials: Credentials) -> None:
        self.card: types.AgentCard | None = None  # read at the first call, and again after a failure
        self._card_url, self._base_url, self._credentials = card_url, base_url, credentials
        self._to_agent = self._to_card = Transport(base_url or card_url, credentials)
        if not same_origin(card_url, self._to_agent.url):
            self._to_card = Transport(card_url, Credentials("", None, ""))

    @property
    def features(self) -> dict[str, bool]:
        """What its card says that it supports."""
        card = self.card
        return {"streaming": card.capabilities.streaming, "images": takes(card, "image/*")} if card else {}

    async def call(self, request: Request, on_text: Relay | None) -> Reply:
        hiding = self._credentials.hiding(on_text) if on_text else None
        progress = Progress(hiding)
        try:
            card = self.card = self.card or await self._read_card()
            async with asyncio.timeout(LONGEST_STREAM_SECONDS if on_text else None):
                await self._run(card, as_parts(request, card), progress)
            text = progress.finish()
        except Exception as error:
            if not isinstance(error, DeclinedError):
                self.card = None
            failure = self._failure(error)
        else:
            if hiding:
                hiding.flush()
            return Reply(self._credentials.hide(text, in_reply=True))
        if progress.task_id:  # it has set to work, and a second attempt would be a second task
            failure.retryable, failure.usage = False, estimate_usage(request)
        raise failure  # here it has no context, which could hold the request's headers

    def close(self) -> None:
        self._to_agent.close()
        self._to_card.close()

    async def _read_card(self) -> types.AgentCard:
        """With only the interfaces that may be called."""
        card = await A2ACardResolver(_http(self._to_card), self._card_url, "").get_agent_card()
        offered = [each for each in card.supported_interfaces if each.protocol_binding in _BINDINGS]
        if not offered:
            raise CallError(f"its card offers neither {' nor '.join(_BINDINGS)}, so it cannot be called")
        if url := self._base_url:
            usable = [each for each in offered if each.url.rstrip("/") == url.rstrip("/")] or offered[:1]
            for each in usable:
                each.url = url
        elif not (usable := [each for each in offered if same_origin(each.url, self._card_url)]):
            raise CallError(
                f"its card points to another origin, {offered[0].url!r:.120}, which is never followed;"
                " set base_url to the address at which to call it"
            )
        kept = types.AgentCard()
        kept.CopyFrom(card)
        del kept.supported_interfaces[:]
        kept.supported_interfaces.extend(usable)
        return kept

    async def _run(self, card: types.AgentCard, parts: list[types.Part], progress: Progress) -> None:
        """Until the task has stopped. Polling has its id come at once, and cancelling needs that."""
        config = ClientConfig(
            polling=not card.capabilities.streaming,
            httpx_client=_http(self._to_agent),
            supported_protocol_bindings=_BINDINGS,
        )
        agent = ClientFactory(config).create(card)
        message = types.Message(message_id=str(uuid4()), role=types.Role.ROLE_USER, parts=parts)
        try:
            await _send(agent, message, progress)
            pause = _FIRST_POLL_SECONDS
            while progress.is_running:
                await asyncio.sleep(pause)
                pause = min(1.5 * pause, _LONGEST_POLL_SECONDS)
                await _poll(agent, progress)
        finally:
            if progress.is_open:
                await _cancel(agent, progress.task_id)

    def _failure(self, error: Exception) -> CallError:
        def said(words: object) -> str:
            return one_line(self._credentials.hide(str(words)))

        if isinstance(error, TimeoutError):
            return CallError(f"its stream took over {LONGEST_STREAM_SECONDS:g} s")
        if not isinstance(error, CallError):
            return CallError(said(f"{type(error).__name__}: {error}"))
        error.args, error.__context__ = (said(error),), None
        if isinstance(error, RefusedError):
            error.words = said(error.words)
        return error


def _http(transport: Transport) -> httpx2.AsyncClient:
    """One for each call, so that no cookie is kept. The transport holds the connections."""
    return httpx2.AsyncClient(transport=transport, trust_env=False)


async def _send(agent: SdkClient, message: types.Message, progress: Progress) -> None:
    try:
        async with aclosing(
            cast(Any, agent.send_message(types.SendMessageRequest(message=message)))
        ) as events:
            async for event in events:
                progress.hear(event)
                if not progress.is_running:
                    return
    except NoReply:
        if not progress.task_id:  # a task outlives its stream, and can be polled
            raise
    if not progress.task_id:
        raise CallError("it sent neither a message nor a task")


async def _poll(agent: SdkClient, progress: Progress) -> None:
    try:
        progress.see(await agent.get_task(types.GetTaskRequest(id=progress.task_id, history_length=1)))
    except CallError as error:
        if not (error.retryable or isinstance(error, NoReply)):
            raise


async def _cancel(agent: SdkClient, task_id: str) -> None:
    """Waits only briefly, so that an agent that hangs cannot hold up a deadline."""

    async def cancel() -> None:
        with suppress(Exception):
            async with asyncio.timeout(_CANCEL_SECONDS):
                await agent.cancel_task(types.CancelTaskRequest(id=task_id))

    _cancelling.add(task := asyncio.create_task(cancel()))
    task.add_done_callback(_cancelling.discard)
    await asyncio.wait([task], timeout=_CANCEL_WAIT_SECONDS)
