"""Appending to a team's log. Each method is a part of a transaction; see `CommitQueue`."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Boolean, bindparam, case, null, select

from weighin.core.record import Feedback, Place, Record
from weighin.engine.grading import answer_grade
from weighin.store.bills import bill_record, write_off_unused
from weighin.store.database import Database, Transaction
from weighin.store.payloads import (
    decode_decision,
    encode_cells,
    encode_decision,
    encode_feedback,
    to_json,
)
from weighin.store.reader import RECORDS, Status, record_of, searchable, storable, user_digest
from weighin.store.reputation import Reputation
from weighin.store.tables import claims, decisions, events, ledgers, receipts, roster, texts
from weighin.store.words import words_in

_ADVANCE = (
    ledgers.update()
    .where(ledgers.c.id == bindparam("ledger"))
    .values(head=ledgers.c.head + bindparam("count"))
    .returning(ledgers.c.head)
)
_APPEND = events.insert().returning(events.c.seq)
_KEEP_TEXTS = texts.insert().inline()
_INDEX = decisions.insert().inline()
_EARLIER = select(decisions.c.seq, decisions.c.failed, decisions.c.ref).where(
    (decisions.c.fingerprint == bindparam("row")) | (decisions.c.ref == bindparam("name"))
)
_SUPERSEDE = (
    decisions.update()
    .where(decisions.c.seq == bindparam("failure"))
    .values(successor=bindparam("by"), listed=False, doubt=null(), fingerprint=null())
)
_STANDING = (
    select(decisions.c.forgotten, events.c.body, texts.c.body.label("truth"))
    .outerjoin_from(decisions, events, events.c.seq == decisions.c.feedback)
    .outerjoin(texts, texts.c.seq == decisions.c.feedback)
    .where(decisions.c.ref == bindparam("name"))
)
_waits = bindparam("waits", type_=Boolean) & decisions.c.listed
_REVIEW = (
    decisions.update()
    .where(decisions.c.ref == bindparam("name"))
    .values(
        feedback=bindparam("event"), correct=bindparam("right"), doubt=case((_waits, decisions.c.confidence))
    )
)
_DROP_RECEIPTS = (
    receipts.delete().where(receipts.c.fingerprint == bindparam("row")).returning(receipts.c.body)
)
DROP_CLAIM = claims.delete().where(claims.c.fingerprint == bindparam("row"))


def outcome_of(record: Record) -> Status:
    if record.answer.accepted:
        return "ok" if record.is_whole else "degraded"
    return "held_back" if record.answer.sources else "failed"


def was_right(record: Record) -> bool | None:
    if record.feedback and record.feedback.thumbs:
        return record.feedback.thumbs == "up"
    return None if (grade := answer_grade(record)) is None else grade >= 1


def place_columns(place: Place) -> dict[str, Any]:
    return {
        "content": place.content,
        "batch": storable(place.batch),
        "input": place.input,
        "line": place.line,
    }


def index_columns(record: Record) -> dict[str, Any]:
    """What is looked up, from the record alone."""
    task, answer = record.round.task, record.answer
    confidence = answer.confidence if answer.accepted else 0.0
    shown = str(answer.value if answer.accepted else None)
    return {
        "ledger": record.ledger,
        "position": record.position,
        "ref": record.ref,
        "id": record.id,
        "at": record.at,
        "domain": task.domain,
        "confidence": confidence,
        "doubt": confidence,
        "outcome": outcome_of(record),
        "listed": True,
        "forgotten": False,
        "user_digest": user_digest(record.user),
        "search": searchable(record.id, task.domain, shown, task.prompt),
    }


class LogWriter:
    def __init__(self, database: Database, team: str) -> None:
        self._database = database
        self._team = team

    def open_ledger(self, transaction: Transaction, method: str) -> int:
        transaction.run(self._database.insert_if_new(ledgers), team=self._team, method=method, head=0)
        query = select(ledgers.c.id).filter_by(team=self._team, method=method)
        return int(transaction.connection.execute(query).scalar_one())

    def add_decision(
        self, transaction: Transaction, reputation: Reputation, record: Record, place: Place | None
    ) -> Record:
        """Learn and append. A row's own truth is the next event."""
        fingerprint = place.fingerprint if place else None
        replies = []
        if fingerprint:
            replies = [body for (body,) in transaction.run(_DROP_RECEIPTS, row=fingerprint)]
            transaction.run(DROP_CLAIM, row=fingerprint)
        failures = []
        for seq, failed, ref in transaction.run(_EARLIER, row=fingerprint, name=record.ref):
            if ref == record.ref or not failed:  # it is stored already, by an earlier try or another process
                write_off_unused(transaction, self._team, replies, ())
                return record_of(transaction.connection.execute(RECORDS.where(decisions.c.seq == seq)).one())
            failures.append(seq)

        count, ledger = 2 if record.feedback else 1, reputation.ledger
        [(head,)] = transaction.run(_ADVANCE, ledger=ledger, count=count)
        record = replace(record, at=time.time(), ledger=ledger, position=head - count + 1)
        record = replace(record, reputations=reputation.learn(transaction, record, head))
        skeleton, words = encode_decision(record)
        cells = encode_cells(place.cells, record.round) if place else None
        seq = _append(transaction, ledger, record.position, "decision", None, skeleton, words, cells)
        for failure in failures:
            transaction.run(_SUPERSEDE, failure=failure, by=seq)
        row = place_columns(place) | {"fingerprint": fingerprint} if place else {}
        failed = bool(place and place.is_asked and record.round.nobody_replied)
        transaction.run(_INDEX, seq=seq, team=self._team, failed=failed, **index_columns(record), **row)
        self._database.search_index.add(transaction, seq, words_in(record))
        bill_record(transaction, self._team, record)
        write_off_unused(transaction, self._team, replies, record.usage.values())
        if record.feedback:
            _add_feedback(transaction, record, record.feedback, head)
        return record

    def add_aside(self, transaction: Transaction, reputation: Reputation, record: Record) -> None:
        """Learn and append, but only the skeleton: there is then no text that forgetting could miss."""
        ledger = reputation.ledger
        position, (skeleton, _) = _next_position(transaction, ledger), encode_decision(record)
        reputation.learn(transaction, decode_decision(skeleton, None, position=position), position)
        _append(transaction, ledger, position, "aside", None, skeleton)
        bill_record(transaction, self._team, record)

    def add_feedback(
        self,
        transaction: Transaction,
        record: Record,
        feedback: Feedback | None,
        *,
        if_unchanged: bool = False,
    ) -> bool:
        """It replaces any earlier feedback on that decision. None only takes that back.

        With `if_unchanged`, it is refused if other feedback has come since the record was read.
        """
        if if_unchanged:
            transaction.run(_ADVANCE, ledger=record.ledger, count=0)  # a lock, against other processes
        [(forgotten, skeleton, truth)] = transaction.run(_STANDING, name=record.ref)
        if feedback:
            replace(record, forgotten=bool(forgotten)).require_text()
        # Saying it again would only make every process learn it again.
        if encode_feedback(feedback, record.round) == (standing := (skeleton or "null", truth)):
            return True
        if if_unchanged and encode_feedback(record.feedback, record.round) != standing:
            return False
        _add_feedback(transaction, record, feedback, _next_position(transaction, record.ledger))
        return True

    def add_explanation(
        self, transaction: Transaction, record: Record, explanation: Mapping[str, Any], fingerprint: str
    ) -> None:
        """It takes the place of the receipts kept under `fingerprint`."""
        transaction.run(_DROP_RECEIPTS, row=fingerprint)
        if transaction.run(_STANDING, name=record.ref)[0][0]:
            return
        annotate(transaction, record.ledger, "explanation", record.position, "{}", to_json(explanation))

    def rename(self, transaction: Transaction, old: str, new: str) -> None:
        """Give all that `old` has done so far to `new`, under every method."""
        connection = transaction.connection
        used = select(ledgers.c.id).where(ledgers.c.team == self._team, ledgers.c.head > 0)
        for ledger in connection.scalars(used).all():
            annotate(transaction, ledger, "rename", 0, to_json([old, new]))
        seated = roster.c.team == self._team
        if connection.scalar(select(roster.c.agent).where(seated, roster.c.agent == new)) is None:
            connection.execute(roster.update().where(seated, roster.c.agent == old).values(agent=new))
        connection.execute(roster.delete().where(seated, roster.c.agent == old))
        connection.execute(roster.update().where(seated, roster.c.agent == new).values(previous=None))

    def seat(self, transaction: Transaction, models: Mapping[str, str]) -> dict[str, str]:
        """Note each agent's model. Returns the former model of each that has another now.

        What an agent did with one model is put aside under that model's name, until it has that model again.
        """
        connection, changed = transaction.connection, {}
        known = {
            row.agent: row.model for row in connection.execute(select(roster).filter_by(team=self._team))
        }
        for agent, model in models.items():
            if (before := known.get(agent)) == model:
                continue
            if before is not None:
                changed[agent] = before
                self.rename(transaction, agent, shelved_name(agent, before))
                self.rename(transaction, shelved_name(agent, model), agent)
                connection.execute(roster.delete().filter_by(team=self._team, agent=agent))
            connection.execute(
                roster.insert().values(team=self._team, agent=agent, model=model, previous=before)
            )
        return changed


def shelved_name(agent: str, model: str) -> str:
    return f"{agent} ({model})"


def annotate(
    transaction: Transaction, ledger: int, kind: str, subject: int, skeleton: str, words: str | None = None
) -> None:
    """Append an event about the decision at `subject`."""
    _append(transaction, ledger, _next_position(transaction, ledger), kind, subject, skeleton, words)


def _next_position(transaction: Transaction, ledger: int) -> int:
    return int(transaction.run(_ADVANCE, ledger=ledger, count=1)[0][0])


def _add_feedback(transaction: Transaction, record: Record, feedback: Feedback | None, position: int) -> None:
    skeleton, truth = encode_feedback(feedback, record.round)
    seq = _append(transaction, record.ledger, position, "feedback", record.position, skeleton, truth)
    right = was_right(replace(record, feedback=feedback))
    transaction.run(
        _REVIEW, name=record.ref, event=seq if feedback else None, right=right, waits=feedback is None
    )


def _append(
    transaction: Transaction,
    ledger: int,
    position: int,
    kind: str,
    subject: int | None,
    skeleton: str,
    words: str | None = None,
    cells: str | None = None,
) -> int:
    event = {"ledger": ledger, "position": position, "kind": kind, "subject": subject, "body": skeleton}
    [(seq,)] = transaction.run(_APPEND, at=time.time(), **event)
    if words is not None:
        transaction.run(_KEEP_TEXTS, seq=seq, cells=cells, body=words)
    return int(seq)
