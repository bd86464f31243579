"""A team of recorded models on a sequence of tasks, as rounds that are ready to decide."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import fsum
from typing import Any

from weighin.bench.dishonest import KINDS, lies
from weighin.bench.sheets import Answer, Reading, Sheet
from weighin.core import InputError, Rating, Round, Seat, Truth, Usage, seeded
from weighin.core.errors import unknown
from weighin.core.task import DEFAULT_DOMAIN


@dataclass(frozen=True, slots=True)
class Turn:
    """One round, and apart from it what no method may see before deciding."""

    round: Round
    truth: Any
    grades: Mapping[str, float]  # by agent
    usage: Mapping[str, Usage]  # by agent

    def feedback(self, round: Round) -> Truth:
        """The truth about the answers in `round`, which may be a part of this one."""
        by_key: dict[str, list[float]] = {}
        for agent, key in round.votes.items():
            by_key.setdefault(key, []).append(self.grades[agent])
        return Truth({key: fsum(grades) / len(grades) for key, grades in by_key.items()})


@dataclass(frozen=True)
class Stream:
    dataset: str
    seed: int
    seats: Sequence[Seat]
    models: Mapping[str, str]  # by agent
    dishonest: frozenset[str]  # agents
    turns: Sequence[Turn]

    @property
    def honest(self) -> list[str]:
        return [agent for agent in self.models if agent not in self.dishonest]


def make_stream(
    reading: Reading,
    models: Sequence[str],
    *,
    kind: str | None = None,
    dishonest: Collection[int] = (),
    tasks: int | None = None,
    seed: int = 0,
    equal_prices: bool = False,
    domains: bool = True,
) -> Stream:
    """Seat `models` (repeat one for a clone) on `tasks` tasks drawn from the reading.

    `dishonest` are positions in `models`, and `kind` is how those lie. Agents and groups get neutral names
    in shuffled order. The seed alone fixes the tasks and the seating, so streams that share it are paired.
    Without `domains`, all tasks are of one domain, so that each agent has one reputation.
    """
    if kind is not None and kind not in KINDS:
        raise unknown("kind of dishonesty", kind, KINDS)
    for model in models:
        if model not in reading.groups:
            raise unknown("recorded model", model, reading.groups)
    length = len(reading.sheets) if tasks is None else tasks
    if not 0 < length <= len(reading.sheets):
        raise InputError(f"{reading.name} has {len(reading.sheets)} tasks here, not {length}; lower --tasks")

    order = seeded(seed, "seating").sample(range(len(models)), len(models))
    team = {f"agent-{seat}": models[place] for seat, place in enumerate(order, 1)}
    liars = [agent for agent, place in zip(team, order, strict=True) if kind and place in dishonest]
    families = list(dict.fromkeys(reading.groups[model] for model in team.values()))
    seats = [
        Seat(
            agent,
            f"group-{families.index(reading.groups[model]) + 1}",
            1.0 if equal_prices else reading.mean_cost.get(model),
        )
        for agent, model in team.items()
    ]
    turns = []
    for position, sheet in enumerate(seeded(seed, "tasks").sample(reading.sheets, length)):
        if not domains and sheet.task.domain != DEFAULT_DOMAIN:
            sheet = replace(sheet, task=replace(sheet.task, domain=DEFAULT_DOMAIN))
        own = {agent: sheet.answer(model) for agent, model in team.items()}
        chance = seeded(seed, "lies", sheet.task.id)
        said = own | lies(kind, sheet, team, liars, position, length, chance) if kind and liars else own
        grades = {agent: answer.grade for agent, answer in said.items()}
        usage = {agent: answer.usage for agent, answer in own.items()}
        turns.append(Turn(_round(sheet, seats, team, said, seed), sheet.truth, grades, usage))
    return Stream(reading.name, seed, seats, team, frozenset(liars), turns)


def _round(
    sheet: Sheet, seats: Sequence[Seat], team: Mapping[str, str], said: Mapping[str, Answer], seed: int
) -> Round:
    signals: dict[str, dict[str, float]] = {}
    for agent, answer in said.items():
        for name, value in answer.signals.items():
            signals.setdefault(name, {})[agent] = value
    # A rating follows the reply, so a borrowed reply is rated as it was when its author gave it.
    scores = {(rating.rater, rating.agent): rating.score for rating in sheet.ratings}
    ratings = tuple(
        Rating(rater, agent, scores[model, answer.model])
        for rater, model in (team.items() if scores else ())
        for agent, answer in said.items()
        if rater != agent and (model, answer.model) in scores
    )
    proposals = tuple(said[seat.name].proposal(seat.name, seat.group) for seat in seats)
    keys = dict.fromkeys(p.key for p in proposals if p.key is not None)
    closeness = _closeness_among(sheet.closeness, keys)
    return Round(sheet.task, proposals, seed, ratings=ratings, closeness=closeness, signals=signals)


def asked_only(round: Round, agents: Collection[str]) -> Round:
    """The round with no trace of the agents who were not asked."""
    part = round.among(agents)
    signals = {name: {a: v for a, v in each.items() if a in agents} for name, each in round.signals.items()}
    closeness = _closeness_among(round.closeness, dict.fromkeys(part.votes.values()))
    return replace(part, signals=signals, closeness=closeness)


def _closeness_among(
    closeness: Mapping[str, Mapping[str, float]], keys: Collection[str]
) -> dict[str, dict[str, float]]:
    near = {
        key: {k: closeness[key][k] for k in keys if k in closeness[key]} for key in keys if key in closeness
    }
    return {key: others for key, others in near.items() if others}
