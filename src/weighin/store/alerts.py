"""What a webhook has been told, and has yet to be. Processes share it, so that each alert is sent once."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from sqlalchemy import func, select

from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.leases import expiry
from weighin.store.tables import alerts

QUIET_SECONDS = 15 * 60
"""Trouble that comes back within this time of clearing is told of again only if it then lasts as long."""


@dataclass(frozen=True, slots=True)
class Alert:
    id: str  # the same in each try
    body: str
    tries: int  # before this one
    age: float  # seconds


def new_id() -> str:
    return f"msg_{secrets.token_hex(12)}"


class AlertBook:
    """One webhook's alerts. Blocks.

    A `scope` is what one look covers, such as one agent under one method. A `subject` is one trouble.
    """

    def __init__(self, commits: CommitQueue, webhook: str) -> None:
        self._commits = commits
        self._webhook = webhook
        self._ours = alerts.c.webhook == webhook

    def observe(self, scope: str, troubles: Mapping[str, str], since: float) -> None:
        """Take in all that stands in a scope, as bodies by subject, from a look that began at `since`.

        An empty body is not sent.
        """
        standing = select(alerts.c.subject).where(self._ours, alerts.c.scope == scope, alerts.c.stands)
        with self._commits.database.read() as connection:
            is_same = set(connection.scalars(standing)) == set(troubles)
        if not is_same:
            self._commits.submit(partial(self._observe, scope, troubles, since)).result()

    def next_due(self) -> float | None:
        """The Unix time at which some alert should be sent."""
        with self._commits.database.read() as connection:
            due: float | None = connection.scalar(select(func.min(alerts.c.due)).where(self._ours))
        return due

    def claim(self) -> Alert | None:
        """One that is due. It comes due again if this process dies before it says what came of it."""
        return self._commits.submit(self._claim).result()

    def settle(self, alert: Alert, retry_in: float | None = None) -> None:
        due = None if retry_in is None else time.time() + retry_in
        update = alerts.update().where(alerts.c.id == alert.id).values(due=due)
        self._commits.submit(lambda transaction: transaction.connection.execute(update).close()).result()

    def _observe(
        self, scope: str, troubles: Mapping[str, str], since: float, transaction: Transaction
    ) -> None:
        run, now = transaction.connection.execute, time.time()
        is_recent = alerts.c.changed > now - QUIET_SECONDS
        run(alerts.delete().where(self._ours, ~alerts.c.stands, ~is_recent, alerts.c.due.is_(None)))
        here = self._ours & (alerts.c.scope == scope)
        rows = {row.subject: row for row in run(select(alerts).where(here))}
        # An outage shows under every method that is in use.
        just_told = set(run(select(alerts.c.subject).where(self._ours, alerts.c.stands, is_recent)).scalars())
        for subject in dict.fromkeys([*rows, *troubles]):
            row, stands = rows.get(subject), subject in troubles
            if row and (row.stands == stands or row.changed > since):  # another process saw it later
                continue
            values: dict[str, object] = {"stands": stands, "changed": now}
            if not stands and row and row.is_held:
                values |= {"due": None, "is_held": False}
            elif stands and not (row and row.due):
                is_news = troubles[subject] and (row or subject not in just_told)
                due = now + (QUIET_SECONDS if row else 0) if is_news else None
                message = {"id": new_id(), "body": troubles[subject], "raised": now}
                values |= {**message, "due": due, "is_held": row is not None, "tries": 0}
            if row:
                run(alerts.update().where(here, alerts.c.subject == subject).values(values))
            else:
                run(alerts.insert().values(webhook=self._webhook, scope=scope, subject=subject, **values))

    def _claim(self, transaction: Transaction) -> Alert | None:
        run, now = transaction.connection.execute, time.time()
        row = run(
            select(alerts).where(self._ours, alerts.c.due <= now).order_by(alerts.c.due).limit(1)
        ).first()
        if row is None:
            return None
        run(
            alerts.update()
            .where(alerts.c.id == row.id)
            .values(due=expiry(), tries=row.tries + 1, is_held=False)
        )
        return Alert(row.id, row.body, row.tries, now - row.raised)
