"""The experiments of the DRF paper, on recorded answers with simulated ratings and costs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from weighin.bench.datasets.graded import Dataset, GradedReply, GradedTask
from weighin.bench.replay import BEST_AGENT, PLAIN_VOTE, Run, pooled, references, replay
from weighin.bench.stats import interval, paired
from weighin.bench.streams import Case, Stream, make_stream
from weighin.core import InputError, Rating, seeded
from weighin.core.interval import Interval
from weighin.methods import Method, find_method
from weighin.methods.selection.lot import ByLot
from weighin.methods.selection.ucb import UpperBound

PeerScores = Sequence[Sequence[float]]
"""For each of some real answers, the scores that its author's peers gave it."""
POOL_SIZES = (6, 12, 18)
TIERS = ("high", "medium", "low")
RANDOM = "random K, rated"
AS_PRINTED = "drf-as-printed"

_OUTER_TIER = 0.3  # the share of high agents in a pool, and of low ones
_COVERAGE = 0.95  # a model must have answered this share of the tasks
FIRST_TASKS = 30

_GAMMAS = (2.0, 0.1, 0.0)


@dataclass(frozen=True)
class Raters:
    """Simulated raters: how real peers scored right answers, and wrong ones."""

    of_right: PeerScores
    of_wrong: PeerScores

    def rate(self, stream: Stream) -> Stream:
        """The stream with every answer rated by every other agent.

        An answer borrows the scores of one real answer that was as right as it is. So raters are fooled
        together, as real ones are; independent draws would let their errors cancel.
        """
        return replace(stream, cases=[self._rate(case) for case in stream.cases])

    def _rate(self, case: Case) -> Case:
        votes, chance = case.round.votes, case.round.chance("simulated ratings")
        ratings = []
        for agent in votes:
            borrowed = chance.choice(self.of_right if case.grades[agent] == 1 else self.of_wrong)
            scores = zip(votes, chance.choices(borrowed, k=len(votes)), strict=True)
            ratings += [Rating(rater, agent, score) for rater, score in scores if rater != agent]
        return replace(case, round=replace(case.round, ratings=tuple(ratings)))

    def __str__(self) -> str:
        def mean(scored: PeerScores) -> str:
            return f"{100 * fmean(map(fmean, scored)):.0f} for {len(scored):,}"

        return f"mean score {mean(self.of_right)} right answers and {mean(self.of_wrong)} wrong ones"


PERFECT = Raters([[1.0]], [[0.0]])


def measure_raters(datasets: Iterable[Dataset]) -> Raters:
    scored: dict[bool, list[list[float]]] = {True: [], False: []}
    for graded in (graded for dataset in datasets for graded in dataset.tasks):
        for model, answer in graded.answers.items():
            scores = [r.score for r in graded.ratings if r.agent == model and r.rater != model]
            if scores and answer.key is not None:
                scored[answer.grade == 1].append(scores)
    if not all(scored.values()):
        raise InputError("raters are measured on recordings with peer ratings of right and wrong answers")
    return Raters(scored[True], scored[False])


@dataclass(frozen=True)
class Pool:
    stream: Stream
    tiers: Mapping[str, str]  # by agent


@dataclass(frozen=True)
class Comparison:
    """One method on one size of pool. Cost is for one task, in the paper's units, rating calls included."""

    method: str
    accuracy: Interval
    over_plain_vote: Interval
    over_random: Interval
    over_as_printed: Interval
    calls: float
    cost: float
    decisions: int


def population(datasets: Sequence[Dataset]) -> Dataset:
    """The models of several recordings of the same tasks, as one recording."""
    answers: dict[str, dict[str, GradedReply]] = {graded.task.id: {} for graded in datasets[0].tasks}
    groups = {}
    for dataset in datasets:
        for model, group in dataset.groups.items():
            given = {s.task.id: s.answers[model] for s in dataset.tasks if model in s.answers}
            if len(given.keys() & answers.keys()) >= _COVERAGE * len(answers):
                name = f"{dataset.name}/{model}"
                groups[name] = group
                for task in given.keys() & answers.keys():
                    answers[task][name] = _with_vote(given[task])
    tasks = [GradedTask(graded.task, graded.truth, answers[graded.task.id]) for graded in datasets[0].tasks]
    return Dataset("+".join(dataset.name for dataset in datasets), "", tasks, groups).answered_by(groups)


def _with_vote(answer: GradedReply) -> GradedReply:
    """The paper runs no code, so a program that fails the prompt's examples must be caught by its raters."""
    return replace(answer, key=repr(answer.value)) if answer.key is None and answer.value else answer


def draw_pool(dataset: Dataset, size: int, seed: int, tasks: int | None = None) -> Pool:
    """30% of the agents from the best 30% of the models, 30% from the worst, and each with a random bid."""
    ranked = list(dataset.accuracy)
    if len(ranked) < 3:
        raise InputError(f"pools need three or more models with the same tasks; {dataset.name} has fewer")
    cut, outer, chance = (
        round(_OUTER_TIER * len(ranked)),
        round(_OUTER_TIER * size),
        seeded(seed, "pool", size),
    )
    tiers = dict(zip(TIERS, (ranked[:cut], ranked[cut:-cut], ranked[-cut:]), strict=True))
    models = []
    for tier, seats in zip(tiers.values(), (outer, size - 2 * outer, outer), strict=True):
        models += (chance.sample(tier, len(tier)) * seats)[:seats]  # a small tier is cloned
    stream = make_stream(dataset, models, tasks=tasks, seed=seed)
    costs = {agent: chance.random() for agent in stream.models}
    cases = [
        replace(case, usage={agent: replace(used, cost=costs[agent]) for agent, used in case.usage.items()})
        for case in stream.cases
    ]
    priced = replace(stream, cases=cases, bids=costs)
    tier_of = {model: name for name, tier in tiers.items() for model in tier}
    return Pool(priced, {agent: tier_of[model] for agent, model in stream.models.items()})


def drf_with(selector: UpperBound | ByLot, name: str = "drf") -> Method:
    return replace(find_method(name), selector=selector)


def compare(dataset: Dataset, raters: Raters, size: int, k: int, seeds: Sequence[int]) -> list[Comparison]:
    """Every method on every task, for one pool a seed. No truth is fed back."""
    trials = [_trial(draw_pool(dataset, size, seed).stream, raters, k) for seed in seeds]
    runs = {name: pooled(trial[name] for trial in trials) for name in trials[0]}
    return [
        Comparison(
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


@dataclass(frozen=True)
class Exploration:
    selection: str
    raters: str
    high_seats: Interval  # the share of seats that went to the high tier
    low_seats: Interval
    accuracy: Interval
    over_random: Interval


def explore(
    dataset: Dataset, raters: Mapping[str, Raters], k: int, seeds: Sequence[int]
) -> list[Exploration]:
    """Who is asked in the paper's 30 tasks: the largest pool under each gamma, with cost ignored."""
    pools = [short_pool(dataset, POOL_SIZES[-1], seed) for seed in seeds]
    selectors: dict[str, UpperBound | ByLot] = {"random": ByLot(k)}
    selectors |= {f"gamma = {g:g}": UpperBound(k, reputation_share=1, exploration=g) for g in _GAMMAS}
    names = [str(seed) for seed in seeds]
    rows = []
    for kind, each in raters.items():
        streams = [each.rate(pool.stream) for pool in pools]
        runs = {
            name: [replay(drf_with(s), one, live=True) for one in streams] for name, s in selectors.items()
        }
        for name, found in runs.items():
            run, shares = pooled(found), list(map(_seat_shares, pools, found))
            high, low = (interval([share[tier] for share in shares], names) for tier in ("high", "low"))
            lead = paired(run.correct, pooled(runs["random"]).correct, run.tasks)
            rows.append(Exploration(name, kind, high, low, interval(run.correct, run.tasks), lead))
    return rows


def short_pool(dataset: Dataset, size: int, seed: int) -> Pool:
    return draw_pool(dataset, size, seed, min(FIRST_TASKS, len(dataset.tasks)))


def _seat_shares(pool: Pool, run: Run) -> dict[str, float]:
    method, domains = drf_with(ByLot(1)), {case.round.task.domain for case in pool.stream.cases}
    seats = Counter[str]()
    for agent, tier in pool.tiers.items():
        seats[tier] += int(sum(method.standing(run.state, agent, domain).rounds for domain in domains))
    return {tier: seats[tier] / max(seats.total(), 1) for tier in TIERS}
