"""Closing an async client in the loop that it belongs to: on request, when that loop ends, or at exit."""

import asyncio
import atexit
from collections.abc import AsyncGenerator
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

_open: dict[Any, tuple[asyncio.AbstractEventLoop, AsyncGenerator[None, None]]] = {}


async def close_with_loop(client: Any) -> None:
    """A loop has no hook for its end, but it does close the generators left open in it."""

    async def hold() -> AsyncGenerator[None, None]:
        try:
            yield
        finally:
            await client.aclose()
            _open.pop(client, None)

    holder = hold()
    _open[client] = asyncio.get_running_loop(), holder
    await anext(holder)


def close_soon(client: Any) -> Future[None]:
    """From any thread. If the loop ends first, its end closes the client."""
    closed: Future[None] = Future()

    async def close() -> None:
        await client.aclose()
        _open.pop(client, None)

    def start() -> None:
        asyncio.ensure_future(close()).add_done_callback(lambda _: closed.set_result(None))

    with suppress(KeyError, RuntimeError):  # it is closed already, or its loop is
        _open[client][0].call_soon_threadsafe(start)
    return closed


@atexit.register
def _close_in_background_loops() -> None:
    wait([close_soon(client) for client, (loop, _) in _open.copy().items() if loop.is_running()], timeout=1)
