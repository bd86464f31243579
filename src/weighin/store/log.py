"""One team's part of a store, as the engine's log. Thread-safe, and safe beside other processes."""

import asyncio
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

from sqlalchemy import select

from weighin.core import StoreError
from weighin.core.record import Place, Record
from weighin.engine.memory import Memory
from weighin.methods import Method
from weighin.providers import in_thread
from weighin.store.audits import Audits
from weighin.store.commits import CommitQueue, once
from weighin.store.database import Database
from weighin.store.erasure import expire, grace
from weighin.store.history import History
from weighin.store.reader import LogReader
from weighin.store.receipts import ReceiptBook
from weighin.store.reputation import HORIZON, Reputation
from weighin.store.snapshots import rule_digest
from weighin.store.tables import ledgers
from weighin.store.writer import LogWriter

P = ParamSpec("P")
T = TypeVar("T")

_QUICK_READERS = 4
_MOST_RULES = 64


class StoredLog:
    def __init__(
        self, database: Database, team: str, retain_days: float | None = None, host: "StoredLog | None" = None
    ) -> None:
        """It shares the threads of its `host`, another team's log, and must be closed before that."""
        self.database = database
        self.team = team
        self.horizon = HORIZON
        self.commits: CommitQueue = host.commits if host else CommitQueue(database)
        self.reader = LogReader(database, team)
        self.writer = LogWriter(database, team)
        self.receipts = ReceiptBook(self.commits, team)
        self.audits = Audits(self.commits, team)
        self._is_guest = host is not None
        self._readers: ThreadPoolExecutor = (
            host._readers if host else ThreadPoolExecutor(_QUICK_READERS, "weighin-read")
        )
        self._lock = threading.Lock()
        # Two rules may share a name, and so a ledger. Each learns from it in its own way.
        self._by_rule: dict[tuple[str, str], Reputation] = {}
        self._by_identity: dict[tuple[str, int, bool], tuple[Method, Reputation]] = {}
        self._closing = threading.Event()
        self.receipts.recover()
        if retain_days is not None:
            expire(self.commits, team, retain_days)
            weakref.finalize(self, self._closing.set)
            arguments = self.commits, team, retain_days, self._closing
            threading.Thread(
                target=_keep_expiring, args=arguments, name="weighin-retain", daemon=True
            ).start()

    def reputation(self, method: Method) -> Reputation:
        """Blocks the first time."""
        if known := self._by_identity.get(_identity(method)):
            return known[1]
        key, ledger = (method.name, rule_digest(method)), self._ledger(method.name)
        with self._lock:
            if key not in self._by_rule:
                self._by_rule[key] = Reputation(self.commits, method, ledger, self.horizon)
            self._by_identity[_identity(method)] = method, self._by_rule[key]
            found = self._by_rule[key]
            for cache in (self._by_rule, self._by_identity):
                if len(cache) > _MOST_RULES:
                    del cache[next(iter(cache))]  # type: ignore[arg-type]
        return found

    def history(self, method: Method) -> History:
        return History(self.database, self.team, self.reputation(method).ledger)

    async def recall(self, method: Method) -> None:
        """Bring `memory` up to date with what other processes wrote."""
        known = self._by_identity.get(_identity(method))
        if known and known[1].latest:
            await self.read(known[1].recall)
        else:  # the first time may take long
            await in_thread(partial(self.commits.patiently, lambda: self.reputation(method).recall()))

    def memory(self, method: Method) -> Memory:
        reputation = self.reputation(method)
        return reputation.latest or reputation.recall()

    async def commit(self, method: Method, record: Record, place: Place | None) -> Record:
        reputation = self.reputation(method)
        return await self.commits.write(lambda tx: self.writer.add_decision(tx, reputation, record, place))

    def add_aside(self, method: Method, record: Record) -> None:
        add = partial(self.writer.add_aside, reputation=self.reputation(method), record=record)
        self.commits.submit(once(add))

    async def read(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """A short read, off the event loop. Long ones belong in threads of their own."""
        read = self._readers.submit(self.commits.patiently, partial(work, *args, **kwargs))
        return await asyncio.wrap_future(read)

    def close(self) -> None:
        self._closing.set()
        self.commits.patience = 0  # Ctrl-C must not wait for a server that is down
        if not self._is_guest:
            self._readers.shutdown()
        for reputation in list(self._by_rule.values()):
            reputation.close()
        self.commits.drain()

    def _ledger(self, method: str) -> int:
        with self.database.read() as connection:
            found: int | None = connection.scalar(
                select(ledgers.c.id).filter_by(team=self.team, method=method)
            )
        return found or self.commits.submit(lambda tx: self.writer.open_ledger(tx, method)).result()


def _identity(method: Method) -> tuple[str, int, bool]:
    return method.name, id(method.trust), method.spans_domains


def _keep_expiring(commits: CommitQueue, team: str, days: float, closing: threading.Event) -> None:
    while not closing.wait(max(grace(days), 0.1)):
        with suppress(StoreError):  # the next turn tries again
            expire(commits, team, days)
