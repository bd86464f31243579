"""Ten times the rows, ten times the stored history, and late feedback. The answers are simulated.

python -m benchmarks.speed.scaling [--rows 100000]
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.speed.measure import WEIGHIN, measure, write_rows
from weighin import Team
from weighin.core import seeded

RUNS = 3
TIMED_DECISIONS = 1000


def row(number):
    """Ten agents, right from 90% to 45% of the time."""
    chance = seeded(number)
    letters = {
        f"agent-{n}": "A" if chance.random() < 0.9 - n / 20 else chance.choice("BCD") for n in range(10)
    }
    answers = {agent: f"The answer is {letter}." for agent, letter in letters.items()}
    return {"id": str(number), "prompt": f"Question {number}", "choices": list("wxyz"), "answers": answers}


def fill(folder, rows):
    source, store = write_rows(folder / f"{rows}.jsonl", map(row, range(rows))), folder / f"{rows}.db"
    cost = measure([*WEIGHIN, "decide", source, "--store", store, "--output", folder / "out.csv"], cwd=folder)
    return {
        "whole file, s": cost.seconds,
        "whole file, peak MB": cost.peak_megabytes,
        "store, MB": store.stat().st_size / 2**20,
    }


def visit(folder, rows, run):
    """What the store costs once it is full."""
    store, fresh = folder / f"{rows}.db", rows + run * (TIMED_DECISIONS + 1)
    one = write_rows(folder / "one.jsonl", [row(fresh)])
    start = measure([*WEIGHIN, "decide", one, "--store", store], cwd=folder)
    with Team(store=store) as team:
        waits = [timed(team.decide, row(fresh + n + 1)) for n in range(TIMED_DECISIONS)]
        in_process = timed(team.feedback, str(RUNS + run), "B") + timed(team.decide, row(fresh - 1))
    feedback = [*WEIGHIN, "feedback", "--truth", "B", "--store", store]
    return {
        "one more row in a new process, s": start.seconds,
        "one more row, peak MB": start.peak_megabytes,
        "one decision, median ms": 1000 * median(waits),
        "old feedback, and the next decision, ms": 1000 * in_process,
        "feedback on one of the first, s": measure([*feedback, run], cwd=folder).seconds,
        # The dearest kind: every later round is learned again.
        "feedback 490 decisions late, s": measure(
            [*feedback, fresh + TIMED_DECISIONS - 490], cwd=folder
        ).seconds,
        # It waits until the feedback on the first decisions has been learned through the whole log.
        "weighin agents after that, s": measure([*WEIGHIN, "agents", "--store", store], cwd=folder).seconds,
        "weighin agents, s": measure([*WEIGHIN, "agents", "--store", store], cwd=folder).seconds,
    }


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    many = parser.parse_args().rows
    sizes = (many // 10, many)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        figures = {rows: fill(folder, rows) for rows in sizes}
        visits = [{rows: visit(folder, rows, run) for rows in sizes} for run in range(RUNS)]
    for rows in sizes:
        figures[rows] |= {what: median(each[rows][what] for each in visits) for what in visits[0][rows]}
    small, large = figures.values()
    print(f"{'rows':42}{sizes[0]:>9,}{sizes[1]:>9,}    ratio")
    for what in small:
        print(f"{what:42}{small[what]:9.2f}{large[what]:9.2f}{large[what] / small[what]:9.2f}")


if __name__ == "__main__":
    main()
