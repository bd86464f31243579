"""Batches of rows that say which they are, and commands that run beside the test and can be killed.

A command is forked from a server that has imported weighin already, so a test can afford dozens.
"""

import atexit
import json
import multiprocessing
import os
import re
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from tests.support.provider import completion

FEE = 0.01
PRICED = "price = { input = 0, output = 1000 }\nmax_tokens = 10"  # a whole reply costs FEE
PATIENCE = 120  # seconds; only a hang takes as long

_PRELOADED = (
    "weighin.cli weighin.cli.batch weighin.store.log weighin.store.claims weighin.providers.endpoint"
    " sqlalchemy.dialects.sqlite sqlalchemy.dialects.postgresql alembic.command psycopg aiohttp.web pytest"
)


def numbered_rows(numbers):
    return [{"id": str(n), "prompt": f"Say {n}", "format": "math"} for n in numbers]


def number_in(body):
    return int(re.search(r"Say (\d+)", body["messages"][-1]["content"])[1])


def echo(body):
    return completion(f"Answer: {number_in(body)}", usage=(5, 10))


def calls(provider):
    return Counter((request.body["model"], number_in(request.body)) for request in provider.requests)


def wait_until(happened):
    deadline = time.monotonic() + PATIENCE
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def query(store, sql):
    from weighin.store.database import Database

    with closing(Database(store)) as database, database.read() as connection:
        return [tuple(row) for row in connection.exec_driver_sql(sql)]


def counted_as_spent(store, team="default"):
    from weighin.store.commits import CommitQueue
    from weighin.store.database import Database
    from weighin.store.spending import TotalBudget

    with closing(Database(store)) as database:
        return TotalBudget(CommitQueue(database), team, 0).spent()


class Command:
    """`weighin` with these arguments. `setup` is Python for its process to run first."""

    def __init__(self, folder, name, arguments, setup):
        self._out, self._err = folder / f"{name}.out", folder / f"{name}.err"
        self._out.touch()
        self._err.touch()
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_PRELOADED.split())
        details = folder, [str(each) for each in arguments], setup, self._out, self._err
        self.process = context.Process(target=_run, args=details)
        self.process.start()

    @property
    def rows(self):
        """Those that it has printed whole."""
        return [json.loads(line) for line in self._out.read_text().split("\n")[:-1]]

    @property
    def err(self):
        return self._err.read_text()

    @property
    def has_ended(self):
        return not self.process.is_alive()

    def signal(self, number):
        if not self.has_ended:
            os.kill(self.process.pid, number)

    def wait(self, *codes):
        """Until it ends, with one of these exit codes or else with 0."""
        self.process.join(PATIENCE)
        assert "Traceback" not in self.err, self.err
        assert self.process.exitcode in (codes or (0,)), self.err
        return self


@contextmanager
def commands(folder):
    """Yields a function that starts one. None outlives the block."""
    started, names = [], count()

    def start(*arguments, setup=""):
        started.append(Command(folder, f"command-{next(names)}", arguments, setup))
        return started[-1]

    try:
        yield start
    finally:
        for command in started:
            command.process.kill()
            command.process.join()


def _run(folder, arguments, setup, out, err):
    from weighin.cli import main

    os.chdir(folder)
    os.environ["WEIGHIN_CACHE"] = str(Path(folder, "cache"))
    for descriptor, path in ((1, out), (2, err)):
        os.dup2(os.open(path, os.O_WRONLY), descriptor)
    sys.argv = ["weighin", *arguments]
    try:
        exec(setup, {})
        main()
    finally:
        atexit._run_exitfuncs()  # multiprocessing would skip them
