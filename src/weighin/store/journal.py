"""Writing to a team's log, and keeping its reputation in step with it."""

import inspect
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.exc import IntegrityError

from weighin.core import Decision, Round, State, StoreError, TrustRule, Truth
from weighin.store.activity import Activity
from weighin.store.database import Database
from weighin.store.history import History, searchable
from weighin.store.ledger import Ledger
from weighin.store.receipts import ReceiptBook
from weighin.store.record import Feedback, Record, digest, encode_decision, to_json
from weighin.store.tables import ledgers, log, receipts, snapshots

_SNAPSHOT_EVERY = 100

_CLAIM = (
    ledgers.update()
    .where(ledgers.c.id == bindparam("ledger"))
    .values(head=ledgers.c.head + bindparam("count"))
    .returning(ledgers.c.head)
)
_APPEND = log.insert()
_DROP_RECEIPTS = receipts.delete().where(receipts.c.fingerprint == bindparam("row"))

Conclude = Callable[[State, State], Decision]
"""Makes the decision from the state before its round, and reports reputations from the state after."""


class Learner(Protocol):
    """What the store needs of a method."""

    @property
    def name(self) -> str: ...

    @property
    def trust(self) -> TrustRule: ...

    def learn(self, state: State, round: Round, truth: Truth | None) -> State: ...


class Journal:
    """One team's part of a store. Thread-safe, and safe beside other processes."""

    def __init__(self, database: Database, team: str) -> None:
        self.database = database
        self.history = History(database, team)
        self.receipts = ReceiptBook(database)
        self._team = team
        self._ledgers: dict[str, Ledger] = {}
        self._lock = threading.RLock()

    def state(self, method: Learner) -> State:
        with self._current(method) as (ledger, connection):
            return ledger.state(connection)

    def activity(self, method: Learner) -> dict[str, Activity]:
        with self._current(method) as (ledger, _):
            return {name: replace(each, asked=dict(each.asked)) for name, each in ledger.activity.items()}

    def record(
        self,
        method: Learner,
        round: Round,
        conclude: Conclude,
        feedback: Feedback | None = None,
        fingerprint: str | None = None,
    ) -> Record:
        """Decide, learn and append in one transaction. A row's `feedback` comes after its decision."""
        try:
            with self._ledger(method) as ledger, self.database.write() as connection:
                position = _claim(connection, ledger.id, 2 if feedback else 1)
                ledger.catch_up(connection, position - 1)
                before = ledger.state(connection)
                ledger.learning.add(position, round, feedback.as_truth() if feedback else None)
                decision = conclude(before, ledger.state(connection))
                record = Record(decision, round, feedback, time.time(), ledger.id, position)
                _append_decision(connection, record, fingerprint)
                ledger.count(decision, round)
                ledger.advance(connection)
                if feedback:
                    _append(connection, ledger.id, position + 1, "feedback", position, feedback.encode())
                    ledger.advance(connection)
                return record
        except StoreError as error:
            # Another process decided the same row first.
            if fingerprint and isinstance(error.__cause__, IntegrityError):
                return self.history.by_fingerprint(method.name, [fingerprint])[fingerprint]
            raise

    def add_feedback(self, record: Record, feedback: Feedback) -> None:
        """Append feedback, which replaces any earlier feedback on that decision."""
        if feedback != record.feedback:
            self._annotate(record, "feedback", feedback.encode())

    def add_explanation(self, record: Record, explanation: Mapping[str, Any], fingerprint: str) -> None:
        """Append an explanation, which takes the place of the receipts kept under `fingerprint`."""
        self._annotate(record, "explanation", to_json(explanation))
        with self.database.write() as connection:
            connection.execute(_DROP_RECEIPTS, {"row": fingerprint})

    def relearn_if_settled(self, method: Learner, record: Record) -> None:
        """If feedback on `record` came too late to replace its guess, learn the whole log again."""
        with self._current(method) as (ledger, _):
            if record.position > ledger.learning.settled_through:
                return
        with self._ledger(method) as ledger, self.database.write() as connection:
            _append(connection, ledger.id, _claim(connection, ledger.id, 1), "relearn", None, "{}")
        self.state(method)

    def rebuild(self, method: Learner) -> State:
        """The state from the log alone, with no cache."""
        ledger = Ledger(self._ledger_id(method.name), method.learn)
        with self.database.read() as connection:
            ledger.catch_up(connection)
            return ledger.state(connection)

    def state_before(self, method: Learner, record: Record) -> State:
        """The state that `record` was decided on."""
        ledger = Ledger(record.ledger, method.learn)
        with self.database.read() as connection:
            ledger.restore(connection, _rule_digest(method), record.position - 1)
            ledger.catch_up(connection, record.position - 1)
            state = ledger.state(connection)
        # After an upgrade no old snapshot fits, and the log was replayed from its start.
        if ledger.position - ledger.snapshot_position >= 2 * _SNAPSHOT_EVERY:
            self._save_snapshot(method, ledger)
        return state

    def _annotate(self, record: Record, kind: str, body: str) -> None:
        with self.database.write() as connection:
            _append(
                connection, record.ledger, _claim(connection, record.ledger, 1), kind, record.position, body
            )

    @contextmanager
    def _current(self, method: Learner) -> Iterator[tuple[Ledger, Connection]]:
        with self._ledger(method) as ledger, self.database.read() as connection:
            ledger.catch_up(connection)
            yield ledger, connection

    @contextmanager
    def _ledger(self, method: Learner) -> Iterator[Ledger]:
        with self._lock:
            # Taken out while in use: after a failure it may be ahead of the log, and must not come back.
            ledger = self._ledgers.pop(method.name, None) or self._open_ledger(method)
            yield ledger
            self._ledgers[method.name] = ledger
            if ledger.position - ledger.snapshot_position >= _SNAPSHOT_EVERY:
                self._save_snapshot(method, ledger)

    def _open_ledger(self, method: Learner) -> Ledger:
        ledger = Ledger(self._ledger_id(method.name), method.learn)
        with self.database.read() as connection:
            ledger.restore(connection, _rule_digest(method))
            ledger.catch_up(connection)
        return ledger

    def _ledger_id(self, method: str) -> int:
        query = select(ledgers.c.id).where(ledgers.c.team == self._team, ledgers.c.method == method)
        with self.database.read() as connection:
            found: int | None = connection.scalar(query)
        if found is not None:
            return found
        with self.database.write() as connection:
            new = {"team": self._team, "method": method, "head": 0}
            connection.execute(self.database.insert_if_new(ledgers), new)
            return int(connection.execute(query).scalar_one())

    def _save_snapshot(self, method: Learner, ledger: Ledger) -> None:
        ledger.snapshot_position = ledger.position
        # Only a cache: failing to write it must not fail a decision that is already stored.
        with suppress(StoreError), self.database.write() as connection:
            row = {"ledger": ledger.id, "rule": _rule_digest(method), "position": ledger.position}
            connection.execute(
                self.database.insert_if_new(snapshots), row | {"body": ledger.snapshot(connection)}
            )


def _claim(connection: Connection, ledger: int, count: int) -> int:
    """Lock the ledger until the commit, and return the first of `count` new positions."""
    return int(connection.execute(_CLAIM, {"ledger": ledger, "count": count}).scalar_one()) - count + 1


def _append(
    connection: Connection, ledger: int, position: int, kind: str, subject: int | None, body: str
) -> None:
    event = {"ledger": ledger, "position": position, "kind": kind, "subject": subject, "body": body}
    connection.execute(_APPEND, event | {"at": time.time()})


def _append_decision(connection: Connection, record: Record, fingerprint: str | None) -> None:
    decision = record.decision
    event = {
        "ledger": record.ledger,
        "position": record.position,
        "kind": "decision",
        "at": record.at,
        "decision_id": decision.id,
        "fingerprint": fingerprint,
        "confidence": decision.confidence,
        "search": searchable(decision.id, decision.domain, str(decision.answer), record.round.task.prompt),
        "body": encode_decision(decision, record.round),
    }
    connection.execute(_APPEND, event)
    if fingerprint:
        connection.execute(_DROP_RECEIPTS, {"row": fingerprint})


def _rule_digest(method: Learner) -> str:
    """Changes with the rule's parameters or code, so that a snapshot never outlives what made it."""
    rule: type = type(method.trust)
    return digest(repr(method.trust), _source_digest(rule))


@cache
def _source_digest(rule: type) -> str:
    package = Path(__file__).parents[1]
    files = sorted(file for folder in ("core", "trust", "store") for file in (package / folder).rglob("*.py"))
    with suppress(TypeError, OSError):  # a rule typed into a notebook has no file
        files.append(Path(inspect.getfile(rule)))
    return digest([file.read_bytes() for file in files if file.is_file()])
