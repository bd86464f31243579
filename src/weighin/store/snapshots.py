"""Saved points in the learning of a ledger: few, dense near its end, and of bounded size in all."""

import inspect
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, exists, select

from weighin.core import State
from weighin.engine.downturns import watch_from
from weighin.engine.memory import Activity, Memory
from weighin.methods import Method
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.payloads import digest, to_json
from weighin.store.renames import Rename
from weighin.store.tables import events, snapshots

AMENDMENTS = ("feedback", "withdrawal")
"""The kinds of event that change what a decision teaches."""

PLUG_IN = "plug-in:"
"""Starts the digest of a rule that is not ours, whose state may hold text."""

MOST, MOST_BYTES = 32, 2 * 2**20  # for one ledger; the latest two stay whatever their size
_END = 2**62
_SPACING, _SECONDS = 100, 0.5  # of learning between snapshots; a very large team takes seconds first
_BYTES_A_DECISION, _BYTES_A_SECOND = 2000, 2_000_000


def is_built_in(method: Method) -> bool:
    return type(method.trust).__module__.startswith("weighin.methods.")


def rule_digest(method: Method) -> str:
    """Changes with the rule's parameters or code, so that a snapshot never outlives what made it."""
    rule: type = type(method.trust)
    made_by = digest(repr(method.trust), method.spans_domains, _source_digest(rule))
    return made_by if is_built_in(method) else PLUG_IN + made_by


@dataclass
class Snapshots:
    """Those of one ledger and rule."""

    commits: CommitQueue
    ledger: int
    rule: str
    _size: int = 0  # of the latest, in bytes

    def are_due(self, decisions: int, seconds: float) -> bool:
        """After learning this much. A large state is saved less often, so that saving stays linear."""
        many = decisions >= max(_SPACING, self._size // _BYTES_A_DECISION)
        return many or seconds >= max(_SECONDS, self._size / _BYTES_A_SECOND)

    def load(
        self, connection: Connection, renames: Sequence[Rename], before: int, known: int | None
    ) -> tuple[Memory, int] | None:
        """The last one before a position that is right for the feedback `known`, and what it knew itself."""
        ours = (snapshots.c.ledger == self.ledger, snapshots.c.rule == self._name(renames))
        query = select(snapshots.c.position, snapshots.c.known).where(*ours, snapshots.c.position < before)
        for position, its in sorted(map(tuple, connection.execute(query)), reverse=True):
            if known is None or not self._amended(connection, position, AMENDMENTS, *sorted((its, known))):
                found = select(snapshots.c.body).where(*ours).filter_by(position=position, known=its)
                if body := connection.scalar(found):
                    return self._decoded(body, position), its
        return None

    def save(self, memory: Memory, known: int, renames: Sequence[Rename]) -> None:
        """In the background. It is only a cache, so a failure goes unreported."""
        position = memory.position
        activity = {agent: asdict(totals) for agent, totals in memory.activity.items()}
        body = to_json({"state": memory.state, "activity": activity, "watch": memory.watch})
        self._size = len(body)
        key = {
            "ledger": self.ledger,
            "rule": self._name(renames),
            "position": position,
            "known": known,
        }

        def write(transaction: Transaction) -> None:
            may_hold_text = self.rule.startswith(PLUG_IN)
            if may_hold_text and self._amended(transaction.connection, position, ["erasure"], known, _END):
                return
            transaction.run(self.commits.database.insert_if_new(snapshots), **key, size=len(body), body=body)
            _prune(transaction.connection, key)

        self.commits.submit(write)

    def _name(self, renames: Sequence[Rename]) -> str:
        return f"{self.rule}/{len(renames)}"

    def _amended(
        self, connection: Connection, position: int, kinds: Sequence[str], after: int, until: int
    ) -> bool:
        since = (events.c.ledger == self.ledger, events.c.position > after, events.c.position <= until)
        # `+ 0` keeps planners on the index by position.
        about = (events.c.subject + 0).between(1, position), events.c.kind.in_(kinds)
        return after < until and bool(connection.scalar(select(exists().where(*since, *about))))

    def _decoded(self, body: str, position: int) -> Memory:
        self._size = len(body)
        data = json.loads(body)
        state: State = data["state"]
        activity = {agent: Activity.from_json(totals) for agent, totals in data["activity"].items()}
        return Memory(state, activity, position, watch_from(data["watch"]))


def _prune(connection: Connection, latest: dict[str, Any]) -> None:
    """Drop the snapshot that leaves the smallest gap for its age, and those of other rules first."""
    columns = snapshots.c.position, snapshots.c.known, snapshots.c.rule, snapshots.c.size
    rows = sorted(map(tuple, connection.execute(select(*columns).filter_by(ledger=latest["ledger"]))))
    kept = latest["position"], latest["known"], latest["rule"]
    newest = {rule: position for position, _, rule, _ in rows}

    def worth(place: int) -> tuple[bool, float]:
        position, _, rule, _ = rows[place]
        gap = (rows[place + 1][0] if place + 1 < len(rows) else position) - (
            rows[place - 1][0] if place else 0
        )
        return rule == latest["rule"] or position == newest[rule], gap / (rows[-1][0] - position + _SPACING)

    while len(rows) > MOST or (len(rows) > 2 and sum(row[3] for row in rows) > MOST_BYTES):
        position, known, rule, _ = rows.pop(
            min((n for n, row in enumerate(rows) if row[:3] != kept), key=worth)
        )
        connection.execute(
            snapshots.delete().filter_by(ledger=latest["ledger"], rule=rule, position=position, known=known)
        )


@cache
def _source_digest(rule: type) -> str:
    package = Path(__file__).parents[1]
    folders = ("core", "methods/trust", "store")
    kinds = ("*.py", "*.npz")  # code, and fitted weights
    files = sorted(file for folder in folders for kind in kinds for file in (package / folder).rglob(kind))
    files += [package / "methods/presets.py", package / "engine/memory.py", package / "engine/downturns.py"]
    with suppress(TypeError, OSError):  # a rule typed into a notebook has no file
        files.append(Path(inspect.getfile(rule)))
    return digest([file.read_bytes() for file in files if file.is_file()])
