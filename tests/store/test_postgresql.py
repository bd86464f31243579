"""A PostgreSQL server that restarts, stays down, or stands behind a pooler."""

import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from tests.support.batches import (
    FEE,
    PRICED,
    commands,
    counted_as_spent,
    echo,
    numbered_rows,
    query,
    wait_until,
)
from tests.support.cli import write_config, write_rows
from tests.support.postgres import (
    new_database,
    pgbouncer,
    pgbouncer_program,
    skip_without_postgres,
    stoppable_postgres,
)
from tests.support.provider import FakeProvider
from weighin import Agent, StoreError, Team
from weighin.store import commits, database

ROWS = [row | {"truth": row["id"]} for row in numbered_rows(range(30))]
IDS = [row["id"] for row in ROWS]
WAITING = "is not answering"


def patience(seconds):
    return f"from weighin.store import commits; commits.OUTAGE_SECONDS = {seconds}"


@pytest.fixture(scope="module")
def server():
    skip_without_postgres()
    with stoppable_postgres() as started:
        yield started


@pytest.fixture
def url(server):
    server.start()
    return new_database(server.url)


@pytest.fixture
def provider(tmp_path):
    write_rows(tmp_path / "rows.jsonl", ROWS)
    with FakeProvider(echo) as started:
        write_config(tmp_path, started.url, agent=PRICED)
        yield started


@pytest.fixture
def start(tmp_path, provider):
    with commands(tmp_path) as start:
        yield start


def stop_at_call(provider, server, number, mode):
    """That call, and those beside it, are answered once the server is down."""

    def reply(body):
        if len(provider.requests) == number:
            server.stop(mode)
        return echo(body)

    provider.script = [reply]


def run(store, *flags):
    return "run", "rows.jsonl", "--json", "--store", store, "--concurrency", 4, *flags


def assert_paid_once(command, provider):
    assert [row["answer"] for row in command.wait().rows] == IDS
    assert len(provider.requests) == 3 * len(ROWS)


def about_the_store(command):
    return [line for line in command.err.splitlines() if "store" in line]


OUTAGES = pytest.mark.parametrize(("mode", "flags"), [("fast", ()), ("immediate", ("--budget", 5))])


@OUTAGES
def test_a_run_waits_out_a_restart(server, url, provider, start, mode, flags):
    stop_at_call(provider, server, 40, mode)
    running = start(*run(url, *flags), setup=patience(100))
    wait_until(lambda: WAITING in running.err)
    server.start()
    assert_paid_once(running, provider)
    assert len(about_the_store(running)) == 1
    assert query(url, "SELECT COUNT(*) FROM events") == [(2 * len(ROWS),)]
    assert counted_as_spent(url) == pytest.approx(3 * len(ROWS) * FEE if flags else 0)


@OUTAGES
def test_a_run_ends_in_one_line_and_keeps_its_replies(tmp_path, server, url, provider, start, mode, flags):
    stop_at_call(provider, server, 40, mode)
    stopped = start(*run(url, *flags), setup=patience(0.3)).wait(1)
    notice, error = about_the_store(stopped)
    assert WAITING in notice
    assert error.startswith("weighin: store ")
    assert list(tmp_path.glob("cache/unstored/*/*"))
    server.start()
    assert_paid_once(again := start(*run(url, *flags)), provider)
    assert stopped.rows == again.rows[: len(stopped.rows)]
    assert not list(tmp_path.glob("cache/unstored/*/*"))
    assert counted_as_spent(url) >= (3 * len(ROWS) * FEE - 1e-9 if flags else 0)


def test_ctrl_c_does_not_wait_for_the_server(server, url, provider, start):
    stop_at_call(provider, server, 40, "fast")
    running = start(*run(url), setup=patience(3600))
    wait_until(lambda: WAITING in running.err)
    running.signal(signal.SIGINT)
    running.wait(130)
    server.start()
    assert [row["answer"] for row in start(*run(url)).wait().rows] == IDS
    assert len(provider.requests) <= 3 * (len(ROWS) + 4)


def test_a_team_that_outlives_an_outage_does_not_pay_again(tmp_path, server, url, monkeypatch):
    monkeypatch.setenv("WEIGHIN_CACHE", str(tmp_path))
    monkeypatch.setattr(commits, "OUTAGE_SECONDS", 0.1)
    monkeypatch.setattr("weighin.store.leases.LEASE_SECONDS", 0.1)  # it could not release its claims
    asked = []

    def answer(request):
        asked.append(request.task_id)
        if len(asked) == 2:
            server.stop()
        return "1"

    with Team([Agent(answer)], store=url, method="majority") as team:
        with pytest.raises(StoreError, match="its server is up"):
            team.run(ROWS[:3], concurrency=1)
        server.start()
        assert len(team.run(ROWS[:3])) == 3
    assert asked == IDS[:3]


def test_a_read_waits_out_a_restart(server, url, caplog):
    with Team([lambda prompt: "1"], store=url, method="majority") as team, ThreadPoolExecutor() as threads:
        first = team.ask("One?")
        server.stop()
        waiting = threads.submit(team.feedback, first.ref, "1"), threads.submit(team.ask, "One again?")
        wait_until(lambda: caplog.records)
        server.start()
        assert [each.exception() for each in waiting] == [None, None]
        assert [row["source"] for row in team.export()] == ["person", "team"]
    assert [WAITING in each.getMessage() for each in caplog.records] == [True]


def test_a_commit_whose_reply_is_lost_counts_once(url, monkeypatch):
    import psycopg

    commit, lose = psycopg.Connection.commit, [False]

    def commit_unheard(connection):
        commit(connection)
        lose[0] = not lose[0]
        if lose[0]:
            raise psycopg.OperationalError("server closed the connection unexpectedly")

    monkeypatch.setattr(commits, "_RETRY_SECONDS", 0)
    with Team([Agent(lambda prompt: "1", bid=FEE)], store=url, method="majority", budget=1) as team:
        team.agents()
        monkeypatch.setattr(psycopg.Connection, "commit", commit_unheard)
        team.run(numbered_rows(range(6)))
        team.feedback("1", "1")
        assert team.agents()[0].reputation == pytest.approx(2 / 3)
        team._team.total_budget.close()
        team._team.log.commits.drain()
    assert query(url, "SELECT COUNT(*) FROM events") == [(7,)]
    assert counted_as_spent(url) == pytest.approx(6 * FEE)


def test_a_writer_that_is_stuck_does_not_hold_up_the_others_for_ever(url, monkeypatch):
    other = database.Database(url)
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 1)
    stuck = database.Database(url)
    with closing(other), closing(stuck), pytest.raises(database.Unreachable), stuck.write(), other.write():
        pass


def test_the_server_goes_on_after_an_outage(server, url, provider, start):
    setup = "from weighin.server import service; service._OUTAGE_SECONDS = 0.3"
    serving = start("serve", "--port", 0, "--store", url, "--budget", 1, setup=setup)
    wait_until(lambda: "\n" in serving.err)
    address = re.match(r"Dashboard at (\S+)", serving.err)[1]
    with httpx.Client(base_url=address, trust_env=False, timeout=100) as http:

        def statuses():
            chat = {"model": "weighin", "messages": [{"role": "user", "content": "Say 1"}]}
            replies = [http.post("/v1/chat/completions", json=chat)]
            replies += [http.get(path) for path in ("/healthz", "/v1/decisions", "/v1/agents")]
            return {reply.status_code for reply in replies}

        assert statuses() == {200}
        server.stop()
        assert statuses() == {503}
        assert len(provider.requests) == 3
        server.start()
        assert statuses() == {200}
        assert http.get("/v1/decisions").json()["total"] == 2
    serving.signal(signal.SIGTERM)
    assert len(about_the_store(serving.wait(0, -signal.SIGTERM))) == 1


@pytest.mark.skipif(not pgbouncer_program(), reason="needs PgBouncer")
def test_behind_pgbouncer_in_transaction_mode(tmp_path, url, provider, start):
    write_rows(tmp_path / "truths.jsonl", [{"id": id, "truth": "0"} for id in IDS])
    with pgbouncer(url) as pooled:
        for command in [start(*run(pooled, "--budget", 0.5)) for _ in range(2)]:
            assert "raise `budget`" in command.wait(1).err
        assert len(provider.requests) == 50
        assert_paid_once(start(*run(pooled, "--budget", 1)), provider)
        start("feedback", "--file", "truths.jsonl", "--store", pooled).wait()
        start("forget", "--id", "3", "--store", pooled).wait()
        exported = start("export", "--json", "--store", pooled).wait().rows
        assert [(row["id"], row["final"]) for row in exported] == [(id, "0") for id in IDS if id != "3"]
        assert counted_as_spent(pooled) == pytest.approx(3 * len(ROWS) * FEE)
