"""Who is signed in to the dashboard. The store holds only digests of cookies, which let nobody in."""

import time
from functools import partial

from sqlalchemy import Table, select

from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.keys import secret_digest
from weighin.store.tables import sign_ins, sign_outs


class SignIns:
    """A stored key's cookie is kept from its start, and the owner's, which proves itself, from its end."""

    def __init__(self, commits: CommitQueue) -> None:
        self._commits = commits

    async def add(self, cookie: str, api_key: str, expires: float) -> None:
        await self._commits.write(partial(self._keep, sign_ins, cookie, api_key=api_key, expires=expires))

    def key_of(self, cookie: str) -> str | None:
        """Its digest, unless the sign-in has ended or expired. Blocks."""
        query = select(sign_ins.c.api_key).filter_by(digest=secret_digest(cookie))
        with self._commits.database.read() as connection:
            found: str | None = connection.scalar(query.where(sign_ins.c.expires > time.time()))
        return found

    async def end(self, cookie: str) -> None:
        ending = sign_ins.delete().filter_by(digest=secret_digest(cookie))
        await self._commits.write(lambda transaction: transaction.connection.execute(ending).close())

    async def end_owners(self, cookie: str, expires: float) -> None:
        await self._commits.write(partial(self._keep, sign_outs, cookie, expires=expires))

    def has_owners_ended(self, cookie: str) -> bool:
        """Blocks."""
        query = select(sign_outs).filter_by(digest=secret_digest(cookie))
        with self._commits.database.read() as connection:
            return connection.execute(query).first() is not None

    def _keep(self, table: Table, cookie: str, transaction: Transaction, **values: object) -> None:
        transaction.connection.execute(table.delete().where(table.c.expires <= time.time()))
        transaction.run(self._commits.database.insert_if_new(table), digest=secret_digest(cookie), **values)
