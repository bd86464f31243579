"""Which run asks which row of a batch, so that two runs at once pay for each row once."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection, bindparam, select

from weighin.core import Task
from weighin.core.record import Place, Record
from weighin.engine.fill_in import EarlierTry
from weighin.engine.question import Question
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.leases import expiry, has_lapsed, new_owner
from weighin.store.payloads import digest, encode_cells, encode_decision
from weighin.store.reader import (
    RECORDS,
    STANDINGS,
    as_decided,
    is_corrected,
    record_of,
    storable,
    user_digest,
)
from weighin.store.receipts import ReceiptBook
from weighin.store.renames import present_names, renames_in
from weighin.store.tables import audit_rows, claims, decisions, receipts, texts
from weighin.store.writer import DROP_CLAIM, annotate, index_columns, place_columns

_CLAIM = claims.insert()
_RENEW = claims.update().where(claims.c.owner == bindparam("me")).values(expires=bindparam("until"))
_RELEASE = claims.delete().where(claims.c.owner == bindparam("me"))
_MOVE = decisions.update().where(decisions.c.seq == bindparam("decision"))
_REFILL = texts.update().where(texts.c.seq == bindparam("decision"))


@dataclass(frozen=True, slots=True)
class RowState:
    """What the store knows of one row."""

    finished: Record | None = None
    taken: bool = False  # another run is asking it
    failure: Record | None = None  # an earlier try that no agent replied to, or that is being filled in
    earlier: EarlierTry | None = None  # what is left of that try, in the second case
    paid: Mapping[str, str] = field(default_factory=dict)
    lease: int | None = None  # under which this run claimed it
    corrected: Record | None = None  # another decision of this row, which a person judged


def unplaced_fingerprint(ledger: int, task: Task) -> str:
    """Stands in for the fingerprint of a failed try from schema 1, which kept none."""
    return f"?{digest(ledger, task.id, task.prompt, task.format, task.domain, task.choices, task.schema)}"


class Claims:
    """One run's hold on its rows. A claim ends with its row's decision, with the run, or with the process.

    It also lapses unless it is renewed, so that a run that is stopped or stuck does not hold up another.
    """

    def __init__(
        self, commits: CommitQueue, book: ReceiptBook, team: str, ledger: int, threshold: float
    ) -> None:
        self._commits = commits
        self._book = book
        self._team = team
        self._ledger = ledger
        self._threshold = threshold
        self._owner = new_owner()
        self._lease = 0  # a new one begins after each lapse
        self._expires = 0.0

    def take(self, transaction: Transaction, questions: Sequence[Question]) -> list[RowState]:
        """Claim the rows that are neither finished nor another run's."""
        connection, states = transaction.connection, []
        if self._expires < time.time():
            self._renew(transaction)
        rows = [(question.place, question) for question in questions if question.place]
        fingerprints = [place.fingerprint for place, _ in rows]
        self._adopt_unplaced(transaction, rows)
        _adopt_former(transaction, [place for place, _ in rows if place.former])
        stored, paid = _decided(connection, fingerprints), self._book.paid(connection, fingerprints)
        held = connection.execute(select(claims).where(claims.c.fingerprint.in_(fingerprints))).all()
        living = {
            row.owner for row in held if row.owner != self._owner and not has_lapsed(row.owner, row.expires)
        }
        owners = {row.fingerprint: row.owner for row in held}
        alike = _alike(connection, self._team, [place for place, _ in rows])
        for place, question in rows:
            row = stored.get(place.fingerprint)
            others = [each for each in alike[place.content] if not row or each.seq != row.seq]
            corrected = _corrected(connection, others)
            is_finished = row and not row.failed
            if is_finished and place.fills_in and not corrected and _may_fill_in(connection, row):
                _withdraw(transaction, row)
                is_finished = False
            if row and is_finished:
                _make_present(transaction, row, others)
                finished = _placed(transaction, row, place, question, self._threshold)
                states.append(RowState(finished=finished, corrected=corrected))
            elif owners.get(place.fingerprint) in living:
                states.append(RowState(taken=True))
            else:
                if place.fingerprint in owners:
                    transaction.run(DROP_CLAIM, row=place.fingerprint)
                transaction.run(_CLAIM, fingerprint=place.fingerprint, owner=self._owner, expires=expiry())
                failure, receipts = row and record_of(row), paid.get(place.fingerprint, {})
                earlier = _earlier_try(connection, row, failure) if failure else None
                states.append(
                    RowState(
                        failure=failure,
                        earlier=earlier,
                        paid=receipts,
                        lease=self._lease,
                        corrected=corrected,
                    )
                )
        return states

    def may_have_lost(self, state: RowState) -> bool:
        return state.lease is not None and (state.lease != self._lease or self._expires < time.time())

    def renew(self) -> None:
        self._commits.submit(self._renew)

    def give_up(self, place: Place) -> None:
        self._commits.submit(lambda transaction: transaction.run(DROP_CLAIM, row=place.fingerprint))

    def release(self) -> None:
        self._commits.submit(lambda transaction: transaction.run(_RELEASE, me=self._owner))

    def _renew(self, transaction: Transaction) -> None:
        self._lease += self._expires < time.time()
        transaction.run(_RENEW, me=self._owner, until=(until := expiry()))
        transaction.on_commit.append(lambda: setattr(self, "_expires", until))

    def _adopt_unplaced(self, transaction: Transaction, rows: Sequence[tuple[Place, Question]]) -> None:
        """Give each failed try from schema 1 to the first row like it that has no decision."""
        alike: dict[str, list[str]] = {}
        for place, question in rows:
            if place.is_asked:
                alike.setdefault(unplaced_fingerprint(self._ledger, question.task), []).append(
                    place.fingerprint
                )
        for name, failure in _decided(transaction.connection, list(alike)).items() if alike else ():
            decided = _decided(transaction.connection, alike[name])
            if free := next((each for each in alike[name] if each not in decided), None):
                transaction.run(_MOVE, decision=failure.seq, fingerprint=free)


def _decided(connection: Connection, fingerprints: Sequence[str]) -> dict[str, Any]:
    """The stored decision of each row that has one."""
    query = RECORDS.where(decisions.c.fingerprint.in_(fingerprints))
    return {row.fingerprint: row for row in connection.execute(query)}


def _may_fill_in(connection: Connection, row: Any) -> bool:
    """An audit's proof is about the decisions that it began with."""
    audited = select(audit_rows.c.seq).filter_by(seq=row.seq)
    return record_of(row).lacks_replies and connection.scalar(audited) is None


def _earlier_try(connection: Connection, row: Any, record: Record) -> EarlierTry | None:
    if record.round.nobody_replied:
        return None
    # By content, since that has an index.
    alike = RECORDS.where(decisions.c.content == row.content, decisions.c.successor.is_not(None))
    before, spent = {each.successor: each for each in connection.execute(alike)}, 0.0
    while row:
        spent += sum(usage.cost or 0.0 for usage in as_decided(row).usage.values())
        row = before.get(row.seq)
    return EarlierTry.of(record.round, present_names(record, renames_in(connection, record.ledger)), spent)


def _withdraw(transaction: Transaction, row: Any) -> None:
    """It becomes a failed try that teaches nothing, so that the row counts once when it is decided again."""
    transaction.run(_MOVE, decision=row.seq, failed=True)
    annotate(transaction, row.ledger, "withdrawal", row.position, "{}")


def _alike(connection: Connection, team: str, places: Sequence[Place]) -> dict[str, list[Any]]:
    """Each row's decisions, by any method or guideline."""
    found: dict[str, list[Any]] = {place.content: [] for place in places}
    batches = {storable(place.batch) for place in places}
    # Filtered here: told the team, a planner may walk all of its decisions.
    query = STANDINGS.add_columns(decisions.c.team).where(decisions.c.content.in_(found))
    for each in connection.execute(query):
        if each.team == team and each.batch in batches:
            found[each.content].append(each)
    return found


def _corrected(connection: Connection, others: Sequence[Any]) -> Record | None:
    seq = max((each.seq for each in others if is_corrected(each)), default=None)
    return record_of(connection.execute(RECORDS.where(decisions.c.seq == seq)).one()) if seq else None


def _make_present(transaction: Transaction, row: Any, others: Sequence[Any]) -> None:
    """A run may go back to an earlier guideline, whose answers are then the ones to export."""
    for each in (row, *others):
        if each.seq >= row.seq and bool(each.set_aside) != (is_later := each.seq > row.seq):
            transaction.run(_MOVE, decision=each.seq, set_aside=is_later)


def _adopt_former(transaction: Transaction, places: Sequence[Place]) -> None:
    """What schema 1 stored under a fingerprint that held `min_confidence` moves to the one without."""
    if not places:
        return
    connection = transaction.connection
    names = [name for place in places for name in (place.former, place.fingerprint)]
    for table in (decisions, receipts):
        stored = set(connection.scalars(select(table.c.fingerprint).where(table.c.fingerprint.in_(names))))
        for place in places:
            if place.former in stored and place.fingerprint not in stored:
                theirs = table.update().where(table.c.fingerprint == place.former)
                connection.execute(theirs.values(fingerprint=place.fingerprint))


def _placed(transaction: Transaction, row: Any, place: Place, question: Question, threshold: float) -> Record:
    """A finished row may have moved in its file, or have other columns, user or threshold now."""
    stored, columns = as_decided(row), place_columns(place)
    record = replace(stored, user=question.user, metadata=question.metadata)
    now = replace(record, answer=record.answer.at_threshold(threshold))
    changed = None if now.answer == record.answer else threshold
    if changed != row.threshold:
        found = index_columns(now)
        columns |= {name: found[name] for name in ("confidence", "search", "outcome")}
        columns |= {"doubt": None if row.doubt is None else found["doubt"], "threshold": changed}
    if row.content not in (None, place.content):  # its decisions by other methods are still of the same row
        alike = decisions.update().filter_by(team=row.team, batch=row.batch, content=row.content)
        transaction.connection.execute(alike.values(content=place.content, batch=columns["batch"]))
    # Whoever sent it can have it forgotten.
    if (user := user_digest(question.user)) and user not in (row.user_digest or ""):
        columns["user_digest"] = (row.user_digest or "") + user
    if any(getattr(row, name, None) != value for name, value in columns.items()):
        transaction.run(_MOVE, decision=row.seq, **columns)
    if (cells := encode_cells(place.cells, record.round)) != row.cells or record != stored:
        transaction.run(_REFILL, decision=row.seq, cells=cells, body=encode_decision(record)[1])
    return now
