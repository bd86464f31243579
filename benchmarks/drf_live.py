"""Score the output of `weighin run --json` on the first questions of GSM8K.

python -m benchmarks.drf_live DATA DECISIONS.jsonl
"""

import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from benchmarks.peer_ratings import pairs_in_order
from weighin.core import Task
from weighin.formats import find_format
from weighin.providers.recording import read_rows


def is_right(row, answer):
    truth = row["answer"].rpartition("####")[2].strip()
    return answer is not None and find_format("math").grade(Task(row["question"]), [answer], truth) == [1]


def plain_vote(row, answers):
    """The chance that a plain vote is right. With so few voters most votes tie, and go by lot."""
    counts = Counter(answer for answer in answers if answer is not None)
    tied = [answer for answer, count in counts.items() if count == max(counts.values())]
    return fmean(is_right(row, answer) for answer in tied) if tied else 0


def main(data, output):
    decisions = list(read_rows(output))
    questions = list(read_rows(data / "tasks/gsm8k_test.jsonl.gz"))[: len(decisions)]
    team, alone, read, cut, last = Counter(), Counter(), Counter(), Counter(), {}
    for row, decision in zip(questions, decisions, strict=True):
        answers = {agent["name"]: agent["answer"] for agent in decision["agents"]}
        team["the team's decision"] += is_right(row, decision["answer"])
        team["a plain vote, on average over its ties"] += plain_vote(row, answers.values())
        team["any agent"] += any(is_right(row, answer) for answer in answers.values())
        for agent in decision["agents"]:
            alone[agent["name"]] += is_right(row, agent["answer"])
            read[agent["name"]] += agent["answer"] is not None
            cut[agent["name"]] += any(note.startswith("cut off") for note in agent["notes"])
            last[agent["name"]] = agent["reputation"]

    print(f"{len(decisions)} questions, {sum(each['usage']['calls'] for each in decisions)} calls")
    for name, right in team.items():
        print(f"  {name}: {right:.3g} right")
    for name, right in alone.most_common():
        replies = f"{right} right, {read[name]} read, {cut[name]} cut off"
        print(f"  {name}: {replies}, last reputation {last[name]:.2f}")
    print(f"  {pairs_in_order(alone, last)}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
