"""Runs coroutines for synchronous callers, also those inside a running loop such as a notebook's."""

import asyncio
import atexit
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

_THREAD_NAME = "weighin-loop"
_starting = threading.Lock()
_loops: dict[int, asyncio.AbstractEventLoop] = {}  # by process, since a fork does not inherit the thread


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    if threading.current_thread().name == _THREAD_NAME:
        # An async agent is asking another team; waiting on our own loop would never end.
        with ThreadPoolExecutor(1) as helper:
            return helper.submit(asyncio.run, work).result()
    future = asyncio.run_coroutine_threadsafe(work, _shared_loop())
    try:
        return future.result()
    finally:
        future.cancel()  # after Ctrl-C, so that no more is paid for


def _shared_loop() -> asyncio.AbstractEventLoop:
    """One loop for the life of the process, so that connections are reused between questions."""
    with _starting:
        if os.getpid() not in _loops:
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name=_THREAD_NAME, daemon=True).start()
            atexit.register(_close_connections, loop, os.getpid())
        return _loops[os.getpid()]


def _close_connections(loop: asyncio.AbstractEventLoop, owner: int) -> None:
    if os.getpid() == owner:
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(loop.shutdown_asyncgens(), loop).result(timeout=2)
