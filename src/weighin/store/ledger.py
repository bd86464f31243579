"""Reputation as a fold over a ledger's decisions, each with the latest feedback on it.

Feedback rewinds to its decision and learns forward again, so for any rule the result is as if the truth had
come with the decision, and feedback that was replaced or taken back leaves no trace.
"""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TypeAlias

from sqlalchemy import Connection, bindparam, null, select

from weighin.core import State
from weighin.core.record import Record
from weighin.engine.downturns import Watch, watched
from weighin.engine.memory import Activity, Memory, count_activity, learn
from weighin.methods import Method
from weighin.store.payloads import decode_decision, decode_feedback
from weighin.store.renames import Rename, renamed, renames_in
from weighin.store.snapshots import AMENDMENTS, Snapshots, is_built_in
from weighin.store.tables import events, ledgers, texts

Connect: TypeAlias = Callable[[], AbstractContextManager[Connection]]

_PAGE = 200
_CHECKPOINT_EVERY, _CHECKPOINTS = 10, 30

_ours = events.c.ledger == bindparam("ledger")
_between = (events.c.position > bindparam("after")) & (events.c.position <= bindparam("until"))
HEAD = select(ledgers.c.head).where(ledgers.c.id == bindparam("ledger"))
_AMENDED = select(events.c.subject, events.c.kind).where(
    _ours, _between, events.c.subject + 0 <= bindparam("learned")
)
_SKELETONS = (
    select(events.c.position, events.c.body, null())
    .where(_ours, _between, (events.c.kind == "decision") | (events.c.kind == "aside"))
    .order_by(events.c.position)
    .limit(_PAGE)
)
_WHOLE = _SKELETONS.with_only_columns(events.c.position, events.c.body, texts.c.body).outerjoin(
    texts, texts.c.seq == events.c.seq
)
_AMENDMENTS = select(events.c.position, events.c.subject, events.c.kind, events.c.body).where(
    _ours,
    events.c.subject.between(bindparam("first"), bindparam("last")),
    events.c.position + 0 <= bindparam("until"),
    events.c.kind.in_(AMENDMENTS),
)


class Ledger:
    """What one rule has learned from one ledger, up to the event at `position`. Not thread-safe."""

    def __init__(
        self, method: Method, snapshots: Snapshots | None, id: int, told: Mapping[int, str] = {}
    ) -> None:
        """`told` is feedback to learn beside what the log holds, by its decision's position."""
        self.id = id
        self.position = 0
        self.state: State = {}
        self.behind = 0  # how many events back lies the oldest decision whose feedback it has passed over
        self._method = method
        self._told = told
        self._snapshots = snapshots
        self._activity: dict[str, Activity] = {}
        self._watch: Watch = {}
        self._counted = 0  # feedback does not change activity, so that is not rewound
        self._renames: list[Rename] | None = None
        self._checkpoints: list[tuple[int, State, Watch]] = []
        self._lessons = self._unsaved = 0
        self._unsaved_seconds = 0.0

    @property
    def memory(self) -> Memory:
        return Memory(self.state, self._activity, self.position, self._watch)

    def catch_up(
        self,
        connect: Connect,
        head: int | None = None,
        *,
        horizon: int | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """Take in the events up to `head`. Feedback from beyond `horizon` leaves it `behind`."""
        with connect() as connection:
            head = int(connection.scalar(HEAD, {"ledger": self.id})) if head is None else head
            if self._renames is None:
                self._start(connection, head, horizon)
            elif head <= self.position:
                return
            else:
                self._rewind(connection, self.position, head, horizon)
        for record, is_withdrawn in self._decisions(connect, head):
            self.learn(record, is_withdrawn=is_withdrawn)
            if stop and stop.is_set():
                self._save(head)
                return
            # A long replay leaves snapshots on its way, so that the next need not start from nothing.
            if self._unsaved >= (head - self.position) // 8:
                self.save_if_due(head)
        self.position = self._counted = max(self.position, head)
        self.save_if_due(head)

    def learn(self, record: Record, *, is_withdrawn: bool = False) -> None:
        """Take in the next decision. Of one that is withdrawn, only the calls count."""
        started = time.thread_time()
        if not is_withdrawn:
            self.state = learn(self._method, self.state, record)
            self._watch = watched(self._watch, record)
        self.position = record.position
        self._unsaved_seconds += time.thread_time() - started
        if self.position > self._counted:
            count_activity(self._activity, record)
            self._counted = self.position
        self._lessons += 1
        self._unsaved += 1
        if self._lessons % _CHECKPOINT_EVERY == 0:
            self._checkpoints = [*self._checkpoints[-_CHECKPOINTS:], (self.position, self.state, self._watch)]

    def save_if_due(self, known: int) -> None:
        if self._snapshots and self._snapshots.are_due(self._unsaved, self._unsaved_seconds):
            self._save(known)

    def approach(self, connect: Connect, position: int, within: int) -> None:
        """Go to the last snapshot by `position`, whatever feedback it knew, and on from it if it is near."""
        with connect() as connection:
            self._renames = renames_in(connection, self.id)
            self._restore(connection, position + 1, None)
        if position - self.position <= within:
            for record, is_withdrawn in self._decisions(connect, position):
                self.learn(record, is_withdrawn=is_withdrawn)

    def _save(self, known: int) -> None:
        if self._snapshots and not self.behind and self.position >= self._counted:
            self._unsaved, self._unsaved_seconds = 0, 0.0
            self._snapshots.save(self.memory, known, self._renames or ())

    def _start(self, connection: Connection, head: int, horizon: int | None) -> None:
        self._renames = renames_in(connection, self.id)
        if horizon is None:
            self._restore(connection, head + 1, head)
        else:
            known = self._restore(connection, head + 1, None)
            self._rewind(connection, known, head, horizon)

    def _rewind(self, connection: Connection, known: int, head: int, horizon: int | None) -> None:
        """Go back to before the first decision that events since `known` say something new about."""
        since = {"ledger": self.id, "after": known, "until": head, "learned": self.position}
        kinds = (*AMENDMENTS, "rename", *(() if is_built_in(self._method) else ["erasure"]))
        amended = connection.execute(_AMENDED, since).all() if self.position else ()
        subjects = [subject for subject, kind in amended if kind in kinds]
        near = [each for each in subjects if horizon is None or head - each <= horizon]
        self.behind = max(self.behind, head - min(subjects)) if len(near) < len(subjects) else self.behind
        if 0 in near or not self.position:  # a rename changes every decision before it
            self.behind = 0
            self._start(connection, head, None)
            return
        if not near:
            return
        first = min(near)
        self._checkpoints = [each for each in self._checkpoints if each[0] < first]
        if self._checkpoints:
            self.position, self.state, self._watch = self._checkpoints[-1]
        else:
            self._restore(connection, first, None if self.behind else head)

    def _restore(self, connection: Connection, before: int, known: int | None) -> int:
        """Start from a snapshot, or from nothing. Returns how far that knows the feedback."""
        found = self._snapshots and self._snapshots.load(connection, self._renames or (), before, known)
        memory, known = found or (Memory(), 0)
        self.state, self._activity, self._watch = memory.state, dict(memory.activity), memory.watch
        self.position = self._counted = memory.position
        self._checkpoints = [(self.position, self.state, self._watch)]
        return known

    def _decisions(self, connect: Connect, head: int) -> Iterator[tuple[Record, bool]]:
        """Each with its latest feedback, and whether it is withdrawn."""
        # Our rules need no text. A plug-in may, and gets it for as long as it is kept.
        query = _SKELETONS if is_built_in(self._method) else _WHOLE
        after, ours = self.position, {"ledger": self.id, "until": head}
        while after < head:
            with connect() as connection:
                if not (page := connection.execute(query, ours | {"after": after}).all()):
                    return
                span = {"first": page[0][0], "last": page[-1][0]}
                given = sorted(map(tuple, connection.execute(_AMENDMENTS, ours | span)))
            latest = {subject: body for _, subject, kind, body in given if kind == "feedback"} | dict(
                self._told
            )
            withdrawn = {subject for _, subject, kind, _ in given if kind == "withdrawal"}
            for position, skeleton, words in page:
                record = decode_decision(skeleton, words, position=position)
                if position in latest:
                    record = replace(record, feedback=decode_feedback(latest[position], None, record.round))
                yield renamed(record, self._renames or ()), position in withdrawn
            after = page[-1][0] if len(page) == _PAGE else head
