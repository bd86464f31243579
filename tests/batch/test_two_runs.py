"""Two runs of one batch at once share its rows, and pay for each once."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.batches import PRICED, calls, commands, echo, number_in, numbered_rows, query, wait_until
from tests.support.cli import write_config, write_rows
from tests.support.provider import HANG, FakeProvider
from weighin import Team

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

ROWS = numbered_rows(range(100))
IDS = [row["id"] for row in ROWS]
RUN = "run", "rows.jsonl", "--json"
SHARED = "they are shared"
SHORT_LEASES = """
from weighin.batch import runner
from weighin.store import leases
leases.LEASE_SECONDS, runner.RENEW_SECONDS = 1.0, 0.1
"""


@pytest.fixture
def provider(tmp_path):
    write_rows(tmp_path / "rows.jsonl", ROWS)
    with FakeProvider(echo, latency=0.02) as started:
        write_config(tmp_path, started.url, agent=PRICED)
        yield started


@pytest.fixture
def start(tmp_path, provider):
    with commands(tmp_path) as start:
        yield start


def answers(command):
    return [row["answer"] for row in command.wait().rows]


def repeated(provider):
    return {call for call, count in calls(provider).items() if count > 1}


def stall_four_rows(provider, start, store, setup=""):
    """A run whose rows 10 to 13 wait for agent c, with all else that it was sent stored."""
    provider.script = [lambda body: HANG if body["model"] == "c" and number_in(body) >= 10 else echo(body)]
    run = start(*RUN, "--store", store, "--concurrency", 4, setup=setup)
    wait_until(lambda: len(provider.requests) == 14 * 3 and len(run.rows) == 10)
    wait_until(lambda: query(store, "SELECT COUNT(*) FROM receipts") == [(4 * 2,)])
    provider.script = [echo]
    return run


def test_the_same_run_twice_makes_each_call_once(provider, start, store):
    first, second = (start(*RUN, "--store", store, "--budget", 3) for _ in range(2))
    assert answers(first) == answers(second) == IDS
    assert first.rows == second.rows
    assert len(provider.requests) == 300


def test_files_in_opposite_orders(tmp_path, provider, start):
    write_rows(tmp_path / "backwards.jsonl", ROWS[::-1])
    first, second = start(*RUN), start("run", "backwards.jsonl", "--json")
    assert answers(first) == answers(second)[::-1] == IDS
    assert len(provider.requests) == 300


@pytest.mark.parametrize("count", [1, 2], ids=["one team", "two teams"])
def test_two_runs_in_one_process(tmp_path, provider, monkeypatch, count):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        teams = [stack.enter_context(Team.from_config()) for _ in range(count)]
        first, second = threads.map(Team.run, (teams[0], teams[-1]), (ROWS, ROWS))
    assert first == second
    assert [decision.answer for decision in first] == IDS
    assert len(provider.requests) == 300


def test_a_verifier_is_paid_once(tmp_path, provider, start):
    provider.script = ["Yes"]
    write_config(tmp_path, provider.url, "v", settings='method = "auto"\nverifier = "v"')
    rows = [row | {"answers": {"a": row["id"], "b": row["id"], "c": "-1"}} for row in ROWS]
    write_rows(tmp_path / "rows.jsonl", rows)
    write_rows(tmp_path / "backwards.jsonl", rows[::-1])
    start("decide", "rows.jsonl", "--store", "alone.db").wait()
    alone = calls(provider)
    provider.requests.clear()
    first, second = (
        start("decide", name, "--json", "--store", "shared.db") for name in ("rows.jsonl", "backwards.jsonl")
    )
    assert first.wait().rows == second.wait().rows[::-1]
    assert calls(provider) == alone
    assert len(alone) == 100


@pytest.mark.parametrize(("stop", "code"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_run_takes_over_from_one_that_ends(provider, start, store, stop, code):
    first = stall_four_rows(provider, start, store)
    second = start(*RUN, "--store", store)
    wait_until(lambda: SHARED in second.err)
    first.signal(getattr(signal, stop))
    assert answers(second) == IDS
    assert first.wait(code).rows == second.rows[:10]
    assert repeated(provider) == {("c", number) for number in range(10, 14)}


def test_ctrl_c_ends_a_run_that_waits_and_leaves_the_other_its_rows(tmp_path, provider, start):
    stall_four_rows(provider, start, store := str(tmp_path / "weighin.db"))
    second = start(*RUN)
    wait_until(lambda: query(store, "SELECT COUNT(*) FROM decisions") == [(10 + 36,)])
    second.signal(signal.SIGINT)
    assert len(second.wait(130).rows) == 10
    assert query(store, "SELECT COUNT(*) FROM claims") == [(54,)]
    assert not repeated(provider)


def test_a_run_that_was_frozen_loses_its_rows_and_does_not_ask_them_on_waking(tmp_path, provider, start):
    # Its loop sleeps until a file appears, while the store's thread lives on.
    freeze = """
import os, time
from weighin.batch.summary import Summary
add = Summary.add
def add_slowly(*arguments, **keywords):
    while not os.path.exists("wake"):
        time.sleep(0.01)
    add(*arguments, **keywords)
Summary.add = add_slowly
"""
    first = start(*RUN, "--concurrency", 2, setup=SHORT_LEASES + freeze)
    wait_until(lambda: first.rows)
    assert answers(second := start(*RUN)) == IDS
    (tmp_path / "wake").touch()
    assert first.wait().rows == second.rows
    assert len({number for _, number in repeated(provider)}) <= 2


def test_a_run_whose_output_is_not_read_finishes_the_rows_that_it_claimed(provider, start):
    full_pipe = """
import os, sys
_, end = os.pipe()
os.set_blocking(end, False)
os.write(end, bytes(2**24))
os.set_blocking(end, True)
sys.stdout = open(end, "w")
from weighin.store import leases
leases.LEASE_SECONDS = 3600
"""
    start(*RUN, setup=full_pipe)
    wait_until(lambda: provider.requests)
    assert answers(start(*RUN)) == IDS
    assert len(provider.requests) == 300
