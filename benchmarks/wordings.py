"""How many model-written replies in fourteen languages are read rightly, with no second call.

Usage: python -m benchmarks.wordings [SET ...] [--show]

A model wrote and labelled each set in `replies` without sight of the readers. The `seen` sets then shaped the
rules, and the `held-out` ones did not.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from weighin.core import InputError, Proposal, Round, Task
from weighin.core.lettering import options_of
from weighin.formats import grade_round, read_round
from weighin.formats.doubt import INFERRED
from weighin.methods.steps.rating_reader import read_ranking, read_scores

SETS = Path(__file__).with_name("replies")
PEERS = ["1", "2", "3"]


def outcome_of_reply(case):
    """How it was read, and whether the reader said that it had only inferred the answer."""
    row, right = case["row"], case["right"]
    lists = {name: tuple(row[name]) for name in ("choices", "scale", "candidates") if name in row}
    task = Task(row["prompt"], row["format"], schema=row.get("schema"), **lists)
    round = read_round(Round(task, (Proposal("m1", row["answers"]["m1"]),)))
    [proposal] = round.proposals
    if proposal.key is None:
        return ("right" if None in right else "unread"), False
    answer = options_of(task)[proposal.answer] if task.format == "choice" else proposal.answer
    by_value = task.format in ("math", "text") and any(is_graded_right(round, each) for each in right)
    return ("right" if answer in right or by_value else "misread"), INFERRED in proposal.notes


def is_graded_right(round, truth):
    try:
        return set(grade_round(round, truth).grades.values()) == {1}
    except InputError:
        return False


def outcome_of_rating(case):
    """A rating that is read only in part, and rightly so far, counts as unread."""
    if case["mode"] == "ranking":
        read, right = list(map(int, read_ranking(case["reply"], PEERS))), case["right"] or []
        is_part = read == right[: len(read)]
    else:
        scores, right = read_scores(case["reply"], PEERS), case["right"] or [None] * len(PEERS)
        read = [round(100 * scores[peer], 3) if peer in scores else None for peer in PEERS]
        is_part = all(each in (None, true) for each, true in zip(read, right, strict=True))
    return "right" if read == right else "unread" if is_part else "misread"


def measure(name, show=False):
    """The outcomes of one set: of all replies, by format, by language, and of the ratings."""
    tallies = defaultdict(Counter)
    for case in map(json.loads, (SETS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()):
        if "mode" in case:
            outcome, groups = outcome_of_rating(case), ["ratings"]
        else:
            language = "English" if case["lang"] == "en" else "other languages"
            outcome, is_inferred = outcome_of_reply(case)
            groups = ["all replies", language, case["row"]["format"], *["inferred"] * is_inferred]
        for group in groups:
            tallies[group][outcome] += 1
        if show and outcome != "right":
            print(f"    {outcome}: {case}")
    return tallies


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", default=sorted(path.stem for path in SETS.glob("*.jsonl")))
    parser.add_argument("--show", action="store_true", help="print each row that is not right")
    arguments = parser.parse_args()
    print("| Set | Part | Rows | Right | No vote | Misread |\n" + "|---" * 6 + "|")
    for name in arguments.sets:
        for group, tally in sorted(measure(name, arguments.show).items()):
            shares = (f"{tally[outcome] / tally.total():.1%}" for outcome in ("right", "unread", "misread"))
            print(f"| {name} | {group} | {tally.total()} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
