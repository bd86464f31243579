"""How long a large store of the first release takes to migrate. The answers are simulated.

python -m benchmarks.speed.upgrade [--rows 20000]

The first release's source is taken from the clone's history, and fills the store.
"""

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import NullPool, create_engine

from benchmarks.speed.measure import WEIGHIN, measure, write_rows
from benchmarks.speed.scaling import row
from tests.support.postgres import new_database, postgres_server
from weighin.store.database import Database, parse_address
from weighin.store.reader import Filter, LogReader

FIRST_RELEASE = "c1d88c3"


def first_release(folder):
    """The environment in which `python -m weighin` is that release."""
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "src"], cwd=Path(__file__).parents[2])
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    return os.environ | {"PYTHONPATH": str(folder / "src")}


def schema_of(store):
    with create_engine(parse_address(store), poolclass=NullPool).connect() as connection:
        return connection.exec_driver_sql("SELECT version_num FROM weighin_version").scalar_one()


def report(name, store, source, released):
    measure([*WEIGHIN, "decide", source, "--store", store], cwd=source.parent, env=released)
    before, started = schema_of(store), time.perf_counter()
    with closing(Database(store)) as database:
        seconds = time.perf_counter() - started
        found = LogReader(database, "default").count(Filter(search="question"))
    print(f"{name}, from schema {before} to {schema_of(store)}: {seconds:.1f} s")
    print(f"  a search then finds {found:,} decisions", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        released, source = first_release(folder), write_rows(folder / "rows.jsonl", map(row, range(rows)))
        report("SQLite", str(folder / "weighin.db"), source, released)
        with postgres_server() as url:
            report("PostgreSQL", new_database(url), source, released)


if __name__ == "__main__":
    main()
