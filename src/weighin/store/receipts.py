"""Replies that a batch has paid for, kept until their row is decided, so that a restart is free."""

import json
from collections import deque
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import select

from weighin.core import Reply, Request, Usage
from weighin.store.database import Database
from weighin.store.record import digest, to_json
from weighin.store.tables import receipts


class ReceiptBook:
    """Writes in the background, many replies to a transaction, so that no call waits for the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._insert = database.insert_if_new(receipts)
        self._unwritten: deque[dict[str, str]] = deque()

    def open(self, fingerprints: Sequence[str]) -> dict[str, "RowReceipts"]:
        opened = {fingerprint: RowReceipts(self, fingerprint, {}) for fingerprint in fingerprints}
        with self._database.read() as connection:
            for row in connection.execute(select(receipts).where(receipts.c.fingerprint.in_(fingerprints))):
                opened[row.fingerprint].paid[row.request] = row.body
        return opened

    def add(self, fingerprint: str, request: str, body: str) -> None:
        self._unwritten.append({"fingerprint": fingerprint, "request": request, "body": body})
        self._database.threads.submit(self._write)

    def _write(self) -> None:
        rows = []
        try:
            while True:
                rows.append(self._unwritten.popleft())
        except IndexError:
            pass
        if rows:
            # A failure here goes unreported: the row's own write is next, and meets the same one.
            with self._database.write() as connection:
                connection.execute(self._insert, rows)


@dataclass
class RowReceipts:
    book: ReceiptBook
    fingerprint: str
    paid: dict[str, str]

    @property
    def agents(self) -> set[str]:
        return {agent for agent, purpose, _ in map(json.loads, self.paid) if purpose == "answer"}

    def find(self, agent: str, request: Request) -> Reply | None:
        body = self.paid.pop(_identify(agent, request), None) if self.paid else None
        if body is None:
            return None
        data = json.loads(body)
        return Reply(**data | {"usage": Usage(**data["usage"]), "tool_calls": tuple(data["tool_calls"])})

    def keep(self, agent: str, request: Request, reply: Reply) -> None:
        self.book.add(self.fingerprint, _identify(agent, request), to_json(asdict(reply)))


def _identify(agent: str, request: Request) -> str:
    return to_json([agent, request.purpose, digest(request.messages, request.settings)])
