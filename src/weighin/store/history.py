"""Looking back over one ledger, for reports. Records come without their texts, and under present names."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Select, func, select

from weighin.core import Usage
from weighin.core.record import Record
from weighin.store.database import Database
from weighin.store.payloads import decode_decision
from weighin.store.reader import storable
from weighin.store.renames import Rename, renamed, renames_in
from weighin.store.tables import decisions, events, ledgers, texts

_LOOKED_AT = 50  # of each other ledger's first decisions since a failure, and of its latest
_KEPT = 2000  # decoded records: enough for the saving, with its asides, and the chart


class Failure(NamedTuple):
    ref: str | None  # None for an aside, which is no decision
    message: str | None  # None once it is forgotten


class History:
    def __init__(self, database: Database, team: str, ledger: int) -> None:
        self._database = database
        self._team = team
        self._ledger = ledger

    def time_of(self, position: int) -> float:
        query = select(events.c.at).filter_by(ledger=self._ledger, position=position)
        with self._database.read() as connection:
            return float(connection.execute(query).scalar_one())

    def failure(self, position: int, agent: str) -> Failure:
        """What the agent's call failed with."""
        query = (
            select(events.c.body, texts.c.body)
            .outerjoin(texts, texts.c.seq == events.c.seq)
            .where(events.c.ledger == self._ledger, events.c.position == position)
        )
        with self._database.read() as connection:
            skeleton, words = connection.execute(query).one()
            renames = renames_in(connection, self._ledger)
        record = renamed(decode_decision(skeleton, words, position=position), renames)
        error = next((p.error for p in record.round.proposals if p.agent == agent), None)
        return Failure(None if record.is_aside else record.ref, None if record.forgotten else error)

    def has_replied_elsewhere(self, agent: str, position: int) -> bool:
        """Whether it has replied under another of the team's methods, since the event at that position."""
        others = select(ledgers.c.id).where(ledgers.c.team == self._team, ledgers.c.id != self._ledger)
        then = select(events.c.seq).filter_by(ledger=self._ledger, position=position)
        records: list[Record] = []
        with self._database.read() as connection:
            after = connection.execute(then).scalar_one()
            for other in connection.scalars(others).all():
                theirs = select(events).filter_by(ledger=other, kind="decision").limit(_LOOKED_AT)
                rows = [*connection.execute(theirs.order_by(events.c.position.desc()))]
                if len(rows) == _LOOKED_AT and rows[-1].seq > after:
                    rows += connection.execute(theirs.where(events.c.seq > after).order_by(events.c.seq))
                records += _decoded([row for row in rows if row.seq > after], renames_in(connection, other))
        return any(
            proposal.agent == agent and proposal.error is None and record.openings.get(agent, Usage()).calls
            for record in records
            for proposal in record.round.layers[0]
        )

    def latest(self, domain: str | None, count: int) -> tuple[list[Record], list[Record]]:
        """The latest decisions, oldest first; and all else that was paid for since the first of them.

        That is asides, and tries that a later decision took the place of.
        """
        standing = self._decisions(domain).where(decisions.c.successor.is_(None))
        with self._database.read() as connection:
            rows = connection.execute(standing.order_by(decisions.c.seq.desc()).limit(count)).all()
        if not rows:
            return [], []
        positions = {row.position for row in rows}
        later = events.c.position >= (min(positions) if len(rows) == count else 0)
        others = self._records(
            select(events).where(later, events.c.kind == "aside"),
            select(events)
            .join(decisions, decisions.c.seq == events.c.seq)
            .where(later, decisions.c.successor.is_not(None)),
        )
        return (
            self._records(select(events).where(events.c.position.in_(positions))),
            [record for record in others if domain in (None, record.round.task.domain)],
        )

    def spread(self, domain: str | None, count: int) -> list[Record]:
        """At most `count` decisions, evenly from the whole log and ending on the latest."""
        back = func.row_number().over(order_by=decisions.c.seq.desc()) - 1
        with self._database.read() as connection:
            total = connection.scalar(select(func.count()).select_from(self._decisions(domain).subquery()))
            ranked = self._decisions(domain).add_columns(back.label("back")).subquery()
            step = (total or 0) // count + 1
            positions = connection.scalars(select(ranked.c.position).where(ranked.c.back % step == 0)).all()
        return self._records(select(events).where(events.c.position.in_(positions)))

    def _decisions(self, domain: str | None) -> Select[Any]:
        query = select(decisions.c.position).filter_by(ledger=self._ledger)
        return query if domain is None else query.filter_by(domain=storable(domain))

    def _records(self, *queries: Select[Any]) -> list[Record]:
        ours = events.c.ledger == self._ledger
        with self._database.read() as connection:
            rows = [row for query in queries for row in connection.execute(query.where(ours))]
            renames = renames_in(connection, self._ledger)
        return _decoded(rows, renames)


def _decoded(rows: Iterable[Any], renames: Sequence[Rename]) -> list[Record]:
    return [
        renamed(_bare(row.body, row.at, row.position), renames)
        for row in sorted(rows, key=lambda row: row.position)
    ]


@lru_cache(_KEPT)
def _bare(skeleton: str, at: float, position: int) -> Record:
    """Each report reads nearly the same decisions as the last, and decoding them is most of its time."""
    return decode_decision(skeleton, None, at=at, position=position)
