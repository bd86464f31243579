"""DRF on real peer ratings, through the CLI and with no truth in its rows.

python -m benchmarks.peer_ratings DATA
"""

import json
import subprocess
import sys
from collections import defaultdict
from itertools import permutations
from pathlib import Path
from statistics import fmean

from weighin.bench.datasets.labelled import load_labelled
from weighin.bench.stats import calibration_error, paired, percent
from weighin.formats import find_format
from weighin.providers.recording import read_rows

RUNS = (("majority", "single"), ("drf", "single"), ("drf", "triple"), ("drf-as-printed", "single"))


def rows_of(folder, recording, mode):
    """Rows for `weighin decide`. In `single` mode a rater saw one answer at a time; in `triple`, three."""
    ratings = defaultdict(list)
    for row in read_rows(folder / "ratings.jsonl.gz"):
        if row["mode"] == mode:
            score = (row["score"] - 1) / (row["scale_max"] - 1)
            ratings[row["task"]].append({"rater": row["rater"], "agent": row["model"], "score": score})
    for id, example in recording.examples.items():
        answers = [{"agent": model, "text": reply.text} for model, reply in recording.responses[id].items()]
        yield {
            "id": id,
            "prompt": example.task.prompt,
            "format": "math",
            "answers": answers,
            "ratings": ratings[id],
        }


def decide(rows, method):
    command = [sys.executable, "-m", "weighin", "decide", "-", "--method", method, "--json"]
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    done = subprocess.run(command, input=lines, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def is_right(example, answer):
    return answer is not None and find_format("math").grade(example.task, [answer], example.truth)[0] == 1


def describe_ratings(rows, alone):
    """The mean rating that peers gave each model's right answers, and its wrong ones."""
    received = defaultdict(list)
    for place, row in enumerate(rows):
        for rating in row["ratings"]:
            if rating["rater"] != rating["agent"]:
                received[rating["agent"], alone[rating["agent"]][place]].append(rating["score"])
    return ", ".join(
        f"{fmean(received[name, True]):.2f} / {fmean(received[name, False]):.2f}" for name in alone
    )


def pairs_in_order(accuracy, reputation):
    """Of the pairs of agents that differ in accuracy, those that reputation orders the same way."""
    pairs = [(one, other) for one, other in permutations(accuracy, 2) if accuracy[one] > accuracy[other]]
    return (
        f"{sum(reputation[one] > reputation[other] for one, other in pairs)} of {len(pairs)} pairs in order"
    )


def report(folder):
    recording = load_labelled(folder)
    examples, ids = list(recording.examples.values()), list(recording.examples)
    runs = {(method, mode): decide(rows_of(folder, recording, mode), method) for method, mode in RUNS}
    right = {
        run: [is_right(i, d["answer"]) for i, d in zip(examples, made, strict=True)]
        for run, made in runs.items()
    }
    alone = defaultdict(list)
    for example, decision in zip(examples, runs[RUNS[0]], strict=True):
        for agent in decision["agents"]:
            alone[agent["name"]].append(is_right(example, agent["answer"]))
    ranked = sorted(alone, key=lambda name: -fmean(alone[name]))
    alone = {name: alone[name] for name in ranked}
    accuracy = {name: fmean(alone[name]) for name in ranked}
    print(f"{folder.name}, {len(ids)} tasks:", ", ".join(f"{name} {accuracy[name]:.1%}" for name in ranked))
    for mode in ("single", "triple"):
        print(f"  {mode} ratings, right / wrong: {describe_ratings(rows_of(folder, recording, mode), alone)}")

    for run, decisions in runs.items():
        over = [percent(paired(right[run], other, ids), "+") for other in (right[RUNS[0]], alone[ranked[0]])]
        error = calibration_error([decision["confidence"] for decision in decisions], right[run])
        print(f"  {run[0]}, {run[1]} ratings: {fmean(right[run]):.1%} right, calibration error {error:.3f}")
        print(f"    over the plain vote {over[0]}, over the best agent {over[1]}")
        history = [{agent["name"]: agent["reputation"] for agent in each["agents"]} for each in decisions]
        mean = {name: fmean(step[name] for step in history) for name in ranked}
        for label, values in (("last", history[-1]), ("mean", mean)):
            shown = " ".join(f"{values[name]:.3f}" for name in ranked)
            print(f"    {label} reputation {shown}: {pairs_in_order(accuracy, values)}")


if __name__ == "__main__":
    for name in ("peer-gsm8k", "peer-math"):
        report(Path(sys.argv[1]) / "recordings" / name)
