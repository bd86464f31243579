"""Which run asks which row of a batch, so that two runs at once pay for each row once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, bindparam, select

from weighin.core import Task
from weighin.core.record import Place, Record
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.leases import expiry, has_lapsed, new_owner
from weighin.store.payloads import digest, encode_cells
from weighin.store.reader import RECORDS, record_of
from weighin.store.receipts import ReceiptBook
from weighin.store.tables import claims, decisions, texts
from weighin.store.writer import place_columns

_CLAIM = claims.insert()
_RENEW = claims.update().where(claims.c.owner == bindparam("me")).values(expires=bindparam("until"))
_RELEASE = claims.delete().where(claims.c.owner == bindparam("me"))
_UNCLAIM = claims.delete().where(claims.c.fingerprint == bindparam("row"))
_MOVE = decisions.update().where(decisions.c.seq == bindparam("decision"))
_REFILL = texts.update().where(texts.c.seq == bindparam("decision"))


@dataclass(frozen=True, slots=True)
class RowState:
    """What the store knows of one row."""

    finished: Record | None = None
    taken: bool = False  # another run is asking it
    failure: Record | None = None  # an earlier try that no agent replied to
    paid: Mapping[str, str] = field(default_factory=dict)


def unplaced_fingerprint(ledger: int, task: Task) -> str:
    """Stands in for the fingerprint of a failed try from schema 1, which kept none."""
    return f"?{digest(ledger, task.id, task.prompt, task.format, task.domain, task.choices, task.schema)}"


class Claims:
    """One run's hold on its rows. A claim ends with its row's decision, with the run, or with the process."""

    def __init__(self, commits: CommitQueue, book: ReceiptBook, ledger: int) -> None:
        self._commits = commits
        self._book = book
        self._ledger = ledger
        self._owner = new_owner()

    def look(self, connection: Connection, places: Sequence[Place]) -> dict[str, Any]:
        """The stored decision of each row that has one, by fingerprint."""
        query = RECORDS.where(decisions.c.fingerprint.in_([place.fingerprint for place in places]))
        return {row.fingerprint: row for row in connection.execute(query)}

    def take(self, transaction: Transaction, rows: Sequence[tuple[Place, Task]]) -> list[RowState]:
        """Claim the rows that are neither finished nor another run's."""
        connection, states = transaction.connection, []
        self._adopt_unplaced(transaction, rows)
        fingerprints = [place.fingerprint for place, _ in rows]
        stored, paid = (
            self.look(connection, [place for place, _ in rows]),
            self._book.paid(connection, fingerprints),
        )
        held = connection.execute(select(claims).where(claims.c.fingerprint.in_(fingerprints))).all()
        living = {
            row.owner for row in held if row.owner != self._owner and not has_lapsed(row.owner, row.expires)
        }
        owners = {row.fingerprint: row.owner for row in held}
        for place, _ in rows:
            row = stored.get(place.fingerprint)
            if row and not row.failed:
                states.append(RowState(finished=_placed(transaction, row, place)))
            elif owners.get(place.fingerprint) in living:
                states.append(RowState(taken=True))
            else:
                if place.fingerprint in owners:
                    transaction.run(_UNCLAIM, row=place.fingerprint)
                transaction.run(_CLAIM, fingerprint=place.fingerprint, owner=self._owner, expires=expiry())
                self._commits.renewals[self._owner] = self._renew
                states.append(RowState(failure=row and record_of(row), paid=paid.get(place.fingerprint, {})))
        return states

    def give_up(self, place: Place) -> None:
        self._commits.submit(lambda transaction: transaction.run(_UNCLAIM, row=place.fingerprint))

    def release(self) -> None:
        def write(transaction: Transaction) -> None:
            self._commits.renewals.pop(self._owner, None)
            transaction.run(_RELEASE, me=self._owner)

        self._commits.renewals.pop(self._owner, None)
        self._commits.submit(write)

    def _renew(self, transaction: Transaction) -> None:
        transaction.run(_RENEW, me=self._owner, until=expiry())

    def _adopt_unplaced(self, transaction: Transaction, rows: Sequence[tuple[Place, Task]]) -> None:
        places = {unplaced_fingerprint(self._ledger, task): place for place, task in rows if place.is_asked}
        query = select(decisions.c.fingerprint, decisions.c.seq).where(decisions.c.fingerprint.in_(places))
        for name, seq in transaction.connection.execute(query).all():
            if not self.look(transaction.connection, [places[name]]):
                transaction.run(_MOVE, decision=seq, fingerprint=places[name].fingerprint)


def _placed(transaction: Transaction, row: Any, place: Place) -> Record:
    """A finished row may have moved in its file, or have other columns beside it now."""
    record, columns = record_of(row), place_columns(place)
    if any(getattr(row, name) != value for name, value in columns.items()):
        transaction.run(_MOVE, decision=row.seq, **columns)
    if (cells := encode_cells(place.cells, record.round)) != row.cells:
        transaction.run(_REFILL, decision=row.seq, cells=cells)
    return record
