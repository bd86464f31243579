"""The rare and slow jobs on a large store of simulated answers, each timed once through `Team`.

python -m benchmarks.speed.upkeep [--rows 100000]
"""

import argparse
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.speed.scaling import fill, row, timed
from weighin import Team

SAMPLE, RECENT = 300, 500


def report(what, work):
    print(f"{what:44}{timed(work):8.1f} s", flush=True)


def drop_snapshots(store):
    """An upgrade that changes the rules leaves none that can be used."""
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("DELETE FROM snapshots")


def visit(team, rows):
    report("learning the whole log again", lambda: team.decide(row(rows)))
    report("explaining a decision in the middle", lambda: team.explain(str(rows // 2)))
    report(f"explaining one {RECENT} back", lambda: team.explain(str(rows - RECENT)))
    report("exporting every row", team.export)
    report("forgetting one decision", lambda: team.forget("0"))
    drawn = []
    report(f"drawing an audit's sample of {SAMPLE}", lambda: drawn.extend(team.audit(sample=SAMPLE, seed=0)))
    for each in drawn:
        team.feedback(each["ref"], "A")
    report("its first report", lambda: team.audit(max_error=0.05))
    report("a later report", lambda: team.audit(max_error=0.05))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    if rows < RECENT:
        parser.error(f"--rows must be at least {RECENT}")
    with tempfile.TemporaryDirectory() as name:
        store = Path(name, f"{rows}.db")
        fill(Path(name), rows)
        drop_snapshots(store)
        with Team(store=store) as team:
            visit(team, rows)


if __name__ == "__main__":
    main()
