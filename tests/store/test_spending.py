"""The total budget, and the queue of writes that it rests on."""

import asyncio
import signal
import sqlite3
import threading
from contextlib import ExitStack, closing

import pytest

from tests.support.batches import commands, counted_as_spent, query, wait_until
from weighin import BudgetError, StoreError
from weighin.store import database, leases
from weighin.store.commits import CommitQueue
from weighin.store.database import Database
from weighin.store.spending import TotalBudget

SPENDER = """
import asyncio, os, signal, sys
from random import Random
from weighin import BudgetError
from weighin.store.commits import CommitQueue
from weighin.store.database import Database
from weighin.store.spending import TotalBudget
commits = CommitQueue(Database({store!r}))
budget = TotalBudget(commits, "default", 10)
"""


@pytest.fixture
def queue_on(store):
    """Each queue has connections of its own, as a process does."""
    with ExitStack() as stack:

        def queue():
            commits = CommitQueue(stack.enter_context(closing(Database(store))))
            stack.callback(commits.drain)
            return commits

        yield queue


async def left_waiting(work):
    task = asyncio.create_task(work)
    await asyncio.wait([task], timeout=0.1)
    assert not task.done()
    return task


@pytest.mark.parametrize("elsewhere", [False, True])
async def test_a_call_waits_for_those_in_flight_and_is_refused_only_when_all_is_spent(queue_on, elsewhere):
    budget = TotalBudget(queue_on(), "default", 10)
    other = TotalBudget(queue_on(), "default", 10) if elsewhere else budget
    settle = await other.reserve(8)
    second = await left_waiting(budget.reserve(8))
    settle(2)
    settle = await second
    third = await left_waiting(other.reserve(3))
    settle(6)
    with pytest.raises(BudgetError, match=r"\$2(\.0+)? left"):
        await third
    (await budget.reserve(2))(2)
    assert budget.spent() == 10


async def test_teams_have_budgets_of_their_own(queue_on):
    budgets = [TotalBudget(queue_on(), team, 1) for team in ("one", "two")]
    for budget in budgets:
        (await budget.reserve(1))(1)
    assert [budget.spent() for budget in budgets] == [1, 1]


async def test_a_cancelled_wait_holds_nothing(queue_on):
    budget, other = (TotalBudget(queue_on(), "default", 10) for _ in range(2))
    settle = await budget.reserve(8)
    (await left_waiting(budget.reserve(8))).cancel()
    settle(0)
    (await other.reserve(10))(10)
    assert other.spent() == 10


async def test_a_call_that_costs_more_than_it_reserved_is_counted_whole(queue_on):
    budget = TotalBudget(queue_on(), "default", 10)
    (await budget.reserve(1))(12)
    with pytest.raises(BudgetError):
        await budget.reserve(0.001)


async def test_calls_beside_one_in_flight_need_no_write(queue_on, monkeypatch):
    budget = TotalBudget(commits := queue_on(), "default", 10_000)
    await budget.reserve(1)
    monkeypatch.setattr(commits, "submit", None)
    for _ in range(10):
        (await budget.reserve(1))(1)
    assert budget.spent() == 10


@pytest.mark.parametrize("in_flight", [False, True])
async def test_closing_counts_each_call_once(queue_on, store, in_flight):
    budget = TotalBudget(commits := queue_on(), "default", 100)
    (await budget.reserve(5))(5)
    settle = await budget.reserve(2)
    for step in [budget.close, lambda: settle(1)][:: 1 if in_flight else -1]:
        step()
        commits.drain()
    assert counted_as_spent(store) == 6
    budget.close()
    with pytest.raises(StoreError, match="closed"):
        await budget.reserve(1)
    commits.drain()
    assert counted_as_spent(store) == 6


async def test_a_lapsed_allowance_counts_as_spent_until_its_owner_turns_up(queue_on, monkeypatch):
    budget, asleep = TotalBudget(queue_on(), "default", 10), TotalBudget(its := queue_on(), "default", 10)
    monkeypatch.setattr(leases, "LEASE_SECONDS", -1)
    settle = await asleep.reserve(8)
    with pytest.raises(BudgetError):
        await budget.reserve(3)
    settle(1)
    its.drain()
    (await budget.reserve(9))(9)
    assert budget.spent() == 10


async def test_a_dead_process_has_spent_what_it_held(tmp_path, queue_on, store):
    story = "asyncio.run(budget.reserve(1))(1); asyncio.run(budget.reserve(6)); os.kill(os.getpid(), 9)"
    with commands(tmp_path) as start:
        start(setup=SPENDER.format(store=store) + story).wait(-signal.SIGKILL)
    budget = TotalBudget(queue_on(), "default", 10)
    assert 7 <= (spent := budget.spent()) <= 7 + 0.02 * 10
    with pytest.raises(BudgetError):
        await budget.reserve(4)
    assert budget.spent() == pytest.approx(spent)
    assert query(store, "SELECT COUNT(*) FROM allowances WHERE held > 0") == [(0,)]


def test_processes_spend_a_budget_to_its_end_and_no_further(tmp_path, store):
    story = """
async def spend(chance):
    try:
        while settle := await budget.reserve(0.25):
            await asyncio.sleep(chance.uniform(0, 0.02))
            print(cost := chance.uniform(0, 0.25), flush=True)
            settle(cost)
    except BudgetError:
        pass
async def spend_side_by_side():
    await asyncio.gather(*(spend(Random(seed)) for seed in range(4)))
print(0, flush=True)
while not os.path.exists("go"):
    asyncio.run(asyncio.sleep(0.005))
asyncio.run(spend_side_by_side())
budget.close()
sys.exit()
"""
    with commands(tmp_path) as start:
        spenders = [start(setup=SPENDER.format(store=store) + story) for _ in range(2)]
        wait_until(lambda: all(each.rows for each in spenders))
        (tmp_path / "go").touch()
        spent = sum(cost for each in spenders for cost in each.wait().rows)
    assert 10 - 0.25 < spent <= 10
    assert counted_as_spent(store) == pytest.approx(spent)


def test_a_write_that_fails_takes_only_its_own_work_with_it(queue_on):
    commits, done, go = queue_on(), [], threading.Event()

    def fail(_):
        commits.submit(lambda _: done.append("a snapshot of what was rolled back"))
        raise SystemExit

    commits.submit(lambda _: go.wait())
    failed = commits.submit(fail)
    commits.submit(lambda _: commits.submit(lambda _: done.append("a snapshot")))
    go.set()
    assert isinstance(failed.exception(), SystemExit)
    commits.drain()
    assert done == ["a snapshot"]


def test_writes_wait_for_a_locked_file_together(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.2)
    with closing(Database(path := str(tmp_path / "weighin.db"))) as opened:
        commits, write, tries = CommitQueue(opened), opened.write, []
        commits.patience, opened.write = 0, lambda: tries.append(1) or write()
        with closing(sqlite3.connect(path)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            for each in [commits.submit(bool) for _ in range(100)]:
                assert "the process that holds it" in str(each.exception())
        assert len(tries) < 10
        assert commits.submit(bool).result()
        commits.drain()
