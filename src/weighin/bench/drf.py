"""The experiments of the DRF paper, on recorded answers with simulated ratings and costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from weighin.bench.raters import PERFECT, Raters
from weighin.bench.references import BEST_AGENT, PLAIN_VOTE, references
from weighin.bench.replay import Run, pooled, replay
from weighin.bench.sheets import Answer, Reading, Sheet
from weighin.bench.stats import Interval, interval, paired
from weighin.bench.streams import Stream, make_stream
from weighin.core import InputError, seeded
from weighin.methods import Method, find_method
from weighin.methods.selection.lot import ByLot
from weighin.methods.selection.ucb import UpperBound

POOL_SIZES = (6, 12, 18)
TIERS = ("high", "medium", "low")
RANDOM = "random K, rated"
AS_PRINTED = "drf-as-printed"

_OUTER_TIER = 0.3  # the share of high agents in a pool, and of low ones
_COVERAGE = 0.95  # a model must have answered this share of the tasks


@dataclass(frozen=True)
class Pool:
    stream: Stream
    tiers: Mapping[str, str]  # by agent


@dataclass(frozen=True)
class Result:
    """One method on one size of pool. Cost is for one task, in the paper's units, rating calls included."""

    method: str
    accuracy: Interval
    over_plain_vote: Interval
    over_random: Interval
    over_as_printed: Interval
    calls: float
    cost: float
    decisions: int


def population(readings: Sequence[Reading]) -> Reading:
    """The models of several recordings of the same tasks, as one recording."""
    answers: dict[str, dict[str, Answer]] = {sheet.task.id: {} for sheet in readings[0].sheets}
    groups = {}
    for reading in readings:
        for model, group in reading.groups.items():
            given = {s.task.id: s.answers[model] for s in reading.sheets if model in s.answers}
            if len(given.keys() & answers.keys()) >= _COVERAGE * len(answers):
                name = f"{reading.name}/{model}"
                groups[name] = group
                for task in given.keys() & answers.keys():
                    answers[task][name] = _with_vote(given[task])
    sheets = [Sheet(sheet.task, sheet.truth, answers[sheet.task.id]) for sheet in readings[0].sheets]
    return Reading("+".join(reading.name for reading in readings), "", sheets, groups).answered_by(groups)


def _with_vote(answer: Answer) -> Answer:
    """The paper runs no code, so a program that fails the prompt's examples must be caught by its raters."""
    return replace(answer, key=repr(answer.value)) if answer.key is None and answer.value else answer


def draw_pool(reading: Reading, size: int, seed: int, tasks: int | None = None) -> Pool:
    """30% of the agents from the best 30% of the models, 30% from the worst, and each with a random cost."""
    ranked = list(reading.accuracy)
    if len(ranked) < 3:
        raise InputError(f"pools need three or more models with the same tasks; {reading.name} has fewer")
    cut, outer, chance = (
        round(_OUTER_TIER * len(ranked)),
        round(_OUTER_TIER * size),
        seeded(seed, "pool", size),
    )
    tiers = dict(zip(TIERS, (ranked[:cut], ranked[cut:-cut], ranked[-cut:]), strict=True))
    models = []
    for tier, seats in zip(tiers.values(), (outer, size - 2 * outer, outer), strict=True):
        models += (chance.sample(tier, len(tier)) * seats)[:seats]  # a small tier is cloned
    stream = make_stream(reading, models, tasks=tasks, seed=seed)
    costs = {agent: chance.random() for agent in stream.models}
    turns = [
        replace(turn, usage={agent: replace(used, cost=costs[agent]) for agent, used in turn.usage.items()})
        for turn in stream.turns
    ]
    priced = replace(stream, turns=turns, seats=[replace(s, cost=costs[s.name]) for s in stream.seats])
    tier_of = {model: name for name, tier in tiers.items() for model in tier}
    return Pool(priced, {agent: tier_of[model] for agent, model in stream.models.items()})


def drf_with(selector: UpperBound | ByLot, name: str = "drf") -> Method:
    return replace(find_method(name), selector=selector)


def compare(reading: Reading, raters: Raters, size: int, k: int, seeds: Sequence[int]) -> list[Result]:
    """Every method on every task, for one pool a seed. No truth is fed back."""
    trials = [_trial(draw_pool(reading, size, seed).stream, raters, k) for seed in seeds]
    runs = {name: pooled(trial[name] for trial in trials) for name in trials[0]}
    return [
        Result(
            method=name,
            accuracy=interval(run.correct, run.tasks),
            over_plain_vote=paired(run.correct, runs[PLAIN_VOTE].correct, run.tasks),
            over_random=paired(run.correct, runs[RANDOM].correct, run.tasks),
            over_as_printed=paired(run.correct, runs[AS_PRINTED].correct, run.tasks),
            calls=fmean(run.calls),
            cost=fmean(cost or 0.0 for cost in run.costs),
            decisions=len(run.tasks),
        )
        for name, run in runs.items()
    ]


def _trial(stream: Stream, raters: Raters, k: int) -> dict[str, Run]:
    rated, fixed = raters.rate(stream), references(stream)
    contenders = {
        "drf": (drf_with(UpperBound(k)), rated),
        AS_PRINTED: (drf_with(UpperBound(k, as_printed=True), AS_PRINTED), rated),
        RANDOM: (drf_with(ByLot(k)), rated),
        "random K, voted": (drf_with(ByLot(k), PLAIN_VOTE), stream),
        "drf, perfect raters": (drf_with(UpperBound(k)), PERFECT.rate(stream)),
    }
    runs = {name: replay(method, each, live=True) for name, (method, each) in contenders.items()}
    return {PLAIN_VOTE: fixed[PLAIN_VOTE], **runs, BEST_AGENT: fixed[BEST_AGENT]}
