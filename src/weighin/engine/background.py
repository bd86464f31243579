"""Work that goes on after its question is answered, on the event loop that asked."""

import asyncio
import logging
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

_MOST_AT_ONCE = 16
_POLL_SECONDS, _SECONDS_TO_STOP = 0.05, 2


class Background:
    def __init__(self) -> None:
        self._running: dict[asyncio.Task[object], threading.Event] = {}

    def __bool__(self) -> bool:
        return bool(self._running)

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        """It is dropped if too much is waiting already, since nobody depends on it."""
        if len(self._running) >= _MOST_AT_ONCE:
            work.close()
            return
        task = asyncio.create_task(work)
        self._running[task] = threading.Event()
        task.add_done_callback(self._ended)

    async def finish(self) -> None:
        """Wait for all that this loop started."""
        loop = asyncio.get_running_loop()
        if ours := [task for task in list(self._running) if task.get_loop() is loop]:
            await asyncio.wait(ours)

    def close(self) -> None:
        """Wait for what other threads are running. Work on this thread's own loop can only be cancelled."""
        here = None
        with suppress(RuntimeError):
            here = asyncio.get_running_loop()
        for task, ended in list(self._running.items()):
            if task.get_loop() is here:
                task.cancel()
            while (
                task.get_loop() is not here and task.get_loop().is_running() and not ended.wait(_POLL_SECONDS)
            ):
                pass

    def abandon(self) -> None:
        """Cancel it all from outside, and wait a moment for its calls to be billed."""
        for task, ended in list(self._running.items()):
            if task.get_loop().is_running():
                task.get_loop().call_soon_threadsafe(task.cancel)
                ended.wait(_SECONDS_TO_STOP)

    def _ended(self, task: asyncio.Task[object]) -> None:
        self._running.pop(task).set()
        if not task.cancelled() and (error := task.exception()):
            logging.getLogger("weighin").warning("an audit of a routed reply failed: %s", error)
