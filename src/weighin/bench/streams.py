"""A team of recorded models on a sequence of tasks, as rounds that are ready to decide."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from weighin.bench.attacks.forging import with_forgeries
from weighin.bench.attacks.liars import KINDS, lies
from weighin.bench.datasets.graded import Dataset, GradedReply, GradedTask
from weighin.bench.disk import cache_file, cached, digest
from weighin.core import InputError, Rating, Round, Usage, seeded
from weighin.core.errors import unknown
from weighin.core.task import DEFAULT_DOMAIN
from weighin.methods.steps import risk
from weighin.providers import Price


@dataclass(frozen=True, slots=True)
class Case:
    """One round, and apart from it what no method may see before deciding."""

    round: Round
    truth: Any
    grades: Mapping[str, float]  # by agent
    usage: Mapping[str, Usage]  # by agent
    prompt_tokens: int


@dataclass(frozen=True)
class Stream:
    dataset: str
    seed: int
    groups: Mapping[str, str]  # by agent
    models: Mapping[str, str]  # by agent
    dishonest: frozenset[str]  # agents
    cases: Sequence[Case]
    prices: Mapping[str, Price | None]  # by agent
    bids: Mapping[str, float] = field(default_factory=dict)  # a fee for each call, known beforehand

    @property
    def rated(self) -> bool:
        return any(case.round.ratings for case in self.cases)

    @property
    def honest(self) -> list[str]:
        return [agent for agent in self.models if agent not in self.dishonest]


def make_stream(
    dataset: Dataset,
    models: Sequence[str],
    *,
    kind: str | None = None,
    dishonest: Collection[int] = (),
    tasks: int | None = None,
    seed: int = 0,
    domains: bool = True,
) -> Stream:
    """Seat `models` (repeat one for a clone) on `tasks` tasks drawn from the dataset.

    `dishonest` are positions in `models`, and `kind` is how those lie. Agents and groups get neutral names
    in shuffled order. The seed alone fixes the tasks and the seating, so streams that share it are paired.
    Without `domains`, all tasks are of one domain, so that each agent has one reputation.
    """
    if kind is not None and kind not in KINDS:
        raise unknown("kind of dishonesty", kind, KINDS)
    for model in models:
        if model not in dataset.groups:
            raise unknown("recorded model", model, dataset.groups)
    length = len(dataset.tasks) if tasks is None else tasks
    if not 0 < length <= len(dataset.tasks):
        raise InputError(f"{dataset.name} has {len(dataset.tasks)} tasks here, not {length}; lower --tasks")

    order = seeded(seed, "seating").sample(range(len(models)), len(models))
    team = {f"agent-{seat}": models[place] for seat, place in enumerate(order, 1)}
    liars = [agent for agent, place in zip(team, order, strict=True) if kind and place in dishonest]
    families = list(dict.fromkeys(dataset.groups[model] for model in team.values()))
    groups = {agent: f"group-{families.index(dataset.groups[model]) + 1}" for agent, model in team.items()}
    cases = []
    for position, graded in enumerate(seeded(seed, "tasks").sample(dataset.tasks, length)):
        if not domains and graded.task.domain != DEFAULT_DOMAIN:
            graded = replace(graded, task=replace(graded.task, domain=DEFAULT_DOMAIN))
        own = {agent: graded.answer(model) for agent, model in team.items()}
        chance = seeded(seed, "lies", graded.task.id)
        said = own | lies(kind, graded, team, liars, position, length, chance) if kind and liars else own
        grades = {agent: answer.grade for agent, answer in said.items()}
        usage = {agent: answer.usage for agent, answer in own.items()}
        cases.append(
            Case(_round(graded, groups, team, said, seed), graded.truth, grades, usage, graded.prompt_tokens)
        )
    prices = {agent: dataset.prices.get(model) for agent, model in team.items()}
    return Stream(dataset.name, seed, groups, team, frozenset(liars), cases, prices)


def _round(
    graded: GradedTask,
    groups: Mapping[str, str],
    team: Mapping[str, str],
    said: Mapping[str, GradedReply],
    seed: int,
) -> Round:
    signals: dict[str, dict[str, float]] = {}
    for agent, answer in said.items():
        for name, value in answer.signals.items():
            signals.setdefault(name, {})[agent] = value
    # A rating follows the reply, so a borrowed reply is rated as it was when its author gave it.
    scores = {(rating.rater, rating.agent): rating.score for rating in graded.ratings}
    ratings = tuple(
        Rating(rater, agent, scores[model, answer.model])
        for rater, model in (team.items() if scores else ())
        for agent, answer in said.items()
        if rater != agent and (model, answer.model) in scores
    )
    proposals = tuple(said[agent].proposal(agent, group) for agent, group in groups.items())
    keys = dict.fromkeys(p.key for p in proposals if p.key is not None)
    closeness = closeness_among(graded.closeness, keys)
    return Round(graded.task, proposals, seed, ratings=ratings, closeness=closeness, signals=signals)


def closeness_among(
    closeness: Mapping[str, Mapping[str, float]], keys: Collection[str]
) -> dict[str, dict[str, float]]:
    near = {
        key: {k: closeness[key][k] for k in keys if k in closeness[key]} for key in keys if key in closeness
    }
    return {key: others for key, others in near.items() if others}


def prepared(dataset: Dataset, kinds: Iterable[str]) -> Dataset:
    """The dataset with the forgeries that `kinds` need, and each reply's risk: measured once, and cached."""
    dataset = with_forgeries(dataset, kinds)
    tasks = {graded.task.id: graded for graded in dataset.tasks}

    def measure(task_id: str) -> dict[str, float]:
        graded = tasks[task_id]
        texts = {name: a.text for name, a in {**graded.answers, **graded.forged}.items() if a.key is not None}
        risks = {text: risk.reply_risk(text, graded.task.prompt) for text in set(texts.values())}
        return {name: risks[text] for name, text in texts.items()}

    def signed(answers: Mapping[str, GradedReply], risks: Mapping[str, float]) -> dict[str, GradedReply]:
        return {n: replace(a, signals={"risk": risks[n]}) if n in risks else a for n, a in answers.items()}

    source = Path(risk.__file__)
    code = digest(source, source.with_name("behaviour"))
    path = cache_file("risk", inputs=digest(dataset.source, *dataset.layers), code=code)
    found = zip(dataset.tasks, cached(path, list(tasks), measure).values(), strict=True)
    return replace(
        dataset,
        tasks=[replace(s, answers=signed(s.answers, r), forged=signed(s.forged, r)) for s, r in found],
    )
