"""Upgrading a schema 1 store: when it is killed, when two do it at once, and when work was left half done."""

import signal
import sys
from contextlib import closing

import pytest
from sqlalchemy import Engine, NullPool, create_engine, event, inspect

from tests.compatibility import test_stores, unfinished
from tests.compatibility.specimen import FEE, STORES
from tests.support.batches import commands, counted_as_spent, query, wait_until
from weighin.store.database import Database, parse_address

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals"),
    pytest.mark.parametrize("specimen", ["v1-sqlite.sql", "v1-postgresql.sql"]),
]

# Opens the store, and does something after each statement that has these words.
OPEN = """
import os, sys, time
from sqlalchemy import Engine, event
from weighin.store.database import Database
@event.listens_for(Engine, "after_cursor_execute")
def interrupt(connection, cursor, statement, *_):
    if {words!r} in statement:
        {action}
Database({address!r}).close()
sys.exit()
"""
KILL = "os.kill(os.getpid(), 9)"
STEPS = (
    "DROP TABLE snapshots",
    "INTO decisions",
    "UPDATE spending",
    "DROP TABLE log",
    "UPDATE weighin_version",
)


def engine_of(address):
    """It upgrades nothing."""
    return create_engine(parse_address(address), poolclass=NullPool)


def contents(address):
    with engine_of(address).connect() as connection:
        tables = inspect(connection).get_table_names()
        return {name: set(connection.exec_driver_sql(f"SELECT * FROM {name}")) for name in tables}


def assert_whole(old):
    test_stores.test_decisions_and_feedback_are_whole(old)
    test_stores.test_reputation_is_kept_and_goes_on(old)
    test_stores.test_nothing_is_paid_for_twice(old)


def test_a_kill_leaves_the_old_store_as_it_was(tmp_path, restore, specimen):
    address, _ = old = restore(STORES / specimen)
    before = contents(address)
    with commands(tmp_path) as start:
        for words in STEPS:
            start(setup=OPEN.format(address=address, words=words, action=KILL)).wait(-signal.SIGKILL)
            assert contents(address) == before
    assert_whole(old)


@pytest.mark.parametrize("first_dies", [False, True])
def test_two_processes_upgrade_at_once(tmp_path, restore, specimen, first_dies):
    address, _ = old = restore(STORES / specimen)
    pause = "print(1, flush=True); [time.sleep(0.01) for _ in iter(lambda: os.path.exists('go'), True)]"
    with commands(tmp_path) as start:
        first = start(setup=OPEN.format(address=address, words="INTO decisions", action=pause))
        wait_until(lambda: first.rows)
        second = start(setup=OPEN.format(address=address, words="version_num", action="print(1, flush=True)"))
        wait_until(lambda: second.rows)  # it has seen the old version
        if first_dies:
            first.signal(signal.SIGKILL)
        (tmp_path / "go").touch()
        first.wait(-signal.SIGKILL if first_dies else 0)
        second.wait()
    assert_whole(old)


def test_half_paid_rows_and_explanations_are_not_paid_again(tmp_path, restore, specimen):
    address, paid = restore(unfinished.UNFINISHED / specimen)
    for name, count in unfinished.PAID.items():
        unfinished.finish(str(tmp_path / "unbroken.db"), name, unbroken := [])
        unfinished.finish(address, name, calls := [], budget=1)
        assert len(unbroken) > len(paid[name]) == count
        assert sorted(map(str, paid[name] + calls)) == sorted(map(str, unbroken))
        assert counted_as_spent(address, name) == pytest.approx(len(unbroken) * FEE)
    assert not query(address, "SELECT * FROM receipts")


def test_failed_tries_are_superseded_by_their_reruns(restore, specimen):
    address, _ = restore(unfinished.UNFINISHED / specimen)
    with engine_of(address).begin() as connection:  # the first of two like rows fails after the second
        execute = connection.exec_driver_sql
        seq, ledger = execute("SELECT seq, ledger FROM log ORDER BY seq DESC").first()
        head = execute(f"UPDATE ledgers SET head = head + 1 WHERE id = {ledger} RETURNING head").scalar()
        same = "ledger, kind, at, decision_id, confidence, search, body"
        execute(
            f"INSERT INTO log (seq, position, {same}) SELECT 99, {head}, {same}"
            f" FROM log WHERE seq = {seq - 1}"
        )
    assert counted_as_spent(address, "failed") == pytest.approx(unfinished.RESERVED + 3 * FEE)
    with unfinished.team_on(address, "failed", calls := []) as team:
        assert [each.answer for each in team.run(unfinished.FAILING)] == ["42"] * 4
        assert [row["answer"] for row in team.export()] == ["42"] * 4
    assert len(calls) == 2 * 3
    assert query(address, "SELECT COUNT(successor) FROM decisions WHERE failed AND NOT listed") == [(5,)]


def test_much_feedback_takes_few_statements(restore, specimen):
    address, _ = restore(STORES / specimen)
    with engine_of(address).begin() as connection:
        execute = connection.exec_driver_sql
        seq, ledger = execute("SELECT seq, ledger FROM log WHERE kind = 'feedback' ORDER BY seq").first()
        head = execute(f"UPDATE ledgers SET head = head + 1200 WHERE id = {ledger} RETURNING head").scalar()
        execute(
            "INSERT INTO log (seq, ledger, position, kind, subject, at, body)"
            " WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 1200)"
            f" SELECT 100 + n, ledger, {head} - 1200 + n, kind, subject, at, body"
            f" FROM log, up WHERE seq = {seq}"
        )
    statements = []

    def count(*_):
        statements.append(1)

    event.listen(Engine, "after_cursor_execute", count)
    try:
        with closing(Database(address)):
            assert len(statements) < 100
    finally:
        event.remove(Engine, "after_cursor_execute", count)
    assert query(address, "SELECT MAX(feedback) FROM decisions") == [(1300,)]
