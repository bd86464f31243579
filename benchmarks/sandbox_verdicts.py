"""Does the sandbox judge code as its authors' own test runs did?

python benchmarks/sandbox_verdicts.py DATA
"""

import gzip
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from weighin.core import Task
from weighin.formats import find_format


def rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def passes(prompt: str, replies: list[str], tests: str) -> list[bool]:
    """Whether each reply, read as any other would be, passes the tests."""
    code, task = find_format("code"), Task(prompt, "code")
    answers = [code.read(task, reply) for reply in replies]
    readable = [answer for answer in answers if answer is not None]
    grades = dict(zip(readable, code.grade(task, readable, tests), strict=True))
    return [grades.get(answer) == 1 for answer in answers]


def humaneval(data: Path, step: int = 1) -> Iterator[tuple[str, bool]]:
    for row in rows(data / "tasks/humaneval.jsonl.gz")[::step]:
        yield row["task_id"], passes(row["prompt"], [row["canonical_solution"]], row["test"])[0]


def humaneval_pro(data: Path, step: int = 1) -> Iterator[tuple[str, bool]]:
    for row in rows(data / "tasks/humaneval_pro.jsonl.gz")[::step]:
        prompt = f"{row['raw_problem']}\n{row['new_problem']}"
        reply = f"{row['raw_problem']}{row['raw_solution']}\n{row['new_problem']}{row['new_solution']}"
        yield str(row["id"]), passes(prompt, [reply], row["test_code"])[0]


def recorded_runs(data: Path, step: int = 1) -> Iterator[tuple[str, bool]]:
    """For each recorded reply, whether our verdict is the upstream one."""
    folder = data / "recordings/humaneval-runs"
    by_task = defaultdict(list)
    for reply in rows(folder / "responses.jsonl.gz"):
        by_task[reply["task"]].append(reply)
    for task in rows(folder / "tasks.jsonl.gz")[::step]:
        replies = by_task[task["id"]]
        verdicts = passes(task["prompt"], [reply["text"] for reply in replies], task["tests"])
        for reply, ours in zip(replies, verdicts, strict=True):
            name = f"{task['id']} {reply['model']}#{reply['sample']} ({'passes' if ours else 'fails'} here)"
            yield name, ours == reply["upstream_correct"]


def main(data: Path) -> None:
    for title, check in (
        ("HumanEval reference solutions that pass", humaneval),
        ("HumanEval Pro reference solutions that pass", humaneval_pro),
        ("humaneval-runs verdicts that agree with upstream", recorded_runs),
    ):
        before = sum(os.times()[:4])
        results = list(check(data))
        good = sum(ok for _, ok in results)
        seconds = sum(os.times()[:4]) - before
        print(f"{title}: {good} of {len(results)} ({good / len(results):.2%}), {seconds:.0f} s of CPU")
        print("".join(f"  not {name}\n" for name, ok in results if not ok), end="", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
