"""Replies that are paid for, kept until their row is decided, so that a restart is free."""

import json
import os
import time
from collections.abc import Collection, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from weighin.core import Reply, Request, Usage
from weighin.core.chat import reply_from
from weighin.core.decision import shallow_dict
from weighin.core.record import new_ref
from weighin.providers.weights import cache_folder
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.payloads import digest, to_json
from weighin.store.reader import user_digest
from weighin.store.tables import receipts


class ReceiptBook:
    """Writes in the background, so that no call waits for the disk.

    A reply that the store cannot take goes to a file in this user's cache, until the next run or opening.
    """

    def __init__(self, commits: CommitQueue, team: str) -> None:
        self._commits = commits
        self._team = team
        self._insert = commits.database.insert_if_new(receipts)
        self._spill = cache_folder() / "unstored" / digest(commits.database.identity)

    def paid(self, connection: Connection, fingerprints: Collection[str]) -> dict[str, dict[str, str]]:
        """By fingerprint, and then by request."""
        found: dict[str, dict[str, str]] = {}
        for row in connection.execute(select(receipts).where(receipts.c.fingerprint.in_(fingerprints))):
            found.setdefault(row.fingerprint, {})[row.request] = row.body
        return found

    def paid_under(self, fingerprint: str) -> dict[str, str]:
        self.recover()
        with self._commits.database.read() as connection:
            return self.paid(connection, [fingerprint]).get(fingerprint, {})

    def open(
        self, fingerprint: str, paid: Mapping[str, str], about: str, user: str | None, at: float | None = None
    ) -> "RowReceipts":
        labels = {
            "team": self._team,
            "about": about,
            "user_digest": user_digest(user),
            "at": at or time.time(),
        }
        return RowReceipts(self, {"fingerprint": fingerprint, **labels}, dict(paid))

    def add(self, row: Mapping[str, Any]) -> None:
        written = self._commits.submit(lambda transaction: transaction.run(self._insert, **row))
        written.add_done_callback(partial(self._spill_if_failed, row))

    def recover(self) -> None:
        """Move into the store what an earlier run could not."""
        files = list(self._spill.glob("*.json"))

        def write(transaction: Transaction) -> None:
            for file in files:
                with suppress(OSError, ValueError):  # another process took it, or a kill cut it short
                    transaction.run(self._insert, **json.loads(file.read_bytes()))

        if files:
            self._commits.submit(write).result()
            for file in files:
                file.unlink(missing_ok=True)

    def _spill_if_failed(self, row: Mapping[str, Any], written: Future[Any]) -> None:
        if written.exception() and not self._commits.database.in_memory:
            with suppress(OSError):
                self._spill.mkdir(0o700, parents=True, exist_ok=True)
                Path(self._spill, f"{os.getpid()}-{digest(row)}.json").write_text(to_json(row))


@dataclass
class RowReceipts:
    book: ReceiptBook
    labels: Mapping[str, Any]
    paid: dict[str, str] = field(default_factory=dict)

    @property
    def agents(self) -> set[str]:
        return {agent for agent, purpose, _ in map(json.loads, self.paid) if purpose == "answer"}

    def find(self, agent: str, request: Request) -> Reply | None:
        body = self.paid.pop(_identify(agent, request), None) if self.paid else None
        if body is None:
            return None
        return reply_from(json.loads(body))

    def keep(self, agent: str, request: Request, reply: Reply) -> None:
        body = to_json(shallow_dict(reply) | {"usage": shallow_dict(reply.usage)})
        self.book.add({**self.labels, "request": _identify(agent, request), "body": body})

    def keep_failure(self, agent: str, usage: Usage) -> None:
        """No request finds it. It only says what the row has cost."""
        request, body = to_json([agent, "failure", new_ref()]), to_json({"usage": shallow_dict(usage)})
        self.book.add({**self.labels, "request": request, "body": body})


def _identify(agent: str, request: Request) -> str:
    return to_json([agent, request.purpose, digest(request.messages, request.settings)])
