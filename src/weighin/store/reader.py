"""Reading a team's past decisions. Each read has a connection of its own, and holds up no writer."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, and_, func, select

from weighin.core import InputError
from weighin.core.record import Feedback, Record, is_ref
from weighin.store.database import Database
from weighin.store.payloads import decode_cells, decode_decision, decode_feedback, digest, input_id
from weighin.store.renames import Rename, renames_in
from weighin.store.tables import decisions, events, ledgers, roster, texts
from weighin.store.words import phrases_of, terms_of

_SEARCHED_CHARACTERS = 500
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_CHUNK = 200
_FIRST_LINES = 200  # of a file, among which its first good row is looked for

_given, _truths = events.alias("given"), texts.alias("truths")
RECORDS = (
    select(
        *(column for column in decisions.c if column.name != "search"),
        events.c.body.label("skeleton"),
        texts.c.body.label("words"),
        texts.c.cells,
        _given.c.body.label("grades"),
        _truths.c.body.label("truth"),
    )
    .join_from(decisions, events, events.c.seq == decisions.c.seq)
    .outerjoin(texts, texts.c.seq == decisions.c.seq)
    .outerjoin(_given, _given.c.seq == decisions.c.feedback)
    .outerjoin(_truths, _truths.c.seq == decisions.c.feedback)
)
# What says which of a row's decisions stands for it.
STANDINGS = (
    select(
        *decisions.c["seq", "failed", "set_aside", "batch", "content", "input", "line"],
        _given.c.body.label("feedback"),
    )
    .outerjoin_from(decisions, _given, _given.c.seq == decisions.c.feedback)
    .where(decisions.c.listed == True)  # noqa: E712
)

Status = Literal["ok", "degraded", "held_back", "failed", "no_answer", "right", "wrong", "unreviewed"]
_answered = decisions.c.outcome.in_(["ok", "degraded"])
_HAS_STATUS: dict[Status, ColumnElement[bool]] = {
    "ok": decisions.c.outcome == "ok",
    "degraded": decisions.c.outcome == "degraded",
    "held_back": decisions.c.outcome == "held_back",
    "failed": decisions.c.outcome == "failed",
    "no_answer": ~_answered,
    "right": _answered & decisions.c.correct,
    "wrong": _answered & ~decisions.c.correct,
    "unreviewed": decisions.c.feedback.is_(None),
}


class UnknownDecision(InputError):
    """No stored decision has that id."""


@dataclass(frozen=True, slots=True)
class Filter:
    search: str = ""  # a ref, or words and "phrases" in the id, the domain, the question and the answer
    method: str | None = None
    domain: str | None = None
    reviewed: bool = False  # only those with feedback
    unreviewed: bool = False  # only those with none, the least certain first
    status: Status | None = None
    user: str | None = None
    batch: str | None = None
    since: float | None = None  # Unix time
    before: float | None = None


class StoredRow(NamedTuple):
    seq: int
    record: Record
    cells: Mapping[str, Any] | None  # the user's columns, if it came with any


def searchable(*parts: str) -> str:
    return storable("\n".join(part[:_SEARCHED_CHARACTERS] for part in parts)).casefold()


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def user_digest(user: str | None) -> str | None:
    return None if user is None else digest(user.strip())


def record_of(row: Any) -> Record:
    """From a row of `RECORDS`, with its answer accepted or held back by the latest run's threshold."""
    record = as_decided(row)
    return (
        record if row.threshold is None else replace(record, answer=record.answer.at_threshold(row.threshold))
    )


def as_decided(row: Any) -> Record:
    record = decode_decision(row.skeleton, row.words, at=row.at, ledger=row.ledger, position=row.position)
    return (
        replace(record, feedback=decode_feedback(row.grades, row.truth, record.round))
        if row.grades
        else record
    )


def events_about(connection: Connection, record: Record, kind: str) -> list[tuple[str, str | None]]:
    """The skeleton and the texts of each, oldest first."""
    query = (
        select(events.c.position, events.c.body, texts.c.body)
        .outerjoin(texts, texts.c.seq == events.c.seq)
        .where(events.c.ledger == record.ledger, events.c.subject == record.position, events.c.kind == kind)
    )
    return [(skeleton, words) for _, skeleton, words in sorted(map(tuple, connection.execute(query)))]


class LogReader:
    def __init__(self, database: Database, team: str) -> None:
        self._database = database
        self._team = team

    def find(self, name: str) -> Record:
        """The decision with this ref, or else the latest with this id. A failed try gives its rerun."""
        columns = select(decisions.c.seq, decisions.c.successor, decisions.c.team)
        with self._database.read() as connection:
            for column in (decisions.c.ref, decisions.c.id):
                # Sorted here: asked for a team's latest, a planner may walk all of its decisions.
                rows = connection.execute(columns.where(column == storable(name)))
                if found := max((row for row in rows if row.team == self._team), key=tuple, default=None):
                    while found.successor:
                        found = connection.execute(columns.where(decisions.c.seq == found.successor)).one()
                    return record_of(connection.execute(RECORDS.where(decisions.c.seq == found.seq)).one())
        raise UnknownDecision(
            f"no decision with id {name!r} for team {self._team!r} in store {self._database.label};"
            " check the id, and name the store that the question was asked with"
        )

    def seq_of(self, ref: str) -> int:
        with self._database.read() as connection:
            return int(connection.execute(select(decisions.c.seq).filter_by(ref=ref)).scalar_one())

    def namesakes(self, id: str) -> int:
        """How many different rows have this id."""
        query = select(decisions.c.team, decisions.c.listed, decisions.c.content, decisions.c.seq)
        with self._database.read() as connection:
            rows = connection.execute(query.filter_by(id=storable(id))).all()
        return len({row.content or row.seq for row in rows if row.listed and row.team == self._team})

    def page(self, filter: Filter, limit: int, offset: int = 0) -> list[Record]:
        """Decisions that pass `filter`, the newest first."""
        order = (decisions.c.doubt, decisions.c.seq) if filter.unreviewed else (decisions.c.seq.desc(),)
        with self._database.read() as connection:
            query = self._passing(connection, filter).order_by(*order).limit(limit).offset(offset)
            chosen = connection.scalars(query).all()
        return [record_of(row) for row in self._rows(chosen)]

    def count(self, filter: Filter) -> int:
        with self._database.read() as connection:
            query = self._passing(connection, filter).with_only_columns(func.count()).select_from(decisions)
            return int(connection.execute(query).scalar_one())

    def listing(self, batch: str | None, preferred: Collection[int] = ()) -> list[int]:
        """Each stored row's decision, in input order. Of several, a `preferred` one or the latest run's."""
        query = STANDINGS.where(decisions.c.team == self._team)
        query = query if batch is None else query.where(decisions.c.batch == storable(batch))
        with self._database.read() as connection:
            found = connection.execute(query).all()
        return _in_input_order(_one_for_each_row(found, preferred))

    def rows(self, listing: Sequence[int]) -> Iterator[StoredRow]:
        """Those decisions, but for any that were erased."""
        for row in self._rows(listing):
            if not (record := record_of(row)).forgotten:
                yield StoredRow(row.seq, record, decode_cells(row.cells, record.round) if row.cells else None)

    def unlabelled(self) -> dict[str, int]:
        """The seq of each decision without feedback, by its ref."""
        query = select(decisions.c.ref, decisions.c.seq).filter_by(team=self._team, feedback=None)
        with self._database.read() as connection:
            return {row.ref: row.seq for row in connection.execute(query)}

    def is_input(self, file: str) -> bool:
        """Whether stored rows were read from that file."""
        query = select(decisions.c.input, decisions.c.content).filter_by(team=self._team)
        with self._database.read() as connection:
            firsts = connection.execute(query.where(decisions.c.line < _FIRST_LINES)).all()
        return any(input == input_id(file, content) for input, content in firsts if content)

    def finished(self, fingerprints: Collection[str]) -> set[str]:
        query = select(decisions.c.fingerprint).filter_by(failed=False)
        with self._database.read() as connection:
            return set(connection.scalars(query.where(decisions.c.fingerprint.in_(list(fingerprints)))))

    def batches(self) -> set[str | None]:
        """None stands for questions that came alone."""
        query = select(decisions.c.batch).filter_by(team=self._team, listed=True).distinct()
        with self._database.read() as connection:
            return set(connection.scalars(query))

    def methods(self) -> list[str]:
        """The methods that have decided something, the most recently used first."""
        latest = (events.c.ledger == ledgers.c.id) & (events.c.position == ledgers.c.head)
        query = select(ledgers.c.method).join(events, latest).where(ledgers.c.team == self._team)
        with self._database.read() as connection:
            return list(connection.scalars(query.order_by(events.c.seq.desc())))

    def feedback(self, record: Record) -> list[Feedback | None]:
        """All feedback on a decision, oldest first. None took the one before it back."""
        with self._database.read() as connection:
            found = events_about(connection, record, "feedback")
        return [decode_feedback(skeleton, truth, record.round) for skeleton, truth in found]

    def explanations(self, record: Record) -> list[dict[str, Any]]:
        with self._database.read() as connection:
            return [
                json.loads(words) for _, words in events_about(connection, record, "explanation") if words
            ]

    def renames(self, ledger: int) -> list[Rename]:
        with self._database.read() as connection:
            return renames_in(connection, ledger)

    def roster(self) -> dict[str, tuple[str, str | None]]:
        """Each agent's model, and the one that it had before."""
        with self._database.read() as connection:
            rows = connection.execute(select(roster).filter_by(team=self._team))
            return {row.agent: (row.model, row.previous) for row in rows}

    def _passing(self, connection: Connection, filter: Filter) -> Select[Any]:
        conditions: list[ColumnElement[bool]] = [decisions.c.team == self._team]
        conditions.append(decisions.c.doubt >= 0 if filter.unreviewed else decisions.c.listed == True)  # noqa: E712
        if filter.method is not None:
            named = select(ledgers.c.id).filter_by(team=self._team, method=storable(filter.method))
            conditions.append(decisions.c.ledger == (connection.scalar(named) or 0))
        if filter.domain is not None:
            conditions.append(decisions.c.domain == storable(filter.domain))
        if filter.reviewed:
            conditions.append(decisions.c.feedback.is_not(None))
        if filter.status is not None:
            conditions.append(_HAS_STATUS[filter.status])
        if filter.user is not None:
            conditions.append(decisions.c.user_digest.contains(user_digest(filter.user)))
        if filter.batch is not None:
            conditions.append(decisions.c.batch == storable(filter.batch))
        if filter.since is not None:
            conditions.append(decisions.c.at >= filter.since)
        if filter.before is not None:
            conditions.append(decisions.c.at < filter.before)
        return select(decisions.c.seq).where(*conditions, *map(self._has_term, terms_of(filter.search)))

    def _has_term(self, term: str) -> ColumnElement[bool]:
        """As words anywhere, or letter for letter near the start."""
        typed = searchable(term)
        if is_ref(typed):
            return decisions.c.ref == typed
        literally = and_(*(decisions.c.search.contains(each, autoescape=True) for each in typed.split()))
        phrases = phrases_of(term)
        return and_(*map(self._database.search_index.has, phrases)) | literally if phrases else literally

    def _rows(self, chosen: Sequence[int]) -> Iterator[Any]:
        for start in range(0, len(chosen), _CHUNK):
            chunk = chosen[start : start + _CHUNK]
            with self._database.read() as connection:
                found = {
                    row.seq: row for row in connection.execute(RECORDS.where(decisions.c.seq.in_(chunk)))
                }
            yield from (found[seq] for seq in chunk)


def is_corrected(standing: Any) -> bool:
    return standing.feedback is not None and json.loads(standing.feedback)["given_by"] != "row"


def _one_for_each_row(found: Sequence[Any], preferred: Collection[int]) -> list[Any]:
    """A row that was asked again, by another method or with other dials, has several decisions."""

    def merit(each: Any) -> tuple[int, ...]:
        return is_corrected(each), not each.failed, each.seq in preferred, not each.set_aside, each.seq

    best = {(each.batch, each.content): each for each in sorted(found, key=merit) if each.content}
    return [*best.values(), *(each for each in found if not each.content)]


def _in_input_order(rows: Sequence[Any]) -> list[int]:
    """Each file stands where its first row was decided, among the questions that came alone."""
    inputs: dict[Any, list[Any]] = {}
    for row in sorted(rows, key=lambda each: (each.line or 0, each.seq)):
        inputs.setdefault((row.batch, row.input) if row.content else row.seq, []).append(row)
    return [row.seq for each in sorted(inputs.values(), key=lambda each: each[0].seq) for row in each]
