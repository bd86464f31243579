"""Group commit: one thread takes all the writes that are waiting, and puts them in one transaction."""

import asyncio
import atexit
import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from math import inf
from typing import Any, TypeAlias, TypeVar
from weakref import WeakSet

from sqlalchemy import func, select

from weighin.store.database import Database, Transaction, Unreachable
from weighin.store.leases import RENEW_SECONDS

T = TypeVar("T")

Write: TypeAlias = Callable[[Transaction], T]
"""It may be run again, even after a commit whose reply was lost, and must then do no harm."""

OUTAGE_SECONDS = 30.0
_RETRY_SECONDS = 0.25
_LARGEST_GROUP = 64

_queues: "WeakSet[CommitQueue]" = WeakSet()


def once(write: Write[None]) -> Write[None]:
    """For a write that cannot tell by itself whether it has happened. Only a server's reply can be lost."""
    earlier = inf

    def guarded(transaction: Transaction) -> None:
        nonlocal earlier
        if (connection := transaction.connection).dialect.name != "sqlite":
            now = connection.execute(select(func.txid_current())).scalar_one()
            if earlier < now and connection.scalar(select(func.txid_status(earlier))) == "committed":
                return
            earlier = now
        write(transaction)

    return guarded


class CommitQueue:
    """Writes happen in the order given, and finish even if whoever asked is cancelled."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.patience = OUTAGE_SECONDS  # how long to wait for a server that is down
        self.renewals: dict[str, Write[Any]] = {}  # run every few seconds, to keep leases alive
        self._waiting: list[tuple[Write[Any], Future[Any]]] = []
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._transaction: Transaction | None = None
        self._closing = False
        self._down_since: float | None = None
        self._process = os.getpid()
        _queues.add(self)

    def submit(self, write: Write[T]) -> Future[T]:
        """Asked for by another write, it may rest on that one, and is dropped if that is rolled back."""
        done: Future[T] = Future()
        done.set_running_or_notify_cancel()
        if self._transaction and threading.current_thread() is self._thread:
            self._transaction.on_commit.append(partial(self._enqueue, write, done))
        else:
            self._enqueue(write, done)
        return done

    async def write(self, write: Write[T]) -> T:
        return await asyncio.wrap_future(self.submit(write))

    def patiently(self, work: Callable[[], T]) -> T:
        """Try a read or a write until the store is back. All who wait share one notice and one deadline."""
        since = None
        while True:
            try:
                result = work()
            except Unreachable:
                with self._changed:
                    is_news = self._down_since is None
                    since = self._down_since = since or self._down_since or time.monotonic()
                if time.monotonic() - since >= self.patience:
                    raise
                if is_news:
                    logging.getLogger("weighin").warning(
                        "store %s is not answering; waiting up to %g s for it",
                        self.database.label,
                        self.patience,
                    )
                time.sleep(_RETRY_SECONDS)
            else:
                self._down_since = None
                return result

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

    def _enqueue(self, write: Write[T], done: Future[T]) -> None:
        with self._changed:
            if self._thread is None:
                thread = threading.Thread(target=self._serve, name="weighin-store", daemon=True)
                thread.start()
                self._thread = thread
            self._waiting.append((write, done))
            self._changed.notify()

    def _serve(self) -> None:
        renewed = time.monotonic()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closing, RENEW_SECONDS)
                if not self._waiting and (self._closing or not self.renewals):
                    self._thread = None
                    return
                group, self._waiting = self._waiting[:_LARGEST_GROUP], self._waiting[_LARGEST_GROUP:]
            if time.monotonic() - renewed >= RENEW_SECONDS:
                renewed = time.monotonic()
                group += [(renew, Future()) for renew in list(self.renewals.values())]
            if group:
                self._commit(group)

    def _commit(self, group: list[tuple[Write[Any], Future[Any]]]) -> None:
        try:
            results = self.patiently(partial(self._attempt, [write for write, _ in group]))
        except Unreachable as error:
            with self._changed:  # those behind have waited as long
                group, self._waiting = group + self._waiting, []
            for _, done in group:
                done.set_exception(error)
        except BaseException as error:  # even a plug-in's SystemExit, or every later write would hang
            if len(group) == 1:
                group[0][1].set_exception(error)
            else:  # one write's fault must not sink the others
                for each in group:
                    self._commit([each])
        else:
            for (_, done), result in zip(group, results, strict=True):
                done.set_result(result)

    def _attempt(self, writes: list[Write[Any]]) -> list[Any]:
        with self.database.write() as transaction:
            self._transaction = transaction
            try:
                return [write(transaction) for write in writes]
            finally:
                self._transaction = None


@atexit.register
def _drain_all() -> None:
    for queue in list(_queues):
        queue.patience = 0
        queue.drain()
