"""The SDKs' HTTP, sent over weighin's own connections."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

import httpx2

from weighin.providers.connection import Connection, Response

_SET_BY_THE_CONNECTION = ("host", "content-length", "content-encoding", "accept-encoding", "connection")


class NoReply(httpx2.TransportError):
    """Nothing came, or not all of it."""

    def __init__(self, origin: str, response: Response) -> None:
        super().__init__(f"no reply from {origin}: {response.broken}")
        self.response = response


class Pipe(httpx2.AsyncByteStream):
    """Carries one call's event stream from the connection to the SDK."""

    def __init__(self) -> None:
        self.whole: Response | None = None  # from a server that ignored the request for a stream
        self._chunks: asyncio.Queue[bytes] = asyncio.Queue()
        self._post: asyncio.Task[Response] | None = None

    async def open(self, origin: str, post: Coroutine[Any, Any, Response]) -> Response | None:
        """The response, or None once it turns out to be a stream."""
        self._origin, self._post = origin, asyncio.create_task(post)
        self._post.add_done_callback(lambda _: self._chunks.put_nowait(b""))
        self._first = await self._chunks.get()
        if self._first:
            return None
        response = self._post.result()
        self.whole = response if response.status == 200 and not response.broken else None
        return response

    def feed(self, data: bytes) -> bool:
        self._chunks.put_nowait(data)
        return False

    async def __aiter__(self) -> AsyncIterator[bytes]:
        yield self._first
        while chunk := await self._chunks.get():
            yield chunk
        if self._post and (response := self._post.result()).broken:
            raise NoReply(self._origin, response)

    def hang_up(self) -> None:
        if self._post:
            self._post.cancel()


_pipe: ContextVar[Pipe | None] = ContextVar("pipe", default=None)


@contextmanager
def streaming() -> Iterator[Pipe]:
    """For a call that asks for a stream. The connection ends with it, whatever the SDK leaves open."""
    token = _pipe.set(pipe := Pipe())
    try:
        yield pipe
    finally:
        pipe.hang_up()
        _pipe.reset(token)


class Transport(httpx2.AsyncBaseTransport):
    """So they work from any event loop and after a fork, and keep to the rules on proxies and sizes."""

    def __init__(self) -> None:
        self._connections: dict[str, Connection] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        origin = f"{request.url.scheme}://{request.url.netloc.decode()}"
        if origin not in self._connections:
            self._connections[origin] = Connection(origin, {})
        headers = {name: value for name, value in request.headers.items() if _is_passed_on(name)}
        post = partial(self._connections[origin].post, await request.aread(), str(request.url), headers)
        pipe = _pipe.get()
        response = (pipe.whole or await pipe.open(origin, post(pipe))) if pipe else await post()
        if response is None:
            return httpx2.Response(200, headers={"content-type": "text/event-stream"}, stream=pipe)
        if response.status is None or response.broken:
            raise NoReply(origin, response)
        kept = [(name, value) for name, value in response.headers.items() if _is_passed_on(name)]
        return httpx2.Response(response.status, headers=kept, content=response.content)

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()


def _is_passed_on(header: str) -> bool:
    return header.lower() not in _SET_BY_THE_CONNECTION
