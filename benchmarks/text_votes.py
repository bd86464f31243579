"""What closeness adds to a vote among free-text answers.

Usage: python -m benchmarks.text_votes DATA
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.reading import rows
from weighin.core import Proposal, Round, Task, vote
from weighin.formats import grade_round, read_round

TUNED_ON = 400  # the first trivia questions shaped the reader, so they are left out


def rounds(folder, start=0):
    proposals = defaultdict(list)
    for reply in rows(folder / "responses.jsonl.gz"):
        proposals[reply["task"]].append(Proposal(reply["model"], reply["text"]))
    for row in list(rows(folder / "tasks.jsonl.gz"))[start:]:
        yield row, read_round(Round(Task(row["prompt"]), tuple(proposals[row["id"]])))


def short_answers(folder):
    graded = list(rounds(folder, TUNED_ON))
    right = Counter()
    for row, round in graded:
        grades = grade_round(round, row["gold"]).grades
        equal = dict.fromkeys(round.votes, 1.0)
        right["vote with closeness"] += grades.get(vote(round, equal), 0)
        right["vote on equal keys only"] += grades.get(vote(replace(round, closeness={}), equal), 0)
        right.update({agent: grades[key] for agent, key in round.votes.items()})
    for name, count in right.most_common():
        print(f"{name}: {count / len(graded):.1%} of {len(graded)}")


def long_answers(folder):
    support = {
        (row["id"], agent): sum(round.agreement(key, other) for other in round.votes.values())
        for row, round in rounds(folder)
        for agent, key in round.votes.items()
    }
    agreed = [
        (support[r["task"], r["model"]] > support[r["task"], r["other"]]) == (r["preference"] == "model")
        for r in rows(folder / "ratings.jsonl.gz")
        if r["rater"] == "human" and r["preference"] != "tie"
    ]
    print(f"people prefer the essay nearer to the others: {fmean(agreed):.1%} of {len(agreed)} judgements")


if __name__ == "__main__":
    recordings = Path(sys.argv[1]) / "recordings"
    short_answers(recordings / "peer-triviaqa")
    long_answers(recordings / "peer-vicuna80")
