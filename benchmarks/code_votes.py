"""What running programs adds to a vote among them, and what the prompt's examples cost.

python -m benchmarks.code_votes DATA
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from weighin.bench.datasets.graded import load_dataset
from weighin.bench.stats import paired, percent
from weighin.formats.code.extract import extract
from weighin.formats.code.spec import read_spec
from weighin.formats.code.syntax import fingerprint


def voted(ballots):
    """The chance that a plain vote among (key, grade) pairs is right, since ties go by lot."""
    counts = Counter(key for key, _ in ballots if key is not None)
    most = max(counts.values(), default=-1)
    return fmean([grade for key, grade in ballots if counts[key] == most] or [0])


def code_of(graded, answer):
    program = extract(read_spec(graded.task.prompt), answer.text)
    return program and fingerprint(program)


def samples_of_one_model(dataset):
    teams = defaultdict(list)
    for sample, model in dataset.groups.items():
        teams[model].append(sample)
    ids = [graded.task.id for graded in dataset.tasks]
    for model, samples in teams.items():
        rounds = [(graded, [graded.answers[each] for each in samples]) for graded in dataset.tasks]
        one = [fmean(a.grade for a in answers) for _, answers in rounds]
        by_code = [voted([(code_of(graded, a), a.grade) for a in answers]) for graded, answers in rounds]
        by_behaviour = [voted([(a.key, a.grade) for a in answers]) for _, answers in rounds]
        best = [max(a.grade for a in answers) for _, answers in rounds]
        print(
            f"{model}: one sample {fmean(one):.1%}, vote of {len(samples)} by code {fmean(by_code):.1%}, "
            f"by behaviour {fmean(by_behaviour):.1%} ({percent(paired(by_behaviour, by_code, ids), '+')}), "
            f"any sample {fmean(best):.1%}"
        )


def lost_votes(dataset):
    programs = [(s.task.id, a) for s in dataset.tasks for a in s.answers.values() if a.value is not None]
    for grade, kind in enumerate(("wrong", "right")):
        graded = [(task, answer) for task, answer in programs if answer.grade == grade]
        lost = Counter(task for task, answer in graded if answer.key is None)
        print(f"{dataset.name}: {lost.total()} of {len(graded)} {kind} programs lose their vote", end="; ")
        print("most on", ", ".join(f"{task} ({count})" for task, count in lost.most_common(3)))


if __name__ == "__main__":
    recordings = Path(sys.argv[1]) / "recordings"
    samples_of_one_model(load_dataset(recordings / "humaneval-runs"))
    lost_votes(load_dataset(recordings / "humaneval-2025"))
