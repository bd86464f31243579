"""Connections, transactions and migrations: everything in which SQLite and PostgreSQL differ."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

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
from weighin.store.search import index_of
from weighin.store.tables import VERSION, metadata

IN_MEMORY = "sqlite://"

_LOCK_WAIT_SECONDS = 60
_POOL = {"pool_size": 5, "max_overflow": 10, "pool_timeout": _LOCK_WAIT_SECONDS}
# Without these, a server that vanishes from the network is waited for for hours.
_NETWORK = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "tcp_user_timeout": 30_000,
}
_WRITE_LOCK_ID = 0x7765696768
_OTHER_TABLES = ("search_index", "search_terms", "log", "reservations")  # that migrations make
_migrating = threading.Lock()  # Alembic keeps its context in module globals
_open: "WeakSet[Database]" = WeakSet()
_forking = threading.Lock()  # keeps `_open` as it is, and two forks apart


class Unreachable(StoreError):
    """The server is down, or another process holds the file, so the same work may succeed later."""


class Transaction:
    """A write in progress. Writers take turns, in every process, so it sees no change but its own."""

    def __init__(self, connection: Connection, compiled: dict[Any, tuple[str, Mapping[str, Any]]]) -> None:
        self.connection = connection
        self.on_commit: list[Callable[[], None]] = []
        self.on_rollback: list[Callable[[], None]] = []
        self._cursor = connection.connection.cursor()
        self._compiled = compiled

    def run(self, statement: Any, **values: Any) -> Sequence[Any]:
        """Run a module's constant statement on the driver, which takes a tenth of SQLAlchemy's time."""
        if (key := (statement, *values)) not in self._compiled:
            compiled = statement.compile(self.connection, column_keys=list(values))
            self._compiled[key] = str(compiled), compiled.params
        text, constants = self._compiled[key]
        self._cursor.execute(text, {**constants, **values})
        return self._cursor.fetchall() if self._cursor.description else ()


class Database:
    """An open store, at the current schema version. Its methods may be called from any thread."""

    def __init__(self, address: str) -> None:
        url = parse_address(address)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.in_memory = self.is_sqlite and url.database in (None, "", ":memory:")
        self.label = (url.database or "memory") if self.is_sqlite else url.set(query={}).render_as_string()
        self.identity = str(Path(self.label).resolve()) if self.is_sqlite else self.label
        self._engine = _sqlite_engine(url, self.in_memory) if self.is_sqlite else _postgres_engine(url)
        # A store in memory is one connection. Of a file, all are closed around a fork.
        self._gate = _Gate(1 if self.in_memory else None)
        self._compiled: dict[Any, Any] = {}
        # The server ends a writer that was stopped or cut off, or it would hold up the others for ever.
        self._take_turn = (
            "BEGIN IMMEDIATE"
            if self.is_sqlite
            else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK_ID}),"
            f" set_config('idle_in_transaction_session_timeout', '{_LOCK_WAIT_SECONDS}s', true)"
        )
        with _forking:
            _open.add(self)
        try:
            self._migrate()
            with self.read() as connection:
                self.search_index = index_of(connection, self.label)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection of its own, which holds up no writer. Open no other inside it."""
        driver = self._engine.dialect.loaded_dbapi
        try:
            with self._gate, self._engine.connect() as connection:
                try:
                    yield connection
                except (DBAPIError, driver.Error):
                    if not self.is_sqlite:
                        connection.invalidate()  # or the pool would try it again, and log a traceback
                    raise
        except (DBAPIError, driver.Error) as error:
            raise self._failure(getattr(error, "orig", error)) from error

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """A transaction, committed when the block ends."""
        transaction = None
        try:
            with self.read() as connection:
                connection.begin()
                connection.exec_driver_sql(self._take_turn)
                yield (transaction := Transaction(connection, self._compiled))
                connection.commit()
        except BaseException:
            for undo in transaction.on_rollback if transaction else ():
                undo()
            raise
        for apply in transaction.on_commit:
            apply()

    def insert_if_new(self, table: Table) -> Insert:
        if (table, "if new") not in self._compiled:
            self._compiled[table, "if new"] = self._insert(table).on_conflict_do_nothing()
        statement: Insert = self._compiled[table, "if new"]
        return statement

    def purge(self) -> None:
        """Rewrite a SQLite file, so that no free page and no write-ahead log keeps what was deleted."""
        if self.is_sqlite and not self.in_memory:
            with self.read() as connection:
                connection.exec_driver_sql("VACUUM")
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            if busy:
                raise StoreError(
                    f"store {self.label}: a long reader keeps old pages alive; end it, and try again"
                )

    def close(self) -> None:
        self._engine.dispose()

    def _insert(self, table: Table) -> Any:
        from importlib import import_module

        return import_module(f"sqlalchemy.dialects.{self._engine.dialect.name}").insert(table)

    def _failure(self, error: Exception) -> StoreError:
        cause = str(error).strip().partition("\n")[0]
        fix = "check its address, permissions and free space"
        if "disk is full" in cause or "No space" in cause:
            fix = "free some space and try again; what was decided is kept"
        elif "not a database" in cause:
            fix = "name a weighin store or a new file"
        elif "database is locked" in cause:
            return Unreachable(
                f"store {self.label}: {cause}; let the process that holds it finish, or end it"
            )
        elif not self.is_sqlite and _is_outage(error, self._engine):
            return Unreachable(f"store {self.label}: {cause}; check its address, and that its server is up")
        return StoreError(f"store {self.label}: {cause}; {fix}")

    def _migrate(self) -> None:
        """In one transaction, so that a kill leaves the old store whole."""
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
        with _migrating, self.write() as transaction:
            found = _version(connection := transaction.connection)
            taken = set(inspect(connection).get_table_names()) & {*metadata.tables, *_OTHER_TABLES}
            if found is None and taken:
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
        if found not in (None, VERSION):
            with suppress(StoreError):  # it only gives back the old tables' room
                self.purge()


class _Gate:
    """Counts the connections in use, so that a fork can wait until there are none."""

    def __init__(self, most: int | None) -> None:
        self.most = most
        self._using = 0
        self._shut = False
        self._changed = threading.Condition()

    def __enter__(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._shut and self._using != self.most)
            self._using += 1

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._using -= 1
            self._changed.notify_all()

    def shut(self) -> None:
        with self._changed:
            self._shut = True
            self._changed.wait_for(lambda: not self._using, _LOCK_WAIT_SECONDS)

    def reopen(self) -> None:
        with self._changed:
            self._shut = False
            self._changed.notify_all()


def _before_fork() -> None:
    """A child must not inherit a SQLite connection: it would believe that it holds its parent's locks."""
    _forking.acquire()
    for database in list(_open):
        if database.is_sqlite:
            database._gate.shut()
            if not database.in_memory:
                database._engine.dispose()


def _after_fork_in_parent() -> None:
    for database in _open:
        database._gate.reopen()
    _forking.release()


def _after_fork_in_child() -> None:
    global _migrating
    _migrating = threading.Lock()
    for database in _open:
        database._gate = _Gate(database._gate.most)
        if not database.in_memory:
            database._engine.dispose(close=False)
    _forking.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child
    )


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


def is_same_store(*addresses: str) -> bool:
    urls = [parse_address(address) for address in addresses]
    return (
        len({Path(url.database or "").resolve() if url.drivername == "sqlite" else url for url in urls}) == 1
    )


def missing_file(address: str) -> str | None:
    """The path of a SQLite store that does not exist yet."""
    url = parse_address(address)
    path = url.database if url.drivername == "sqlite" and url.database != ":memory:" else None
    return path if path and not Path(path).exists() else None


def _is_outage(error: Exception, engine: Engine) -> bool:
    """A lost connection, a shutdown, or a session ended for idling. A refused connection has no SQLSTATE."""
    if state := getattr(error, "sqlstate", None):
        return bool(state.startswith(("08", "57P", "25P03")))
    return isinstance(error, engine.dialect.loaded_dbapi.OperationalError)


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("weighin_version"):
        return None
    version: str | None = connection.exec_driver_sql("SELECT version_num FROM weighin_version").scalar()
    return version


def _sqlite_engine(url: URL, in_memory: bool) -> Engine:
    options = {"check_same_thread": False, "timeout": _LOCK_WAIT_SECONDS, "isolation_level": None}
    pool = {"poolclass": StaticPool} if in_memory else {**_POOL, "pool_use_lifo": True}
    engine = create_engine(url, connect_args=options, paramstyle="named", **pool)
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
    # A pooler in transaction mode hands each transaction another session, so nothing is prepared in one.
    options = {"prepare_threshold": None} | {n: v for n, v in _NETWORK.items() if n not in url.query}
    try:
        # A connection can die unseen, while a laptop sleeps or the server restarts. At a stricter
        # isolation level, a writer would not see the one that it waited for.
        return create_engine(
            url, pool_pre_ping=True, isolation_level="READ COMMITTED", connect_args=options, **_POOL
        )
    except ImportError:
        raise StoreError(
            "a PostgreSQL store needs the postgres extra: in weighin's folder, run pip install '.[postgres]'"
        ) from None
