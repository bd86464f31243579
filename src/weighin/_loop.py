"""Runs coroutines for synchronous callers, also those inside a running loop such as a notebook's."""

import asyncio
import atexit
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

from weighin.providers.forks import abandon, in_child

T = TypeVar("T")

_THREAD_NAME = "weighin-loop"
_starting = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    if threading.current_thread().name == _THREAD_NAME:
        # An async agent is asking another team; waiting on our own loop would never end.
        with ThreadPoolExecutor(1) as helper:
            return helper.submit(copy_context().run, asyncio.run, work).result()
    future = asyncio.run_coroutine_threadsafe(work, _shared_loop())
    try:
        return future.result()
    finally:
        future.cancel()  # after Ctrl-C, so that no more is paid for


def _shared_loop() -> asyncio.AbstractEventLoop:
    """One loop for the life of the process, so that connections are reused between questions."""
    global _loop
    with _starting:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name=_THREAD_NAME, daemon=True).start()
            atexit.register(_close_connections)
        return _loop


@in_child
def _leave_to_parent() -> None:
    """A fork does not inherit the loop's thread."""
    global _loop, _starting
    if _loop is not None:
        abandon(_loop)
    _loop, _starting = None, threading.Lock()


def _close_connections() -> None:
    if _loop is not None:
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(_loop.shutdown_asyncgens(), _loop).result(timeout=2)
