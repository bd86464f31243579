"""Server-sent events, with keep-alives while the team works."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from weighin.core import WeighinError
from weighin.server.errors import ApiError, as_api_error
from weighin.server.wire import encode

KEEP_ALIVE_SECONDS = 1.0

Emit = Callable[[Any], None]

_END, _IDLE = object(), object()


class Dialect:
    """How a protocol writes a stream. This is the way of OpenAI's chat completions."""

    keep_alive = b": keep-alive\n\n"
    done = b"data: [DONE]\n\n"

    def opening(self) -> Iterable[Any]:
        """The events that come before all else, keep-alives included."""
        return ()

    def failure(self, error: ApiError) -> Iterable[Any]:
        return [error.body()]

    def frame(self, event: Any) -> bytes:
        """Called once for each event, in the order that they are sent."""
        return b"data: " + encode(event) + b"\n\n"


def named_event(event: dict[str, Any]) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (event["type"].encode(), encode(event))


class EventStream(Response):
    """Sends what `produce` emits.

    The status waits for the first event or keep-alive, so that a quick failure still gets its own.
    """

    def __init__(
        self, produce: Callable[[Emit], Coroutine[Any, Any, None]], dialect: Dialect | None = None
    ) -> None:
        super().__init__()
        self.raw_headers = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]
        self._produce = produce
        self._dialect = dialect or Dialect()
        self._started = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        events: asyncio.Queue[Any] = asyncio.Queue()
        work = asyncio.create_task(self._produce(events.put_nowait))
        work.add_done_callback(lambda _: events.put_nowait(_END))
        try:
            while (event := await _next(events)) is not _END:
                await self._send(send, [event])
        finally:
            if work.cancel():
                await asyncio.wait([work])
        error = work.exception()
        if error and not self._started:
            raise error
        if error:
            await self._send(send, self._dialect.failure(as_api_error(error)), last=b"")
        else:
            await self._send(send, (), last=self._dialect.done)
        if error and not isinstance(error, WeighinError):
            raise error  # a fault of ours, for the log

    async def _send(self, send: Send, events: Iterable[Any], last: bytes | None = None) -> None:
        dialect = self._dialect
        if not self._started:
            self._started = True
            events = [*dialect.opening(), *events]
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        body = b"".join(dialect.keep_alive if each is _IDLE else dialect.frame(each) for each in events)
        await send({"type": "http.response.body", "body": body + (last or b""), "more_body": last is None})


async def _next(events: asyncio.Queue[Any]) -> Any:
    try:
        async with asyncio.timeout(KEEP_ALIVE_SECONDS):
            return await events.get()
    except TimeoutError:
        return _IDLE
