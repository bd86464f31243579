"""What the full-text index costs a decision and the store, and how long a search of a large store takes.

python -m benchmarks.speed.search DATA [--rows 100000]

The texts are recorded GSM8K questions and replies. The large store has only what a search reads.
"""

import argparse
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

import psutil
import psycopg

from benchmarks.speed.formats import rows_of
from tests.support.postgres import new_database, postgres_server
from weighin import Team
from weighin.bench.datasets.labelled import find_recording
from weighin.store import writer
from weighin.store.database import Database
from weighin.store.reader import Filter, LogReader, searchable
from weighin.store.tables import decisions
from weighin.store.words import words_of

DECISIONS, BLOCK = 400, 50
SEARCHES = ("zyzzyva", "marbles", "the", "t", '"how many more"', "how many eggs does she")
VISITS = 5
_servers = []
_LIST = decisions.insert().inline()


def size(database):
    if database.is_sqlite:
        database.purge()
        return Path(database.label).stat().st_size
    with database.read() as connection:
        connection = connection.execution_options(isolation_level="AUTOCOMMIT")
        connection.exec_driver_sql("VACUUM FULL")
        return connection.exec_driver_sql("SELECT pg_database_size(current_database())").scalar()


def cost_of_indexing(new_store, rows):
    """The ms of CPU and the kB for each decision, without the index and with it, by turns."""
    with Team(store=new_store()) as plain, Team(store=new_store()) as indexed:
        seconds, databases = [0.0, 0.0], [team._team.log.database for team in (plain, indexed)]
        databases[0].search_index.add = lambda *_: None
        with Team() as warm:  # the first reading of a reply is the dearest
            for row in rows:
                warm.decide(row)
        empty = list(map(size, databases))
        for start in range(0, len(rows), BLOCK):
            turns = [(0, plain), (1, indexed)]
            for side, team in turns if start // BLOCK % 2 else reversed(turns):
                with patch.object(writer, "words_in", writer.words_in if side else lambda _: []):
                    started = cpu_seconds()
                    for row in rows[start : start + BLOCK]:
                        team.decide(row)
                    seconds[side] += cpu_seconds() - started
        grown = [size(database) - before for database, before in zip(databases, empty, strict=True)]
    return [1000 * each / len(rows) for each in seconds], [each / len(rows) / 1000 for each in grown]


def fill(database, rows, count):
    texts = [(row["prompt"], row["answers"][f"agent-{seat}"]) for seat in range(3) for row in rows]
    known = [(searchable(prompt), words_of(f"{prompt} {reply}")) for prompt, reply in texts]
    same = {"team": "default", "ledger": 1, "at": 0, "domain": "", "confidence": 1, "listed": True}
    same |= {"forgotten": False, "failed": False}
    numbered = enumerate(islice(cycle(known), count), 1)
    while block := list(islice(numbered, 500)):
        with database.write() as transaction:
            for seq, (start, words) in block:
                transaction.run(_LIST, seq=seq, position=seq, ref=str(seq), id=str(seq), search=start, **same)
                database.search_index.add(transaction, seq, [str(seq), *words])
    with database.write() as transaction:
        if not database.is_sqlite:
            transaction.connection.exec_driver_sql("ANALYZE")  # as autovacuum would have


def cpu_seconds():
    """Of this process, and of the PostgreSQL server that it started."""
    seconds = time.process_time()
    for process in (each for server in _servers for each in (server, *server.children())):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def timed(work, times=1):
    started = cpu_seconds()
    for _ in range(times):
        work()
    return 1000 * (cpu_seconds() - started) / times


def forgetting(database):
    """The ms that forgetting one decision spends on the index: as a reader, and then while writers wait."""
    index, entries = database.search_index, {}

    def read():
        with database.read() as connection:
            entries.update(index.entries(connection, [7]))

    def write():
        with database.write() as transaction:
            index.remove(transaction, [7], entries)
            index.compact(transaction)

    return timed(read), timed(write)


def report(name, new_store, rows, count):
    three = [row | {"answers": dict(islice(row["answers"].items(), 3))} for row in rows[:DECISIONS]]
    cpu, kilobytes = cost_of_indexing(new_store, three)
    print(f"{name}, {DECISIONS} decisions of three replies, without the index and with it")
    print(f"  ms of CPU {cpu[0]:.2f} {cpu[1]:.2f}, kB {kilobytes[0]:.2f} {kilobytes[1]:.2f}")
    with closing(Database(new_store())) as database:
        fill(database, rows, count)
        print(f"{name}, {count} decisions: matches, and ms of CPU to count them (mean of {VISITS})")
        for search in SEARCHES:
            matches = partial(LogReader(database, "default").count, Filter(search))
            print(f"  {search:26}{matches():8}{timed(matches, VISITS):8.0f}", flush=True)
        print("  forgetting one: ms of CPU to read {:.0f}, to write {:.0f}".format(*forgetting(database)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    given = parser.parse_args()
    rows = list(rows_of(find_recording("gsm8k", given.data), "math"))
    with tempfile.TemporaryDirectory() as folder:
        report("SQLite", lambda: f"{tempfile.mkdtemp(dir=folder)}/weighin.db", rows, given.rows)
    with postgres_server() as url:
        with psycopg.connect(url) as connection:
            _servers.append(psutil.Process(connection.info.backend_pid).parent())
        report("PostgreSQL", partial(new_database, url), rows, given.rows)


if __name__ == "__main__":
    main()
