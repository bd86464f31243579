"""Connections, transactions and migrations: everything in which SQLite and PostgreSQL differ."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Insert,
    StaticPool,
    Table,
    create_engine,
    event,
    inspect,
    make_url,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from weighin.core import InputError, StoreError
from weighin.store.tables import VERSION, metadata

P = ParamSpec("P")
T = TypeVar("T")

_LOCK_WAIT_SECONDS = 60
_POSTGRES_CONNECTIONS = 4
_MIGRATION_LOCK_ID = 0x7765696768
_migrating = threading.Lock()  # Alembic keeps its context in module globals


class Database:
    """An open store, at the current schema version. Its methods may be called from any thread."""

    def __init__(self, address: str) -> None:
        url = parse_address(address)
        self._sqlite = url.get_backend_name() == "sqlite"
        self.label = (url.database or "memory") if self._sqlite else url.set(query={}).render_as_string()
        self._engine = _sqlite_engine(url) if self._sqlite else _postgres_engine(url)
        # SQLite has one writer at a time anyway, so threads take turns on one connection.
        self._turn: AbstractContextManager[Any] = threading.RLock() if self._sqlite else nullcontext()
        self.threads = ThreadPoolExecutor(1 if self._sqlite else _POSTGRES_CONNECTIONS, "weighin-store")
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self._turn, self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise self._failure(error) from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction, committed when the block ends. Open no other connection inside it."""
        with self.read() as connection, connection.begin():
            if self._sqlite:
                # A transaction that starts by reading cannot wait for the write lock later.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do blocking work off the event loop. It finishes even if the caller is cancelled."""
        return await asyncio.shield(asyncio.wrap_future(self.threads.submit(work, *args, **kwargs)))

    def insert_if_new(self, table: Table) -> Insert:
        if self._sqlite:
            return table.insert().prefix_with("OR IGNORE")
        from sqlalchemy.dialects.postgresql import insert

        return insert(table).on_conflict_do_nothing()

    def close(self) -> None:
        self.threads.shutdown()
        self._engine.dispose()

    def _failure(self, error: DBAPIError) -> StoreError:
        cause = str(error.orig).strip().partition("\n")[0]
        fix = "check its address, permissions and free space"
        if "disk is full" in cause or "No space" in cause:
            fix = "free some space and try again; what was decided is kept"
        elif "not a database" in cause:
            fix = "name a weighin store or a new file"
        return StoreError(f"store {self.label}: {cause}; {fix}")

    def _migrate(self) -> None:
        with self.read() as connection:
            if _version(connection) == VERSION:
                return
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
        )
        with _migrating, self.write() as connection:
            if not self._sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK_ID})")
            found = _version(connection)
            if found is None and (taken := set(inspect(connection).get_table_names()) & set(metadata.tables)):
                raise StoreError(
                    f"store {self.label} has a foreign table {min(taken)!r}; give weighin its own database"
                )
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise StoreError(
                    f"store {self.label} has schema version {found}, and this weighin knows up to {VERSION};"
                    " upgrade weighin"
                ) from None


def parse_address(address: str) -> URL:
    """A store's URL, from a URL or from the path of a SQLite file."""
    if "://" not in address:
        return URL.create("sqlite", database=str(Path(address).expanduser()))
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url and url.drivername == "sqlite" and not url.host:
        return url
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    # The address may hold a password, so it is not repeated.
    raise InputError("the store must be a file's path, sqlite:///FILE or postgresql://USER@HOST/DATABASE")


def missing_file(address: str) -> str | None:
    """The path of a SQLite store that does not exist yet."""
    url = parse_address(address)
    path = url.database if url.drivername == "sqlite" and url.database != ":memory:" else None
    return path if path and not Path(path).exists() else None


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("weighin_version"):
        return None
    version: str | None = connection.exec_driver_sql("SELECT version_num FROM weighin_version").scalar()
    return version


def _sqlite_engine(url: URL) -> Engine:
    options = {"check_same_thread": False, "timeout": _LOCK_WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(url, poolclass=StaticPool, connect_args=options)
    event.listen(engine, "connect", _use_write_ahead_log)
    return engine


def _use_write_ahead_log(connection: sqlite3.Connection, _: object) -> None:
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # When two processes create the file at once, this one statement fails without waiting.
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    connection.execute("PRAGMA synchronous = NORMAL")


def _postgres_engine(url: URL) -> Engine:
    options = {} if "connect_timeout" in url.query else {"connect_timeout": 10}
    try:
        # A connection can die unseen, while a laptop sleeps or the server restarts.
        return create_engine(url, pool_size=_POSTGRES_CONNECTIONS, pool_pre_ping=True, connect_args=options)
    except ImportError:
        raise StoreError(
            "a PostgreSQL store needs the postgres extra: in weighin's folder, run pip install '.[postgres]'"
        ) from None
