"""What one team has learned by one method: a view of the log, kept up to date by reading it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from sqlalchemy import Connection, bindparam, select

from weighin.core import Decision, Round, State, Truth
from weighin.store.activity import Activity, count_activity
from weighin.store.learning import Learn, Learning
from weighin.store.record import decode_decision, decode_feedback, decode_round, to_json
from weighin.store.tables import log, snapshots

_PAGE = 200
_END = 2**62

_mine = log.c.ledger == bindparam("ledger")
_EVENTS = (
    select(log.c.position, log.c.kind, log.c.subject, log.c.body)
    .where(_mine, log.c.position > bindparam("after"), log.c.position <= bindparam("until"))
    .order_by(log.c.position)
    .limit(_PAGE)
)
_BODIES = select(log.c.position, log.c.body).where(_mine, log.c.position.in_(bindparam("positions")))


class Ledger:
    """The state and the agents' totals after the event at `position`. Not thread-safe."""

    def __init__(self, id: int, learn: Learn) -> None:
        self.id = id
        self.position = 0
        self.snapshot_position = 0
        self.activity: dict[str, Activity] = {}
        self.learning = Learning(learn)
        self._learn = learn

    def state(self, connection: Connection) -> State:
        return self.learning.state(partial(self._rounds, connection))

    def catch_up(self, connection: Connection, until: int = _END) -> None:
        """Take in the events that other processes, or earlier runs, appended."""
        for event in self._events(connection, self.position, until):
            if event.kind == "decision":
                decision, round = decode_decision(event.body)
                self.learning.add(event.position, round)
                self.count(decision, round)
            elif event.kind == "feedback":
                self.learning.amend(event.subject, decode_feedback(event.body).as_truth())
            elif event.kind == "relearn":
                self._relearn(connection, event.position)
            self.advance(connection)

    def count(self, decision: Decision, round: Round) -> None:
        count_activity(self.activity, decision, round)

    def advance(self, connection: Connection) -> None:
        """Close the next event."""
        self.position += 1
        self.learning.settle(partial(self._rounds, connection))

    def snapshot(self, connection: Connection) -> str:
        activity = {agent: asdict(totals) for agent, totals in self.activity.items()}
        return to_json({"activity": activity, **self.learning.dump(partial(self._rounds, connection))})

    def restore(self, connection: Connection, rule: str, until: int = _END) -> None:
        """Start from the latest snapshot that `rule` made, if there is one."""
        found = connection.execute(
            select(snapshots.c.position, snapshots.c.body)
            .where(snapshots.c.ledger == self.id, snapshots.c.rule == rule, snapshots.c.position <= until)
            .order_by(snapshots.c.position.desc())
            .limit(1)
        ).first()
        if found:
            data = json.loads(found.body)
            self.position = self.snapshot_position = found.position
            self.activity = {agent: Activity(**totals) for agent, totals in data["activity"].items()}
            self.learning.load(data)

    def _relearn(self, connection: Connection, until: int) -> None:
        """Learn every round again from the start, each with the latest feedback on it."""
        feedback = select(log.c.subject, log.c.body).where(
            log.c.ledger == self.id, log.c.kind == "feedback", log.c.position < until
        )
        truths: dict[int, Truth] = {
            event.subject: decode_feedback(event.body).as_truth()
            for event in connection.execute(feedback.order_by(log.c.position))
        }
        self.learning = Learning(self._learn)
        for event in self._events(connection, 0, until):
            if event.kind == "decision":
                self.learning.add(event.position, decode_round(event.body), truths.get(event.position))
                self.learning.settle(partial(self._rounds, connection))
        self.snapshot_position = -_END  # far too costly to repeat, so a snapshot is due at once

    def _events(self, connection: Connection, after: int, until: int) -> Iterator[Any]:
        while after < until:
            page = connection.execute(_EVENTS, {"ledger": self.id, "after": after, "until": until}).all()
            yield from page
            if len(page) < _PAGE:
                return
            after = page[-1].position

    def _rounds(self, connection: Connection, positions: Sequence[int]) -> dict[int, Round]:
        rows = connection.execute(_BODIES, {"ledger": self.id, "positions": positions})
        return {row.position: decode_round(row.body) for row in rows}
