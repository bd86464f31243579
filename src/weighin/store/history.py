"""Reading a team's past decisions."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, exists, func, select

from weighin.core import InputError
from weighin.store.database import Database
from weighin.store.record import Feedback, Record, decode_decision, decode_feedback
from weighin.store.tables import ledgers, log

_SEARCHED_CHARACTERS = 500
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class UnknownDecision(InputError):
    """No stored decision has that id."""


@dataclass(frozen=True, slots=True)
class Filter:
    search: str = ""  # in the id, the domain, the answer and the start of the prompt
    method: str | None = None
    unreviewed: bool = False  # only those with no feedback, the least certain first


def searchable(*parts: str) -> str:
    return _storable("\n".join(part[:_SEARCHED_CHARACTERS] for part in parts)).casefold()


def _storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


class History:
    def __init__(self, database: Database, team: str) -> None:
        self._database = database
        self._team = team

    def find(self, id: str) -> Record:
        """The latest decision with this id."""
        query = self._decisions().where(log.c.decision_id == _storable(id))
        with self._database.read() as connection:
            # Sorted here: asked for the latest, a planner may walk the whole log backwards instead.
            rows = connection.execute(query).all()
            if not rows:
                raise UnknownDecision(
                    f"no decision with id {id!r} for team {self._team!r} in store {self._database.label};"
                    " check the id, and name the store that the question was asked with"
                )
            return _records(connection, [max(rows, key=lambda row: row.seq)])[0]

    def by_fingerprint(self, method: str, fingerprints: Sequence[str]) -> dict[str, Record]:
        query = self._decisions().where(ledgers.c.method == method, log.c.fingerprint.in_(fingerprints))
        with self._database.read() as connection:
            rows = connection.execute(query).all()
            return {
                row.fingerprint: record for row, record in zip(rows, _records(connection, rows), strict=True)
            }

    def page(self, filter: Filter, limit: int, offset: int = 0) -> list[Record]:
        """Decisions that pass `filter`, the newest first."""
        order = (log.c.confidence, log.c.seq) if filter.unreviewed else (log.c.seq.desc(),)
        query = self._decisions().where(*_conditions(filter)).order_by(*order).limit(limit).offset(offset)
        with self._database.read() as connection:
            return _records(connection, connection.execute(query).all())

    def latest(self, method: str, count: int, search: str = "", *, reviewed: bool = False) -> list[Record]:
        """A method's last `count` decisions, or the last with feedback, the oldest first."""
        named = select(ledgers.c.id).where(ledgers.c.team == self._team, ledgers.c.method == method)
        with self._database.read() as connection:
            # With the ledger known, both databases walk its index backwards and sort nothing.
            ledger = connection.scalar(named) or 0
            query = select(log).where(log.c.ledger == ledger, log.c.kind == "decision")
            if reviewed:
                later = log.alias()
                about = (later.c.ledger == ledger, later.c.subject > 0, later.c.kind == "feedback")
                query = query.where(log.c.position.in_(select(later.c.subject).where(*about)))
            query = query.where(*_conditions(Filter(search))).order_by(log.c.position.desc()).limit(count)
            return _records(connection, connection.execute(query).all()[::-1])

    def spread(self, method: str, count: int) -> list[Record]:
        """About `count` of a method's decisions, evenly from the whole log, the oldest first."""
        ledger = (ledgers.c.team == self._team) & (ledgers.c.method == method)
        with self._database.read() as connection:
            head = connection.scalar(select(ledgers.c.head).where(ledger)) or 0
            # In pairs: where each decision is followed by its feedback, an even step could miss them all.
            marks = range(head, 0, -max(2, 2 * head // count))
            wanted = log.c.position.in_([mark - back for mark in marks for back in (0, 1)])
            query = self._decisions().where(ledger, wanted).order_by(log.c.position)
            return _records(connection, connection.execute(query).all())

    def count(self, filter: Filter) -> int:
        query = self._decisions().where(*_conditions(filter)).with_only_columns(func.count())
        with self._database.read() as connection:
            return connection.execute(query).scalar_one()

    def methods(self) -> list[str]:
        """The methods that have decided something, the most recently used first."""
        latest = (log.c.ledger == ledgers.c.id) & (log.c.position == ledgers.c.head)
        query = select(ledgers.c.method).join(log, latest).where(ledgers.c.team == self._team)
        with self._database.read() as connection:
            return list(connection.scalars(query.order_by(log.c.seq.desc())))

    def feedback(self, record: Record) -> list[Feedback]:
        """All feedback on a decision, oldest first."""
        return [decode_feedback(body) for body in self._annotations(record, "feedback")]

    def explanations(self, record: Record) -> list[dict[str, Any]]:
        return [json.loads(body) for body in self._annotations(record, "explanation")]

    def _annotations(self, record: Record, kind: str) -> list[str]:
        with self._database.read() as connection:
            return [row.body for row in _about(connection, record.ledger, [record.position], kind)]

    def _decisions(self) -> Select[Any]:
        return select(log).join(ledgers).where(ledgers.c.team == self._team, log.c.kind == "decision")


def _conditions(filter: Filter) -> list[ColumnElement[bool]]:
    conditions = [log.c.search.contains(word, autoescape=True) for word in searchable(filter.search).split()]
    if filter.method is not None:
        conditions.append(ledgers.c.method == _storable(filter.method))
    if filter.unreviewed:
        later = log.alias()
        about_it = (later.c.ledger == log.c.ledger) & (later.c.subject == log.c.position)
        conditions += [log.c.confidence.is_not(None), ~exists().where(about_it, later.c.kind == "feedback")]
    return conditions


def _about(connection: Connection, ledger: int, positions: Sequence[int], kind: str) -> list[Row[Any]]:
    query = select(log.c.position, log.c.subject, log.c.body).where(
        log.c.ledger == ledger, log.c.subject.in_(positions), log.c.kind == kind
    )
    return sorted(connection.execute(query), key=lambda row: row.position)


def _records(connection: Connection, rows: Sequence[Row[Any]]) -> list[Record]:
    latest = {
        (ledger, event.subject): decode_feedback(event.body)
        for ledger in {row.ledger for row in rows}
        for event in _about(connection, ledger, [r.position for r in rows if r.ledger == ledger], "feedback")
    }
    return [
        Record(
            *decode_decision(row.body),
            latest.get((row.ledger, row.position)),
            row.at,
            row.ledger,
            row.position,
        )
        for row in rows
    ]
