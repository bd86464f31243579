"""Each batch's audit: its rows in a random order, how many are drawn, and their answers as decided again."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from weighin.core import State
from weighin.core.decision import shallow_dict
from weighin.core.record import Record, TeamAnswer
from weighin.methods import Method
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.ledger import Ledger
from weighin.store.payloads import digest, encode_feedback, to_json, with_tuples
from weighin.store.tables import audit_rows, audits, decisions, ledgers

_ROW = (audit_rows.c.seq == bindparam("row")) & (audit_rows.c.audit == bindparam("of"))
_CHUNK = 500


@dataclass(frozen=True, slots=True)
class Audit:
    batch: str | None  # None is all of the team's rows
    name: str  # new with each restart
    heads: Mapping[str, int]  # by ledger, where the log stood when the audit began
    sizes: Sequence[int] = ()  # of the sample, after each draw
    lessons: int = 0  # the first rows of the sample, whose labels teach and are not tested on
    taught: str | None = None  # a digest of those labels, once the rows have been decided again with them

    @property
    def drawn(self) -> int:
        return self.sizes[-1] if self.sizes else 0


class AuditRow(NamedTuple):
    seq: int
    lot: int
    confidence: float | None
    is_labelled: bool


class Audits:
    """One team's. Every method blocks."""

    def __init__(self, commits: CommitQueue, team: str) -> None:
        self._commits = commits
        self._database = commits.database
        self._team = team

    def id_of(self, batch: str | None) -> str:
        return digest(self._team, batch)

    def all(self) -> dict[str | None, Audit]:
        with self._database.read() as connection:
            bodies = connection.scalars(select(audits.c.body).filter_by(team=self._team)).all()
        return {audit.batch: audit for audit in (Audit(**json.loads(body)) for body in bodies)}

    def heads(self) -> dict[str, int]:
        with self._database.read() as connection:
            found = connection.execute(select(ledgers.c.id, ledgers.c.head).filter_by(team=self._team))
            return {str(ledger): head for ledger, head in found}

    def rows(self, audit: Audit) -> list[AuditRow]:
        """In the order of their lots."""
        columns = audit_rows.c.seq, audit_rows.c.lot, audit_rows.c.confidence, decisions.c.feedback
        query = select(*columns).join(decisions, decisions.c.seq == audit_rows.c.seq)
        query = query.where(audit_rows.c.audit == self.id_of(audit.batch)).order_by(audit_rows.c.lot)
        with self._database.read() as connection:
            return [AuditRow(*row[:3], row[3] is not None) for row in connection.execute(query)]

    def answers(self, audit: Audit, seqs: Sequence[int]) -> dict[int, TeamAnswer]:
        """Of those rows that were decided again. Each that is a member's lacks its value and its text."""
        query = select(audit_rows.c.seq, audit_rows.c.answer).filter_by(audit=self.id_of(audit.batch))
        with self._database.read() as connection:
            found = connection.execute(query.where(audit_rows.c.seq.in_(seqs))).all()
        return {
            seq: TeamAnswer(**with_tuples(json.loads(body), "sources", "notes", "dissent"))
            for seq, body in found
            if body
        }

    def answers_otherwise(self, record: Record) -> bool:
        """Whether some audit has decided the row again, to another answer."""
        query = select(audit_rows.c.answer).join(decisions, decisions.c.seq == audit_rows.c.seq)
        with self._database.read() as connection:
            bodies = connection.scalars(query.where(decisions.c.ref == record.ref)).all()
        own = json.loads(_encoded(record.answer))
        return any(
            json.loads(body)[name] != own[name] for body in bodies if body for name in ("key", "value")
        )

    def begin(self, audit: Audit, rows: Sequence[tuple[int, float | None]], *, restart: bool) -> None:
        """`rows` are in random order. Without `restart`, an audit that another process began stands."""
        id = self.id_of(audit.batch)

        def write(transaction: Transaction) -> None:
            connection = transaction.connection
            transaction.run(self._database.insert_if_new(audits), id=id, team=self._team, body="null")
            if self._locked(connection, id) and not restart:
                return
            connection.execute(audits.update().filter_by(id=id).values(body=to_json(asdict(audit))))
            connection.execute(audit_rows.delete().filter_by(audit=id))
            lots = [{"seq": s, "audit": id, "lot": lot, "confidence": c} for lot, (s, c) in enumerate(rows)]
            connection.execute(audit_rows.insert(), lots)

        self._commits.submit(write).result()

    def update(self, old: Audit, new: Audit, answers: Mapping[int, TeamAnswer] = {}) -> None:
        """Nothing is written if another process has changed the audit meanwhile."""
        id = self.id_of(old.batch)
        changes = [
            {"row": seq, "of": id, "confidence": a.confidence if a.sources else None, "answer": _encoded(a)}
            for seq, a in answers.items()
        ]

        def write(transaction: Transaction) -> None:
            if to_json(asdict(old)) != to_json(self._locked(connection := transaction.connection, id)):
                return
            connection.execute(audits.update().filter_by(id=id).values(body=to_json(asdict(new))))
            for start in range(0, len(changes), _CHUNK):
                connection.execute(audit_rows.update().where(_ROW), changes[start : start + _CHUNK])

        self._commits.submit(write).result()

    def state(self, audit: Audit, method: Method, ledger: int, lessons: Iterable[Record]) -> State:
        """What the method had learned when the audit began, had it also known the labels of `lessons`."""
        told = {
            each.position: encode_feedback(each.feedback, each.round)[0]
            for each in lessons
            if each.ledger == ledger
        }
        learner = Ledger(method, None, ledger, told)
        learner.catch_up(self._database.read, audit.heads.get(str(ledger), 0))
        return learner.state

    def _locked(self, connection: Connection, id: str) -> object:
        return json.loads(
            connection.scalar(select(audits.c.body).filter_by(id=id).with_for_update()) or "null"
        )


def _encoded(answer: TeamAnswer) -> str:
    return to_json(shallow_dict(answer if answer.composed else replace(answer, value=None, text=None)))
