"""Simulated teams, far more varied than the recordings: any number of labels, shared biases, lone experts."""

from itertools import combinations
from random import Random
from string import ascii_uppercase

import numpy as np

from training.auto.questions import Pool, Question, lettered
from weighin.core import Task

_MODELS = 14


def simulated(length: int, textbook: bool, chance: Random) -> Pool:
    """In a `textbook` team, mistakes are independent."""
    rng = np.random.default_rng(chance.getrandbits(64))
    families = rng.integers(0, chance.choice([3, 8, 40]), _MODELS)
    declared = chance.random() < 0.4 and not textbook
    groups = [f"family {each}" for each in (families if declared else range(_MODELS))]
    domains = _domains(length, rng)
    weights = [18, 22, 60, 0] if textbook else [47, 12, 17, 24]
    kind = chance.choices(["labels", "options", "open", "parts"], weights)[0]
    if kind == "parts":
        return Pool(_in_parts(domains, families, rng), groups)

    size = chance.randint(3, 12) if kind == "open" else chance.choice([2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 8, 12])
    if textbook:
        said, truths = _independent(domains, size, rng)
    else:
        said, truths = _choices(domains, families, size, kind == "labels", rng)
    keys = np.array(list(ascii_uppercase), object)[said]
    if kind == "open":  # some answers tempt several models, and other wrong ones are each model's own
        scattered = (said != truths[:, None]) & (rng.random(said.shape) < rng.uniform(-0.6, 1.3))
        keys = np.where(scattered, np.array([f"own {n}" for n in range(_MODELS)], object), keys)
    keys[rng.random(said.shape) < rng.beta(0.15, 4, _MODELS) * (rng.random() < 0.3)] = None
    repeated = kind == "labels" or chance.random() < 0.3
    questions = []
    for number, (domain, answers, truth) in enumerate(zip(domains, keys.tolist(), truths, strict=True)):
        name, options = f"domain {domain}", "" if repeated else str(number)
        task = Task("", "math", "", name) if kind == "open" else lettered(size, name, options)
        grades = dict.fromkeys([*ascii_uppercase[:size], *filter(None, answers)], 0.0)
        questions.append(Question(task, answers, grades | {ascii_uppercase[truth]: 1.0}))
    if kind == "open" and chance.random() < (0.06 if textbook else 0.35):
        often = chance.uniform(0.1, 0.9)
        questions = [_reworded(each, often, chance) for each in questions]
    return Pool(questions, groups)


def _reworded(question: Question, often: float, chance: Random) -> Question:
    """Free text, in which one answer has several wordings, and different answers share some words."""
    meanings = {
        (f"{key} by {model}" if chance.random() < often else key): key
        for model, key in enumerate(question.answers)
        if key
    }
    worded = [
        key and (own if (own := f"{key} by {model}") in meanings else key)
        for model, key in enumerate(question.answers)
    ]
    closeness: dict[str, dict[str, float]] = {key: {} for key in meanings}
    for one, other in combinations(meanings, 2):
        near = (
            chance.uniform(0.1, 0.95)
            if meanings[one] == meanings[other]
            else max(0, chance.uniform(-1, often))
        )
        closeness[one][other] = closeness[other][one] = near
    grades = {key: question.grades[meaning] for key, meaning in meanings.items()}
    return Question(Task("", "text", "", question.task.domain), worded, grades, closeness)


def _independent(domains: np.ndarray, size: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each model has its own chance of knowing the answer, and guesses otherwise."""
    spread = rng.choice([0, 0.1, 0.25]) * rng.random() ** 0.5
    knows = rng.uniform(0.12, 1.08) + rng.normal(0, spread, _MODELS)
    if rng.random() < 0.35:
        knows[rng.random(_MODELS) < 0.3] = rng.uniform(0.85, 1.04)
    if rng.random() < 0.12:  # the others only guess
        knows = np.where(rng.random(_MODELS) < 0.4, rng.uniform(0.6, 1.1), 0)
    out_of_depth = rng.random((domains.max() + 1, _MODELS)) < rng.choice([0, 0.25, 0.25]) * bool(
        domains.max()
    )
    knows = (knows.clip(0.02, 1) * np.where(out_of_depth, rng.uniform(0, 0.6), 1))[domains]
    truths = rng.integers(0, size, len(domains))
    wrong = (truths[:, None] + rng.integers(1, size, knows.shape)) % size
    return np.where(rng.random(knows.shape) < knows + (1 - knows) / size, truths[:, None], wrong), truths


def _domains(length: int, rng: np.random.Generator) -> np.ndarray:
    domains = rng.integers(0, rng.choice([1, 1, 1, 2, 2, 3, 6]), length)
    if rng.random() < 0.5:  # in batches
        return domains[np.arange(length) // rng.integers(length // 8, length // 2)]
    return domains


def _skills(domains: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """By question and model, on a log scale."""
    skills = rng.normal(0, rng.uniform(0.05, 0.7), _MODELS)
    if rng.random() < 0.25:
        skills += (rng.random(_MODELS) < 0.2) * rng.uniform(0.5, 1.8)
    edges = rng.normal(0, rng.choice([0, 0.15, 0.3, 0.8]), (domains.max() + 1, _MODELS))
    return skills + (edges + rng.normal(0, 0.3, (len(edges), 1)))[domains]


def _choices(
    domains: np.ndarray, families: np.ndarray, size: int, biased: bool, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each model picks the option that looks best: by the truth's pull, shared lures, and its own noise."""
    length, count = len(domains), domains.max() + 1
    prior = rng.normal(0, rng.uniform(0, 1.2) * biased, size) + rng.normal(
        0, rng.uniform(0, 0.8) * biased, (count, size)
    )
    truths = (prior[domains] + rng.gumbel(size=(length, size))).argmax(1)
    skills = _skills(domains, rng)
    clarity = rng.normal(rng.uniform(-0.1, 1.5) + 0.25 * np.log(size / 2), rng.uniform(0, 0.9), (length, 1))
    looks = np.exp(skills + clarity)[..., None] * np.eye(size)[truths][:, None]
    if rng.random() < 0.85:  # or else their mistakes are independent
        lures = rng.normal(0, rng.uniform(0, 1.8), (length, 1, size))
        if rng.random() < 0.12:  # questions made to mislead
            lures -= np.eye(size)[truths][:, None] * np.exp(clarity)[..., None] * rng.uniform(0.3, 1)
        looks += lures * np.exp(skills * rng.uniform(-0.7, 1))[..., None]
        looks += rng.normal(0, rng.uniform(0, 1.2), (length, families.max() + 1, size))[:, families]
    if biased:
        looks += rng.uniform(0, 0.8) * prior[domains][:, None]
        looks += rng.normal(0, rng.uniform(0, 1), (_MODELS, size)) + rng.normal(0, rng.uniform(0, 0.9), size)
        looks += rng.normal(0, rng.uniform(0, 0.6), (count, 1, size))[domains]
        looks += rng.normal(0, rng.uniform(0, 0.5), (size, _MODELS, size))[truths]
    said = (looks + rng.normal(0, 1, looks.shape) * rng.uniform(0.6, 1.2, (_MODELS, 1))).argmax(2)
    disputed = rng.random(length) < rng.uniform(0, 0.15) * (rng.random() < 0.4)
    return said, np.where(disputed, rng.integers(0, size, length), truths)


def _in_parts(domains: np.ndarray, families: np.ndarray, rng: np.random.Generator) -> list[Question]:
    """Answers that are sets, of labels or of a record's fields, and agree as far as they overlap."""
    length, fields = len(domains), rng.random() < 0.5
    size = rng.integers(2, 13) if fields else rng.integers(5, 14)
    truths = rng.random((length, size)) < (1 if fields else 0.5 / size)
    truths[np.arange(length), rng.integers(0, size, length)] = True
    skills, shared = _skills(domains, rng)[..., None], rng.random() < 0.8  # or else mistakes are independent
    noise = rng.normal(0, shared * rng.uniform(0, 2), (length, 1, size)) + rng.normal(
        0, 0.7, (length, _MODELS, size)
    )
    noise += rng.normal(0, shared * rng.uniform(0, 0.7), (length, families.max() + 1, size))[:, families]
    eager = 0 if fields else rng.uniform(0, 1, (_MODELS, 1)) * np.exp(-skills).clip(0, 2)
    named = (
        np.exp(skills + rng.uniform(-2 if fields else -0.4, 0.8)) * (2 * truths[:, None] - 1) + noise + eager
        > 0
    )
    if rng.random() < 0.2:  # some only guess
        guesses = rng.random(named.shape) < rng.uniform(0.1, 0.7)
        named = np.where(rng.random((_MODELS, 1)) < 0.3, guesses, named)
    slips = rng.integers(1, rng.choice([3, 5, 100]), named.shape)
    slips[rng.random(named.shape) < shared * rng.random()] = 1  # the value that tempts them all
    questions = []
    for number, domain in enumerate(domains):
        parts = np.where(named[number], 0, slips[number] if fields else -1).tolist()
        sets = [frozenset((n, v) for n, v in enumerate(row) if v >= 0) for row in parts]
        truth = frozenset((n, 0) for n in np.flatnonzero(truths[number]).tolist())
        keys = {each: f"set {n}" for n, each in enumerate(dict.fromkeys(sets))}

        def overlap(one: frozenset, other: frozenset) -> float:
            return len(one & other) / (size if fields else len(one | other) or 1)

        closeness: dict[str, dict[str, float]] = {key: {} for key in keys.values()}
        for one, other in combinations(keys, 2):
            closeness[keys[one]][keys[other]] = closeness[keys[other]][keys[one]] = overlap(one, other)
        grades = {key: overlap(each, truth) for each, key in keys.items()}
        task = Task("", "json" if fields else "labels", "", f"domain {domain}")
        answers, by_key = [keys[each] for each in sets], {key: each for each, key in keys.items()}
        questions.append(Question(task, answers, grades, closeness, parts=by_key, true_parts=truth))
    return questions
