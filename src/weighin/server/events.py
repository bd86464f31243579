"""Server-sent events, with keep-alives while the team works."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from weighin.core import WeighinError
from weighin.server.errors import as_api_error
from weighin.server.wire import encode

KEEP_ALIVE_SECONDS = 1.0

Emit = Callable[[Any], None]


class EventStream(Response):
    """Sends what `produce` emits.

    The status waits for the first event or keep-alive, so that a quick failure still gets its own.
    """

    def __init__(self, produce: Callable[[Emit], Coroutine[Any, Any, None]]) -> None:
        super().__init__()
        self.raw_headers = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]
        self._produce = produce
        self._started = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        events: asyncio.Queue[bytes | None] = asyncio.Queue()
        work = asyncio.create_task(self._produce(lambda value: events.put_nowait(_event(value))))
        work.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await _next(events):
                await self._send(send, event)
        finally:
            if work.cancel():
                await asyncio.wait([work])
        error = work.exception()
        if error and not self._started:
            raise error
        await self._send(send, _event(as_api_error(error).body()) if error else b"data: [DONE]\n\n", False)
        if error and not isinstance(error, WeighinError):
            raise error  # a fault of ours, for the log

    async def _send(self, send: Send, body: bytes, more: bool = True) -> None:
        if not self._started:
            self._started = True
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": body, "more_body": more})


def _event(value: Any) -> bytes:
    return b"data: " + encode(value) + b"\n\n"


async def _next(events: asyncio.Queue[bytes | None]) -> bytes | None:
    try:
        async with asyncio.timeout(KEEP_ALIVE_SECONDS):
            return await events.get()
    except TimeoutError:
        return b": keep-alive\n\n"
