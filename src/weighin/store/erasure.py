"""Forgetting: the text goes, and the skeleton that reputation rests on stays."""

import time
from collections.abc import Collection, Sequence
from datetime import date, datetime
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, func, or_, select

from weighin.core import InputError
from weighin.store.bills import write_off_receipts
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.reader import storable, user_digest
from weighin.store.search import Entries, SearchIndex
from weighin.store.snapshots import PLUG_IN
from weighin.store.tables import audit_rows, audits, decisions, events, receipts, snapshots, texts
from weighin.store.writer import annotate

_CHUNK = 500  # decisions in a transaction, so that others get their turn
_DAY = 86_400
_ERASED_COLUMNS = (
    "doubt",
    "user_digest",
    "fingerprint",
    "content",
    "batch",
    "input",
    "line",
    "search",
    "threshold",
)


def forget(
    commits: CommitQueue,
    team: str,
    *,
    id: str | None = None,
    user: str | None = None,
    before: float | None = None,
) -> int:
    """Erase the text of the decisions that the one argument names, and return how many had any."""
    found: ColumnElement[bool]
    if id is not None:
        id = storable(id)
        found, unfinished = (decisions.c.ref == id) | (decisions.c.id == id), receipts.c.about == id
    elif user is not None:
        found, unfinished = (
            table.c.user_digest.contains(user_digest(user)) for table in (decisions, receipts)
        )
    else:
        found, unfinished = decisions.c.at < before, receipts.c.at < before
    with commits.database.read() as connection:
        ours = select(decisions.c.seq, decisions.c.listed).filter_by(team=team, forgotten=False)
        doomed = dict(connection.execute(ours.where(found)).all())
        if before is None:
            doomed |= _same_rows(connection, ours, doomed)
        index, ordered = commits.database.search_index, sorted(doomed)
        entries = index.entries(connection, ordered)
    for start in range(0, len(ordered), _CHUNK):
        commits.submit(partial(_erase, ordered[start : start + _CHUNK], index, entries)).result()
    # Schema 1 did not say whose a receipt is.
    stray = or_(receipts.c.team == team, receipts.c.team.is_(None)) & unfinished
    commits.submit(partial(write_off_receipts, which=stray)).result()
    commits.submit(index.compact).result()
    commits.database.purge()
    return sum(doomed.values())


def _same_rows(connection: Connection, ours: Select[Any, Any], chosen: Collection[int]) -> dict[int, bool]:
    """A row's failed tries and its decisions by other methods hold the same text."""
    links = ours.add_columns(decisions.c.successor, decisions.c.batch, decisions.c.content)
    rows = connection.execute(links.order_by(decisions.c.seq.desc())).all()
    names: dict[int, Any] = {}
    for row in rows:
        names[row.seq] = names.get(row.successor) or ((row.batch, row.content) if row.content else row.seq)
    wanted = {names[seq] for seq in chosen if seq in names}
    return {row.seq: row.listed for row in rows if names[row.seq] in wanted}


def expire(commits: CommitQueue, team: str, days: float) -> None:
    """Forget by age. Each time rewrites the file, so it waits until something is `grace` overdue."""
    cutoff = time.time() - days * _DAY
    oldest = select(decisions.c.at).filter_by(team=team, forgotten=False).order_by(decisions.c.seq).limit(1)
    unfinished = select(receipts.c.at).filter_by(team=team).order_by(receipts.c.at).limit(1)
    with commits.database.read() as connection:
        times = [connection.scalar(query) for query in (oldest, unfinished)]
    if any(at is not None and at < cutoff - grace(days) for at in times):
        forget(commits, team, before=cutoff)


def moment(given: object) -> float:
    """Unix time, from a date, a time or their ISO text. With no zone, it is this machine's."""
    try:
        if isinstance(given, str | date):
            return datetime.fromisoformat(str(given).strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        pass
    raise InputError(f"the date must be like 2026-01-31 or 2026-01-31T12:00Z, not {given!r:.40}")


def grace(days: float) -> float:
    """In seconds."""
    return min(1800.0, days * _DAY / 20)


def _erase(chosen: Sequence[int], index: SearchIndex, entries: Entries, transaction: Transaction) -> None:
    execute, these = transaction.connection.execute, decisions.c.seq.in_(chosen)
    # Another process may have erased some meanwhile.
    remaining = select(decisions.c.seq).filter_by(forgotten=False).where(these).order_by(decisions.c.seq)
    index.remove(transaction, execute(remaining).scalars().all(), entries)
    about_them = (events.c.ledger == decisions.c.ledger) & (events.c.subject == decisions.c.position)
    execute(
        texts.delete().where(texts.c.seq.in_(select(events.c.seq).join(decisions, about_them).where(these)))
    )
    execute(texts.delete().where(texts.c.seq.in_(chosen)))
    execute(audit_rows.delete().where(audit_rows.c.seq.in_(chosen)))
    execute(audits.delete().where(~exists().where(audit_rows.c.audit == audits.c.id)))  # it names its batch
    for label, name in (
        (receipts.c.about, decisions.c.ref),
        (receipts.c.fingerprint, decisions.c.fingerprint),
    ):
        write_off_receipts(transaction, label.in_(select(name).where(these)))
    execute(
        decisions.update().where(these).values(forgotten=True, listed=False, **dict.fromkeys(_ERASED_COLUMNS))
    )
    # A plug-in's state may hold the text, so every process must learn it again without.
    firsts = select(decisions.c.ledger, func.min(decisions.c.position)).where(these)
    for ledger, position in execute(firsts.group_by(decisions.c.ledger)).all():
        annotate(transaction, ledger, "erasure", position, "{}")
        theirs = snapshots.c.rule.startswith(PLUG_IN), snapshots.c.position >= position
        execute(snapshots.delete().where(snapshots.c.ledger == ledger, *theirs))
