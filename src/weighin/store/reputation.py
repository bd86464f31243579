"""One method's reputation, kept in step with its ledger for all threads, without making decisions wait."""

import threading
from contextlib import nullcontext, suppress
from dataclasses import replace
from math import inf

from weighin.core import State, StoreError
from weighin.core.record import Record
from weighin.engine.memory import Memory, reputations_after
from weighin.methods import Method
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.ledger import Connect, Ledger
from weighin.store.snapshots import Snapshots, rule_digest

HORIZON = 2000
"""A decision waits for feedback on this many of the latest events. Older feedback is learned beside it."""


class Reputation:
    def __init__(self, commits: CommitQueue, method: Method, ledger: int, horizon: int) -> None:
        self.ledger = ledger
        self.latest: Memory | None = None  # as of the last read or write
        self._method = method
        self._database = commits.database
        self._horizon = horizon
        self._snapshots = Snapshots(commits, ledger, rule_digest(method))
        self._live = self._new_ledger()
        self._lock = threading.Lock()  # on `_live`
        self._relearning = threading.Lock()
        self._background: threading.Thread | None = None
        self._closing = threading.Event()

    @property
    def behind(self) -> int:
        return self._live.behind

    def recall(self) -> Memory:
        """All that the log holds now, but for very late feedback that is still being learned. Blocks."""
        return self._recall()[0]

    def exact(self) -> Memory:
        """All that the log holds now, however long that takes to learn."""
        memory, behind = self._recall()
        while behind and not self._closing.is_set():
            if relearned := self._relearn():
                return relearned
            memory, behind = self._recall()
        return memory

    def totals(self, patience: float = inf) -> Memory:
        """A copy that later decisions leave alone. It waits for feedback up to `patience` events back."""
        memory, behind = self._recall()
        if 0 < behind <= patience:
            memory = self.exact()
        with self._lock:
            return replace(memory, activity=memory.copy_activity())

    def learn(self, transaction: Transaction, record: Record, head: int) -> dict[str, float]:
        """Take in a decision that is being appended, up to `head`, and return the reputations after it."""
        transaction.on_rollback.append(self._discard)
        with self._lock:
            if self._live.position != record.position - 1:
                self._catch_up(lambda: nullcontext(transaction.connection), record.position - 1)
            live = self._live
            live.learn(record)
            live.position = head
            self.latest = live.memory
            reputations = reputations_after(self._method, live.state, record)
        transaction.on_commit.append(self._save_if_due)
        return reputations

    def state_at(self, position: int) -> State:
        """What had been learned by then."""
        ledger = self._new_ledger()
        ledger.catch_up(self._database.read, position)
        return ledger.state

    def state_near(self, position: int, within: int) -> State:
        """The same if a snapshot is `within` reach, or else the state of the last snapshot before it."""
        ledger = self._new_ledger()
        ledger.approach(self._database.read, position, within)
        return ledger.state

    def rebuild(self) -> State:
        """From the log alone, with no cache."""
        ledger = Ledger(self._method, None, self.ledger)
        ledger.catch_up(self._database.read)
        return ledger.state

    def close(self) -> None:
        """Learning in the background stops at a snapshot, from which the next process goes on."""
        self._closing.set()
        if self._background:
            self._background.join()

    def _recall(self) -> tuple[Memory, int]:
        """And how far behind that very memory is, since the background may replace it at any moment."""
        if self.latest is None:
            with self._relearning:  # the first time may be long, so it holds nothing that a writer needs
                if self.latest is None:
                    self._adopt(self._horizon)
        # A connection first, as the writer takes them.
        with self._database.read() as connection, self._lock:
            return self._catch_up(lambda: nullcontext(connection)), self.behind

    def _new_ledger(self) -> Ledger:
        return Ledger(self._method, self._snapshots, self.ledger)

    def _catch_up(self, connect: Connect, head: int | None = None) -> Memory:
        try:
            self._live.catch_up(connect, head, horizon=self._horizon)
        except BaseException:
            self._live = self._new_ledger()
            raise
        if self.behind and not (self._background and self._background.is_alive()):
            self._background = threading.Thread(
                target=self._relearn_quietly, name="weighin-learn", daemon=True
            )
            self._background.start()
        self.latest = self._live.memory
        return self.latest

    def _relearn(self) -> Memory | None:
        with self._relearning:
            return self._adopt(None) if self.behind else None

    def _relearn_quietly(self) -> None:
        with suppress(StoreError):  # the next decision meets the same failure, and reports it
            while self.behind and not self._closing.is_set():
                self._relearn()

    def _adopt(self, horizon: int | None) -> Memory | None:
        """Learn apart from the live ledger, and then take its place."""
        ledger = self._new_ledger()
        ledger.catch_up(self._database.read, horizon=horizon, stop=self._closing)
        if self._closing.is_set():
            return None
        ledger.catch_up(self._database.read, horizon=self._horizon)  # what came meanwhile
        with self._lock:
            self._live = ledger
            if self.latest is None or self.latest.position <= ledger.position:
                self.latest = ledger.memory
            return ledger.memory

    def _save_if_due(self) -> None:
        with self._lock:
            self._live.save_if_due(self._live.position)

    def _discard(self) -> None:
        """It has learned from a decision that the log does not hold."""
        with self._lock:
            self._live = self._new_ledger()
