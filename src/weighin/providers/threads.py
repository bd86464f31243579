"""Blocking work that can be walked away from."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def in_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but work that hangs holds up neither a pool nor the interpreter's exit."""
    outcome: Future[T] = Future()

    def run() -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            outcome.set_result(work())
        except BaseException as error:
            # asyncio refuses StopIteration, and SystemExit would end the caller's loop.
            carried = isinstance(error, Exception) and not isinstance(error, StopIteration)
            outcome.set_exception(error if carried else RuntimeError(repr(error)))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), name="weighin", daemon=True).start()
    return await asyncio.wrap_future(outcome)
