"""Questions with every model's answer, from recordings. Only their tuning halves are read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random
from string import ascii_uppercase

import numpy as np

from weighin.bench.datasets.graded import GradedTask, load_dataset
from weighin.bench.datasets.labelled import find_recording, load_labelled
from weighin.core import Task
from weighin.providers.recording import find_rows, read_rows

# How often a recorded stream comes from each. All other recordings are kept for measuring.
MIXED, SCORED = "mixed", "scored"
SOURCES = {
    "math-l5": 14,
    "gsm8k": 9,
    "cruxeval": 14,
    "mmlu-pro": 14,
    MIXED: 7,
    "mmlu-helm": 6,
    "logic-grid-spp": 2,
    "peer-math": 2,
    "peer-gsm8k": 1,
    "humaneval-2023": 1,
    "humaneval-runs": 1,
    "judge-toxicity": 12,
    "goemotions": 6,
    SCORED: 9,
}
_MOST_TASKS = 3000


@dataclass(frozen=True, slots=True)
class Question:
    task: Task
    answers: Sequence[str | None]  # keys, by model
    grades: Mapping[str, float]  # by key; it may hold answers that no model gave
    closeness: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    ratings: Sequence[tuple[int, int, float]] = ()  # rater, rated model, score
    # Where answers have parts: each answer's, by key, and the truth's. A part is a place and its value.
    parts: Mapping[str, frozenset[tuple[object, object]]] = field(default_factory=dict)
    true_parts: frozenset[tuple[object, object]] = frozenset()

    def grade_by_parts(self, keys: Sequence[str]) -> float:
        """The chance that a plain vote on each part of these answers is wholly right; -1 without parts."""
        if not self.parts:
            return -1.0
        truth = self.true_parts
        votes = Counter(part for key in keys for part in self.parts.get(key, [(n, key) for n, _ in truth]))
        if self.task.format == "labels":
            carried = {part for part, count in votes.items() if count > len(keys) / 2}
            return float((carried or {part for part, _ in votes.most_common(1)}) == truth)
        grade = 1.0
        for part in truth:
            counts = [count for (place, _), count in votes.items() if place == part[0]]
            grade *= (votes[part] == max(counts)) / counts.count(max(counts))
        return grade


@dataclass(frozen=True)
class Pool:
    """Some models, and the questions that they answered in the order of a stream."""

    questions: Sequence[Question]
    groups: Sequence[str]  # by model

    def accuracy(self) -> list[float]:
        grades = [[each.grades.get(key or "", 0.0) for key in each.answers] for each in self.questions[:60]]
        return list(np.mean(grades, 0))


def recorded(data: Path, length: int, chance: Random) -> Pool:
    name = chance.choices(list(SOURCES), list(SOURCES.values()))[0]
    if name == MIXED:
        return _mixed(data, length, chance)
    if name == SCORED:
        return _cut_scores(data, length, chance)
    pool, _ = _read(data, name)
    return Pool(_drawn(pool.questions, length, chance), pool.groups)


def read_all(data: Path) -> None:
    for name in SOURCES.keys() - {MIXED, SCORED}:
        _read(data, name)


def lettered(labels: int, domain: str, set_name: str = "") -> Task:
    return Task("", "choice", "", domain, tuple(f"{set_name} {n:02}" for n in range(labels)))


def _drawn(questions: Sequence[Question], length: int, chance: Random) -> list[Question]:
    drawn: list[Question] = []
    while len(drawn) < length:
        drawn += chance.sample(questions, min(len(questions), length - len(drawn)))
    if chance.random() < 0.15:
        drawn.sort(key=lambda each: each.task.domain)
    return drawn


@cache
def _read(data: Path, name: str) -> tuple[Pool, list[str]]:
    dataset = load_dataset(find_recording(name, data), "tune", limit=_MOST_TASKS)
    models = [
        m for m in dataset.groups if sum(m in each.answers for each in dataset.tasks) > len(dataset.tasks) / 2
    ]
    questions = [_question(each, models) for each in dataset.tasks]
    return Pool(questions, [dataset.groups[model] for model in models]), models


def _question(graded: GradedTask, models: Sequence[str]) -> Question:
    by_key: dict[str, list[float]] = {}
    for answer in graded.answers.values():
        if answer.key is not None:
            by_key.setdefault(answer.key, []).append(answer.grade)
    task = graded.task
    grades = {key: sum(each) / len(each) for key, each in by_key.items()}
    return Question(
        Task("", task.format, "", task.domain, task.choices),
        [graded.answers[model].key if model in graded.answers else None for model in models],
        grades,
        graded.closeness,
        [
            (models.index(r.rater), models.index(r.agent), r.score)
            for r in graded.ratings
            if r.rater in models
        ],
        {a.key: _labels(a.value) for a in graded.answers.values() if a.key and task.format == "labels"},
        _labels(graded.truth) if task.format == "labels" else frozenset(),
    )


def _labels(answer: Sequence[str]) -> frozenset[tuple[object, object]]:
    return frozenset((label, 0) for label in answer)


def _mixed(data: Path, length: int, chance: Random) -> Pool:
    """Several kinds of task in one stream, in batches or shuffled, with or without their domains."""
    names = chance.sample(["math-l5", "gsm8k", "cruxeval"], chance.choice([2, 3]))
    pools = {name: _read(data, name) for name in names}
    shared = sorted(set.intersection(*(set(models) for _, models in pools.values())))
    named, questions = chance.random() < 0.6, []
    for name, (pool, models) in pools.items():
        places = [models.index(model) for model in shared]
        for each in _drawn(pool.questions, length // len(names) + 1, chance):
            task = Task("", each.task.format, domain=name if named else "general")
            questions.append(Question(task, [each.answers[place] for place in places], each.grades))
    if chance.random() < 0.6:
        chance.shuffle(questions)
    return Pool(questions[:length], [pool.groups[place] for place in places])


@cache
def _scores(data: Path, name: str) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Judges' scores by task, the people's, and each task's subject."""
    folder = find_recording(name, data)
    recording = load_labelled(folder)
    subjects = {str(row["id"]): row["subject"] for row in read_rows(find_rows(folder, "tasks"), "id")}

    def score(task: str, model: str) -> float:
        try:
            return float(recording.responses[task][model].text)
        except (KeyError, ValueError):
            return np.nan

    ids = recording.ids("tune")
    given = np.array([[score(task, model) for model in recording.groups] for task in ids])
    return (
        given,
        np.array([float(recording.examples[task].truth) for task in ids]),
        [subjects[i] for i in ids],
    )


def _cut_scores(data: Path, length: int, chance: Random) -> Pool:
    """Real judges' scores, cut into two or three labels. The people's cut need not be the judges'."""
    given, gold, subjects = _scores(data, "judge-summaries" if chance.random() < 0.9 else "judge-simplicity")
    shares = np.sort([chance.uniform(0.15, 0.75) for _ in range(chance.choice([1, 1, 2]))])
    bias = chance.uniform(0, 0.2)

    def cut(scores: np.ndarray, spread: float) -> np.ndarray:
        moved = np.clip(shares + chance.gauss(0, spread), 0.03, 0.9)
        return np.searchsorted(np.nanquantile(scores, moved), scores)

    truths, labels = cut(gold, 0), np.array([cut(each, bias) for each in given.T]).T
    named, size = chance.random() < 0.6, len(shares) + 1
    tasks = {subject: lettered(size, subject if named else "general") for subject in set(subjects)}
    rows = chance.choices(range(len(gold)), k=length)
    questions = [
        Question(
            tasks[subjects[row]],
            [
                None if np.isnan(s) else ascii_uppercase[n]
                for s, n in zip(given[row], labels[row], strict=True)
            ],
            {ascii_uppercase[n]: float(n == truths[row]) for n in range(size)},
        )
        for row in rows
    ]
    return Pool(questions, [f"judge {n}" for n in range(given.shape[1])])
