"""What waits for a label, and who has it open, so that reviewers on any server get different rows."""

import time
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Select, exists, func, select

from weighin.store.audits import Audit, Audits
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.reader import storable
from weighin.store.tables import audit_rows, claims, decisions

HOLD_SECONDS = 600
_OPEN = "review "  # starts a claim's name, and its owner's


class Turn(NamedTuple):
    seq: int | None  # the reviewer's row, if any is free
    left: int  # all rows that wait, this one included
    elsewhere: int  # of those, with other reviewers
    skipped: int


class ReviewQueue:
    """The drawn rows of an audit in their order, or the other rows with the least certain first. Blocks."""

    def __init__(
        self, commits: CommitQueue, team: str, batch: str | None, audit: Audit | None, *, drawn: bool
    ) -> None:
        self._commits, self._team = commits, team
        audits = Audits(commits, team)
        ours = (audit_rows.c.seq == decisions.c.seq) & (
            audit_rows.c.audit == audits.id_of(audit.batch if audit else batch)
        )
        query: Select[Any, Any] = select(decisions.c.seq, decisions.c.ref).where(
            decisions.c.team == team, decisions.c.doubt >= 0
        )
        if drawn:
            size = audit.drawn if audit else 0
            self._query = (
                query.join(audit_rows, ours).where(audit_rows.c.lot < size).order_by(audit_rows.c.lot)
            )
            return
        query = query if batch is None else query.where(decisions.c.batch == storable(batch))
        other = decisions.alias("other")  # a row that was asked twice is reviewed once
        outdone = exists().where(
            *(other.c[name] == decisions.c[name] for name in ("content", "batch", "team")),
            other.c.listed,
            other.c.feedback.is_not(None)
            | ((other.c.seq > decisions.c.seq) & ~other.c.failed & other.c.set_aside.is_not(True)),
        )
        query, lots = query.where(~outdone, decisions.c.set_aside.is_not(True)), audit_rows.alias("lots")
        for each in audits.all().values():  # a row of any sample must be labelled blind
            sample = lots.c.audit == audits.id_of(each.batch), lots.c.lot < each.drawn
            query = query.where(~exists().where(lots.c.seq == decisions.c.seq, *sample))
        if audit is None:
            self._query = query.order_by(decisions.c.doubt, decisions.c.seq)
            return
        self._query = query.outerjoin(audit_rows, ours).order_by(
            func.coalesce(audit_rows.c.confidence, decisions.c.doubt), decisions.c.seq
        )

    def count(self, among: Collection[str] | None = None) -> int:
        query = self._query if among is None else self._query.where(decisions.c.ref.in_(among))
        with self._commits.database.read() as connection:
            return connection.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0

    def take(self, reviewer: str, skipped: Collection[str], wanted: str | None, *, take_over: bool) -> Turn:
        """Open a row for the reviewer, in place of its last: the `wanted` one, or the first that is free."""
        me, passed = f"{_OPEN}{reviewer} {self._team}", set(skipped)
        live = claims.c.owner.startswith(_OPEN), claims.c.owner != me, claims.c.expires > time.time()
        with self._commits.database.read() as connection:
            held = {
                name.removeprefix(_OPEN)
                for name in connection.scalars(select(claims.c.fingerprint).where(*live))
            }
            rows = list(connection.execute(self._query.where(decisions.c.ref == wanted))) if wanted else []
            rows += connection.execute(self._query.limit(len(passed) + len(held) + 20))
        free = [(seq, ref) for seq, ref in rows if ref == wanted or ref not in passed]
        free = free[:1] if take_over else [(seq, ref) for seq, ref in free if ref not in held]

        def write(transaction: Transaction) -> int | None:
            connection, now = transaction.connection, time.time()
            stale = (claims.c.owner == me) | (claims.c.expires <= now)
            if take_over:
                stale |= claims.c.fingerprint.in_([_OPEN + ref for _, ref in free])
            connection.execute(claims.delete().where(claims.c.owner.startswith(_OPEN), stale))
            insert = self._commits.database.insert_if_new(claims)
            for seq, ref in free:
                transaction.run(insert, fingerprint=_OPEN + ref, owner=me, expires=now + HOLD_SECONDS)
                # It may have been labelled, and let go, since it was read.
                is_mine = connection.scalar(select(claims.c.owner).filter_by(fingerprint=_OPEN + ref)) == me
                if is_mine and connection.scalar(select(decisions.c.feedback).filter_by(seq=seq)) is None:
                    return int(seq)
            return None

        seq = self._commits.submit(write).result()
        return Turn(seq, self.count(), self.count(held - passed), self.count(passed))
