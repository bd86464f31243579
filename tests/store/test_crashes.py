"""Kills, provider faults and two processes at once, after which nothing is lost, learned twice or overspent.

WEIGHIN_CRASH_SEEDS=100 runs that many seeds.
"""

import json
import os
import signal
import sys
import time
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from tests.support.batches import (
    FEE,
    PRICED,
    commands,
    counted_as_spent,
    number_in,
    numbered_rows,
    query,
    wait_until,
)
from tests.support.cli import write_config, write_rows
from tests.support.provider import DROP, HANG, FakeProvider, Response, completion, failure
from weighin.engine.memory import reputations_after
from weighin.methods import find_method
from weighin.store.database import Database
from weighin.store.ledger import Ledger
from weighin.store.log import StoredLog

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

ROWS, CONCURRENCY, BUDGET = 90, 4, 1.5  # the budget pays for about two rows in three
IDS = [str(number) for number in range(ROWS)]
KILLED = -signal.SIGKILL
MANY_SNAPSHOTS = "from weighin.store import snapshots; snapshots._SPACING = 5\n"
# A signal from outside seldom lands inside a transaction.
KILL_AT_STATEMENT = """
import itertools, os, signal
from weighin.store.database import Transaction
run, statements = Transaction.run, itertools.count()
def run_or_die(*arguments, **values):
    if next(statements) == {}:
        os.kill(os.getpid(), signal.SIGKILL)
    return run(*arguments, **values)
Transaction.run = run_or_die
"""


class FaultyModels:
    """What happens to a call depends only on the seed, the agent, the row and the attempt."""

    def __init__(self, seed):
        self.seed = seed
        self.attempts = Counter()
        self.billed = 0.0
        self.answered = set()
        self.asked_again = set()  # rows
        self.kept = set()  # calls whose reply the store held when last looked at
        self.paid_twice = set()

    def __call__(self, body):
        call = agent, number = body["model"], number_in(body)
        self.attempts[call] += 1
        if call in self.answered:
            self.asked_again.add(number)
        if call in self.kept:
            self.paid_twice.add(call)
        if number == self.seed % 20 and self.attempts[call] == 1:  # so that a whole row fails
            return failure(400)
        chance = Random(f"{self.seed} {call} {self.attempts[call]}")
        empty = completion("", usage=(5, 10)) | {"choices": []}
        # A connection that is dropped before any status is taken to cost nothing, unlike one cut short.
        free, billed = [failure(500), DROP], [HANG, empty, Response(b'{"choices": [{"mess')]
        [fault] = chance.choices([None, *free, *billed], [90, 2, 2, 1, 3, 2])
        if fault is not None:
            self.billed += FEE if fault in billed else 0.0
            return fault
        tokens = chance.randint(4, 10)
        self.billed += FEE * tokens / 10
        self.answered.add(call)
        return completion(f"Answer: {number + (agent == 'c' and number % 3 == 0)}", usage=(5, tokens))


@pytest.mark.parametrize("seed", range(int(os.environ.get("WEIGHIN_CRASH_SEEDS", "1"))))
def test_nothing_is_lost_learned_twice_or_overspent(tmp_path, store, seed):
    chance, models, started = Random(seed), FaultyModels(seed), []
    # Even rows bring their truth, and odd ones get it from a file.
    rows = [row | ({} if int(row["id"]) % 2 else {"truth": row["id"]}) for row in numbered_rows(IDS)]
    write_rows(tmp_path / "rows.jsonl", rows)
    write_rows(tmp_path / "truths.jsonl", [{"id": id, "truth": id} for id in IDS[1::2]])

    def run(budget, setup=""):
        flags = "--json", "--store", store, "--budget", budget, "--concurrency", CONCURRENCY
        started.append(start("run", "rows.jsonl", *flags, setup=MANY_SNAPSHOTS + setup))
        return started[-1]

    def feed(setup=""):
        return start("feedback", "--file", "truths.jsonl", "--store", store, setup=MANY_SNAPSHOTS + setup)

    def kill_soon(command):
        at = models.attempts.total() + chance.randrange(40)
        wait_until(lambda: models.attempts.total() > at or command.has_ended)
        time.sleep(chance.uniform(0, 0.01))
        command.signal(signal.SIGKILL)

    def settle(budget, *running):
        for command in running:
            command.wait(0, 1, KILLED)
        assert models.billed <= min(budget, counted_as_spent(store)) + 1e-9
        paid = [
            (*json.loads(request), id) for request, id in query(store, "SELECT request, about FROM receipts")
        ]
        models.kept |= {(agent, int(id)) for agent, purpose, _, id in paid if purpose == "answer"}
        decided = query(store, "SELECT id FROM decisions WHERE NOT failed")
        models.kept |= {(agent, int(id)) for (id,) in decided for agent in "abc"}

    with FakeProvider(models, latency=0.01) as provider, commands(tmp_path) as start:
        write_config(tmp_path, provider.url, settings='method = "majority"\ntimeout = 1.5', agent=PRICED)
        for _ in range(2):
            both = run(BUDGET), run(BUDGET, KILL_AT_STATEMENT.format(chance.randrange(250)))
            kill_soon(both[0])
            settle(BUDGET, *both)
        settle(BUDGET, *(both := (run(BUDGET), run(BUDGET))))
        assert all("raise `budget`" in command.err for command in both)
        assert counted_as_spent(store) > BUDGET - FEE - 1e-9

        three = run(10), run(10), feed(KILL_AT_STATEMENT.format(chance.randrange(100)))
        kill_soon(three[0])
        settle(10, *three)
        while (last := run(10).wait(0, 1)).process.exitcode:
            assert "every agent failed" in last.err
        settle(10, feed(KILL_AT_STATEMENT.format(chance.randrange(100))), feed().wait())
        exported = start("export", "--json", "--store", store).wait().rows

    assert [row["id"] for row in last.rows] == IDS
    assert [(row["ref"], row["final"], row["source"]) for row in exported] == [
        (row["ref"], row["id"], "person") for row in last.rows
    ]
    for row in (row for command in started for row in command.rows):
        # Its label may have come before either run, between them, or after both.
        unsettled = {"final": None, "source": None}
        assert row | unsettled == last.rows[int(row["id"])] | unsettled or all(
            vote["error"] for vote in row["agents"]
        )

    assert not models.paid_twice
    assert len(models.asked_again) <= CONCURRENCY * sum(each.process.exitcode == KILLED for each in started)
    assert not query(store, "SELECT * FROM receipts")
    assert_learned_once(store)


def assert_learned_once(store):
    tries = query(store, "SELECT id, failed, listed, position FROM decisions ORDER BY position")
    assert sorted((id for id, _, listed, _ in tries if listed), key=int) == IDS
    assert {(bool(failed), bool(listed)) for _, failed, listed, _ in tries} <= {(True, False), (False, True)}
    events = query(store, "SELECT position, kind, subject FROM events ORDER BY position")
    assert [position for position, _, _ in events] == list(range(1, len(events) + 1))
    given = Counter(subject for _, kind, subject in events if kind == "feedback")
    assert {given[position] for _, _, listed, position in tries if listed} == {1}

    method = find_method("majority")
    with closing(Database(store)) as database, closing(StoredLog(database, "default")) as log:
        reputation = log.reputation(method)
        memory = reputation.exact()
        assert query(store, "SELECT COUNT(*) FROM snapshots") != [(0,)]
        assert memory.state == reputation.rebuild()
        assert [sum(each.asked.values()) for each in memory.activity.values()] == [len(tries)] * 3
        # What each process believed when it wrote a decision is what the log teaches up to there.
        records = [row.record for row in log.reader.rows(log.reader.listing(None))]
        replay = Ledger(method, None, reputation.ledger)
        for record in sorted(records, key=lambda each: each.position):
            replay.catch_up(database.read, record.position + (int(record.id) % 2 == 0))
            assert record.reputations == reputations_after(method, replay.state, record)
