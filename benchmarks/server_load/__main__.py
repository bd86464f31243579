"""Two servers on one PostgreSQL store, under load, with failing agents, clients that leave, and kills.

python -m benchmarks.server_load [--requests 100000] [--kills 5] [--timeout 2]

Everything runs on loopback, and the provider is simulated. It prints the tables of docs/benchmarks/server.md,
and exits with 1 if a check fails.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.server_load.checks import OUTCOMES, checks
from benchmarks.server_load.clients import FEEDBACK
from benchmarks.server_load.protocols import PATHS
from benchmarks.server_load.run import SAMPLES, measure
from tests.support.postgres import postgres_server


def table(head, rows):
    lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(head), *lines[1:]])


def summary(run):
    kinds, calls = run.told.kinds, run.calls
    return (
        f"The chats took {run.seconds:,.0f} s, with {run.kills} {'kill' if run.kills == 1 else 'kills'}."
        f" Of {run.requests:,}, {kinds['route']:,} went by `route`, {kinds['stream']:,} were streamed,"
        f" and {kinds['previous_response_id']:,} continued an earlier response.\n"
        f"Of {calls.total():,} calls to the provider, {calls['failed']:,} failed and {calls['hung']:,} hung."
    )


def checks_table(found):
    return table(
        ("Check", "Result"),
        [(name, result if holds else f"FAILED: {result}") for name, result, holds in found],
    )


def outcomes_table(outcomes):
    kinds, seen = (*PATHS, FEEDBACK), {outcome for _, outcome in outcomes}
    rows = [
        (OUTCOMES.get(outcome, outcome), *(f"{outcomes[kind, outcome]:,}" for kind in kinds))
        for outcome in (*OUTCOMES, *sorted(seen - OUTCOMES.keys()))
        if outcome in seen
    ]
    return table(("Outcome", *kinds), rows)


def memory_table(run):
    marks = (1, 10, 25, 50, 75, 90, 99, SAMPLES)
    return table(
        ("Chats so far", *(f"{mark * run.requests // SAMPLES:,}" for mark in marks)),
        [("The survivor's memory, MiB", *(f"{run.memory[mark - 1]:.1f}" for mark in marks))],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--requests", type=int, default=100_000, help="chats; feedback comes on top")
    parser.add_argument("--kills", type=int, default=5)
    parser.add_argument("--timeout", type=float, default=2.0, help="of a call; raise it on a busy machine")
    options = parser.parse_args()
    if options.requests < SAMPLES or options.requests % SAMPLES or options.kills < 1:
        parser.error(f"--requests must be a multiple of {SAMPLES}, and --kills at least 1")
    with postgres_server() as store, tempfile.TemporaryDirectory() as folder:
        run = measure(store, Path(folder), options.requests, options.kills, options.timeout)
    found = checks(run)
    print(summary(run), checks_table(found), outcomes_table(run.told.outcomes), memory_table(run), sep="\n\n")
    sys.exit(not all(check.holds for check in found))


if __name__ == "__main__":
    main()
