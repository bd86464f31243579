"""A batch is stopped in each way that batches stop, and the same command finishes it."""

import json
import signal
import subprocess
import sys

import pytest

from tests.support.batches import PRICED, calls, echo, number_in, wait_until
from tests.support.cli import COMMAND, weighin, write_config, write_rows
from tests.support.cluster import dask_cluster
from tests.support.provider import HANG, FakeProvider, failure

COUNT = 30
IDS = [str(number) for number in range(COUNT)]
RUN = ["run", "rows.jsonl", "--json", "--concurrency", "4"]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def assert_finished_once(folder, result, *store):
    assert result.code == 0, result.err
    assert [(row["id"], row["answer"], row["status"]) for row in result.rows] == [
        (id, id, "ok") for id in IDS
    ]
    for agent in weighin("agents", "--json", *store, cwd=folder).rows:
        assert agent["reputation"] == pytest.approx((COUNT + 1) / (COUNT + 2))


@pytest.fixture
def provider(tmp_path):
    write_rows(
        tmp_path / "rows.jsonl",
        [{"id": id, "prompt": f"Say {id}", "format": "math", "truth": id} for id in IDS],
    )
    with FakeProvider(echo) as started:
        write_config(tmp_path, started.url, agent=PRICED)
        yield started


@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_after_a_signal_only_calls_in_flight_are_paid_again(tmp_path, provider, stop):
    provider.script = [lambda body: HANG if body["model"] == "c" and number_in(body) >= 10 else echo(body)]
    with subprocess.Popen(
        [*COMMAND, *RUN], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as first:
        wait_until(lambda: len(provider.requests) == 14 * 3 and provider.in_flight == 4)
        wait_until(lambda: receipts_in(tmp_path) == 4 * 2)
        first.send_signal(getattr(signal, stop))
        assert b"Traceback" not in first.communicate()[1]
    provider.script = [echo]
    assert_finished_once(tmp_path, weighin(*RUN, cwd=tmp_path))
    assert {call for call, count in calls(provider).items() if count > 1} == {("c", n) for n in range(10, 14)}
    assert receipts_in(tmp_path) == 0


def receipts_in(folder):
    import sqlite3
    from contextlib import closing

    with closing(sqlite3.connect(folder / "weighin.db")) as connection:
        return connection.execute("SELECT count(*) FROM receipts").fetchone()[0]


def test_after_a_spent_budget_nothing_is_paid_again(tmp_path, provider):
    stopped = weighin(*RUN, "--budget", "0.255", cwd=tmp_path)
    assert (stopped.code, len(provider.requests)) == (1, 25)
    assert "raise `budget`" in stopped.err
    assert_finished_once(tmp_path, weighin(*RUN, "--budget", "1", cwd=tmp_path))
    assert len(provider.requests) == 3 * COUNT


def test_after_a_full_disk(tmp_path, provider):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))

    stopped = weighin(*RUN, cwd=tmp_path, preexec_fn=limit_files)
    assert stopped.code == 1
    assert 0 < len(stopped.rows) < COUNT
    assert "free space" in stopped.err
    assert_finished_once(tmp_path, weighin(*RUN, cwd=tmp_path))
    assert len(provider.requests) <= 3 * (COUNT + 4)


def test_rows_that_met_an_outage_are_asked_again(tmp_path, provider):
    provider.script = [lambda body: failure(400, "down") if number_in(body) == 7 else echo(body)]
    stopped = weighin(*RUN, cwd=tmp_path)
    assert (stopped.code, len(stopped.rows)) == (1, COUNT)
    assert "rows.jsonl, line 8: every agent failed" in stopped.err
    provider.script = [echo]
    assert_finished_once(tmp_path, weighin(*RUN, cwd=tmp_path))


def test_only_edited_and_new_rows_are_asked_again(tmp_path, provider):
    rows = [{"prompt": "Say 1"}, {"prompt": "Say 2"}, {"prompt": "Say 2"}]
    write_rows(tmp_path / "rows.jsonl", rows)
    before = weighin(*RUN, cwd=tmp_path).rows
    write_rows(
        tmp_path / "rows.jsonl", [{"prompt": "Say 0"}, rows[0] | {"truth": "1"}, rows[1], {"prompt": "Say 3"}]
    )
    after = weighin(*RUN, cwd=tmp_path)
    assert after.rows[1:3] == [before[0] | {"final": "1", "source": "person"}, before[1]]
    assert "Right on 1 of the 1 with a truth" in after.err and "Accuracy" not in after.err
    assert {n: count for (model, n), count in calls(provider).items() if model == "a"} == {
        0: 1,
        1: 1,
        2: 2,
        3: 1,
    }
    weighin(*RUN, "--batch", "again", cwd=tmp_path)
    assert len(provider.requests) == 3 * (5 + 4)


def test_concurrency_is_the_number_of_rows_in_flight(tmp_path, provider):
    provider.latency = 0.3
    weighin(*RUN, "--limit", "8", cwd=tmp_path)
    assert 3 < provider.most_in_flight <= 4 * 3


def test_a_dry_run_calls_nothing_and_foresees_the_cost(tmp_path, provider):
    [estimate] = weighin(*RUN, "--dry-run", cwd=tmp_path).rows
    assert not provider.requests
    assert not (tmp_path / "weighin.db").exists()
    spent = sum(row["usage"]["cost"] for row in weighin(*RUN, cwd=tmp_path).rows)
    assert estimate["agreeing"]["cost"] == pytest.approx(spent)
    assert weighin(*RUN, "--dry-run", cwd=tmp_path).rows[0]["rows"] == 0


def test_a_dry_run_foresees_that_auto_stops_at_agreement(tmp_path, provider):
    [estimate] = weighin(*RUN, "--dry-run", "--method", "auto", cwd=tmp_path).rows
    assert estimate["agreeing"]["calls"] < 2.5 * COUNT < estimate["disagreeing"]["calls"]


def test_a_cluster_finishes_the_batch_when_a_worker_dies(tmp_path, provider, postgres_url):
    provider.latency = 0.2
    store = ["--store", postgres_url]
    with dask_cluster(tmp_path) as cluster:
        command = [*COMMAND, *RUN, *store, "--cluster", cluster.address]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as running:
            wait_until(lambda: len(provider.requests) > 3 * 10)
            cluster.workers[0].kill()
            rows = [json.loads(line) for line in running.stdout]
    assert running.returncode == 0
    paid = len(provider.requests)
    again = weighin(*RUN, *store, cwd=tmp_path)
    assert_finished_once(tmp_path, again, *store)
    assert again.rows == rows
    assert len(provider.requests) == paid <= 3 * (COUNT + 2)
