"""Group commit: one thread takes all the writes that are waiting, and puts them in one transaction."""

import asyncio
import atexit
import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar
from weakref import WeakSet

from weighin.core import StoreError
from weighin.store.database import Database, Transaction, Unreachable

T = TypeVar("T")

Write: TypeAlias = Callable[[Transaction], T]
"""It may be run again, even after a commit whose reply was lost, and must then do no harm."""

OUTAGE_SECONDS = 30.0
_RENEW_SECONDS = 3.0
_RETRY_SECONDS = 0.25
_LARGEST_GROUP = 64

_queues: "WeakSet[CommitQueue]" = WeakSet()


class CommitQueue:
    """Writes happen in the order given, and finish even if whoever asked is cancelled."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.patience = OUTAGE_SECONDS  # how long writes wait for a server that is down
        self.renewals: dict[str, Write[Any]] = {}  # run every few seconds, to keep leases alive
        self._waiting: list[tuple[Write[Any], Future[Any]]] = []
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._closing = False
        self._down_since: float | None = None
        self._process = os.getpid()
        _queues.add(self)

    def submit(self, write: Write[T]) -> Future[T]:
        done: Future[T] = Future()
        done.set_running_or_notify_cancel()
        with self._changed:
            self._waiting.append((write, done))
            self._changed.notify()
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="weighin-store", daemon=True)
                self._thread.start()
        return done

    async def write(self, write: Write[T]) -> T:
        return await asyncio.wrap_future(self.submit(write))

    def drain(self) -> None:
        """Finish what is waiting, and let the thread go."""
        if os.getpid() != self._process:
            return
        with self._changed:
            thread, self._closing = self._thread, True
            self._changed.notify()
        if thread and thread is not threading.current_thread():
            thread.join()
        self._closing = False

    def _serve(self) -> None:
        renewed = time.monotonic()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closing, _RENEW_SECONDS)
                if not self._waiting and (self._closing or not self.renewals):
                    self._thread = None
                    return
                group, self._waiting = self._waiting[:_LARGEST_GROUP], self._waiting[_LARGEST_GROUP:]
            if time.monotonic() - renewed >= _RENEW_SECONDS:
                renewed = time.monotonic()
                group += [(renew, Future()) for renew in list(self.renewals.values())]
            if group:
                self._commit(group)

    def _commit(self, group: list[tuple[Write[Any], Future[Any]]]) -> None:
        try:
            results = self._attempt([write for write, _ in group])
        except Exception as error:
            for each in group:
                if len(group) == 1 or isinstance(error, Unreachable):
                    each[1].set_exception(error)
                else:  # one write's fault must not sink the others
                    self._commit([each])
        else:
            for (_, done), result in zip(group, results, strict=True):
                done.set_result(result)

    def _attempt(self, writes: list[Write[Any]]) -> list[Any]:
        while True:
            try:
                with self.database.write() as transaction:
                    results = [write(transaction) for write in writes]
            except Unreachable:
                if self._down_since is None:
                    self._down_since = time.monotonic()
                    logging.getLogger("weighin").warning(
                        "store %s is not answering; waiting up to %g s for it",
                        self.database.label,
                        self.patience,
                    )
                if time.monotonic() - self._down_since >= self.patience:
                    raise
                time.sleep(_RETRY_SECONDS)
            else:
                self._down_since = None
                return results


@atexit.register
def _drain_all() -> None:
    for queue in list(_queues):
        with suppress(StoreError):
            queue.drain()
