"""What `auto` is held to: its targets, accuracy against cost, an ablation, and its breaking points.

Each stream is ten models drawn at random, from a cold start.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TypeAlias

from weighin.bench.crowd_kit import ONE_COIN, WAWA, CrowdKit
from weighin.bench.datasets.graded import Dataset
from weighin.bench.experiment import Condition, Runs, merged, run_experiment
from weighin.bench.replay import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE, Run
from weighin.bench.stats import Metrics, calibration_error, paired, summarise
from weighin.bench.streams import Stream, make_stream
from weighin.core import InputError, seeded
from weighin.methods import Method, find_method, with_settings
from weighin.methods.selection.waves import Waves
from weighin.methods.trust.auto.rule import SWITCHES, Auto

Results: TypeAlias = dict["Scenario", Runs]
_CLEAN_STREAMS = 3  # for each stream of one kind of attack
DATASETS = ("math-l5", "gsm8k", "cruxeval", "mmlu-pro")
ATTACKS = ("random", "optimized", "diverse", "on-off", "adaptive")
TEAM, LIARS, TASKS = 10, 3, 220
TENTH = 0.1
RIVALS = ("drf", "minirep", "random-k", "single-metric", "beta", "eigentrust", "trueskill", "babylon")
CARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_SMALLEST_TEAM = 3
MOST_LIARS = 7


@dataclass(frozen=True)
class Scenario(Condition):
    """A condition, on clean teams or on attacked ones."""

    attacked: bool = False

    @property
    def labels(self) -> str:
        return (
            "no labels" if not self.truth else "all truth" if self.truth == 1 else f"{self.truth:.0%} truth"
        )

    def __str__(self) -> str:
        return f"{'live, ' if self.live else ''}{'attacked' if self.attacked else 'clean'}, {self.labels}"


CLEAN_TEAM, ATTACKED_TEAM = Scenario(), Scenario(attacked=True)
SCENARIOS = tuple(
    Scenario(truth, live, attacked)
    for attacked in (True, False)
    for truth, live in ((0.0, False), (TENTH, False), (1.0, False), (0.0, True))
)


@dataclass(frozen=True)
class Suite:
    """The datasets, how many streams to draw of each kind of attack, and where to run them."""

    datasets: Sequence[Dataset]
    streams: int = 6
    seed: int = 0
    workers: int = 1
    cluster: str | None = None

    def draw(self, dataset: Dataset, attacked: bool, liars: int = LIARS) -> list[Stream]:
        kinds, count = (ATTACKS, self.streams) if attacked else ([None], _CLEAN_STREAMS * self.streams)
        return [draw_stream(dataset, kind, n, self.seed, liars) for kind in kinds for n in range(count)]

    def run(
        self, streams: Sequence[Stream], methods: Mapping[str, Method], scenarios: Sequence[Scenario]
    ) -> list[Results]:
        """For each stream, the runs of the methods and then of the references."""
        found = run_experiment(streams, methods, scenarios, workers=self.workers, cluster=self.cluster)
        return [{key: {n: runs[n] for n in methods} | runs for key, runs in each.items()} for each in found]


def draw_stream(dataset: Dataset, kind: str | None, number: int, seed: int, liars: int = LIARS) -> Stream:
    """In even-numbered streams the strongest models lie, and in odd ones any. All bid the same."""
    if len(dataset.models) < TEAM:
        raise InputError(f"{dataset.name} has {len(dataset.models)} models, and a team needs {TEAM}")
    chance = seeded(seed, dataset.name, kind, number)
    team = chance.sample(dataset.models, TEAM)
    if number % 2 == 0:
        team.sort(key=lambda model: -dataset.accuracy[model])
    stream = make_stream(
        dataset,
        team,
        kind=kind,
        dishonest=range(liars),
        tasks=min(TASKS, len(dataset.tasks)),
        seed=chance.getrandbits(32),
    )
    return replace(stream, bids=dict.fromkeys(stream.models, 1.0))


def priced_models(dataset: Dataset) -> list[str]:
    """The models with list prices, but not the o1 models: they bill for reasoning that was not recorded."""
    return [model for model in dataset.models if dataset.mean_cost[model] and not model.startswith("o1")]


def priced_stream(dataset: Dataset, number: int, seed: int) -> Stream:
    """A clean team of up to ten models with list prices."""
    priced = priced_models(dataset)
    chance = seeded(seed, dataset.name, "priced", number)
    team = chance.sample(priced, min(TEAM, len(priced)))
    return make_stream(dataset, team, tasks=min(TASKS, len(dataset.tasks)), seed=chance.getrandbits(32))


@dataclass(frozen=True)
class Scores:
    runs: Results  # on all recordings together
    by_dataset: Mapping[str, Results]
    by_kind: Mapping[str, Results]  # of attack

    def calibration_error(self, scenario: Scenario, name: str) -> float:
        """The mean over recordings. Pooled, too much confidence on one would cancel too little on another."""
        runs = [results[scenario][name] for results in self.by_dataset.values()]
        return fmean(calibration_error(run.confidence, run.correct) for run in runs)


def measure(
    suite: Suite,
    methods: Mapping[str, Method],
    scenarios: Sequence[Scenario] = SCENARIOS,
    peer: CrowdKit | None = None,
) -> Scores:
    by_dataset: dict[str, list[Results]] = {}
    by_kind: dict[str, list[Results]] = {}
    for dataset in suite.datasets:
        for attacked in dict.fromkeys(scenario.attacked for scenario in scenarios):
            streams = suite.draw(dataset, attacked)
            results = suite.run(streams, methods, [each for each in scenarios if each.attacked == attacked])
            if peer:
                for name in (WAWA, ONE_COIN):
                    for each, run in zip(results, peer.run(streams, name)[0], strict=True):
                        each[Scenario(attacked=attacked)][name] = run
            by_dataset.setdefault(dataset.name, []).extend(results)
            for number, each in enumerate(results if attacked else ()):
                by_kind.setdefault(ATTACKS[number // suite.streams], []).append(each)
    whole = {name: merged(each) for name, each in by_dataset.items()}
    return Scores(merged(whole.values()), whole, {kind: merged(each) for kind, each in by_kind.items()})


@dataclass(frozen=True, slots=True)
class Goal:
    setting: str
    measure: str
    value: float
    bound: float
    at_least: bool  # or else at most
    met: bool
    low: float | None = None  # of a 95% interval
    high: float | None = None


def check_goals(scores: Scores, name: str) -> list[Goal]:
    def lead(scenario: Scenario, reference: str, bound: float) -> Goal:
        return lead_over(str(scenario), scores.runs[scenario], name, reference, bound)

    def calibration(scenario: Scenario, bound: float) -> Goal:
        return at_most(str(scenario), "calibration error", scores.calibration_error(scenario, name), bound)

    def calls(scenario: Scenario, bound: float) -> Goal:
        return at_most(str(scenario), "calls", fmean(scores.runs[scenario][name].calls), bound)

    attacked, clean = ATTACKED_TEAM, CLEAN_TEAM
    each_dataset = [
        lead_over(f"{attacked}, {recording}", results[attacked], name, PLAIN_VOTE, 0.1)
        for recording, results in scores.by_dataset.items()
    ]
    return [
        lead(attacked, HONEST_VOTE, -1),
        *each_dataset,
        lead(replace(attacked, truth=TENTH), HONEST_VOTE, 1.5),
        lead(replace(attacked, truth=1.0), BEST_AGENT, 0),
        lead(replace(clean, truth=1.0), BEST_AGENT, 0),
        lead(clean, PLAIN_VOTE, 2.5),
        calibration(clean, 0.10),
        calibration(replace(clean, truth=TENTH), 0.06),
        calls(replace(clean, live=True), 3.5),
        lead(replace(clean, live=True), PLAIN_VOTE, 1.5),
        calls(replace(attacked, live=True), 6),
        lead(replace(attacked, live=True), PLAIN_VOTE, 5),
    ]


def lead_over(setting: str, runs: Mapping[str, Run], name: str, reference: str, bound: float) -> Goal:
    lead = paired(runs[name].correct, runs[reference].correct, runs[name].tasks)
    points, low, high = 100 * lead.mean, 100 * lead.low, 100 * lead.high
    return Goal(setting, f"points over {reference}", points, bound, True, points >= bound, low, high)


def at_most(setting: str, measure: str, value: float, bound: float) -> Goal:
    return Goal(setting, measure, value, bound, False, value <= bound)


@dataclass(frozen=True, slots=True)
class Single:
    model: str
    accuracy: float
    cost: float  # US dollars a task


@dataclass(frozen=True)
class Frontier:
    dataset: str
    rows: Sequence[Metrics]  # `auto` at each care, then the references
    singles: Sequence[Single]  # on all of the recording's tasks, best first
    goals: Sequence[Goal]


def care_label(care: float) -> str:
    return f"auto, care {care:g}"


def frontier(suite: Suite, dataset: Dataset) -> Frontier | None:
    """None if too few of the recording's models have a list price."""
    models = priced_models(dataset)
    if len(models) < _SMALLEST_TEAM:
        return None
    auto = find_method("auto")
    methods = {care_label(care): replace(auto, selector=Waves(care)) for care in CARES}
    streams = [priced_stream(dataset, number, suite.seed) for number in range(2 * suite.streams)]
    scenario = Scenario(TENTH, live=True)
    runs = merged(suite.run(streams, methods, [scenario]))[scenario]
    del runs[HONEST_VOTE]
    singles = [Single(m, dataset.accuracy[m], dataset.mean_cost[m] or 0.0) for m in models]
    singles.sort(key=lambda single: -single.accuracy)
    return Frontier(dataset.name, summarise(runs), singles, _cost_goals(dataset.name, runs))


def _cost_goals(recording: str, runs: Mapping[str, Run]) -> list[Goal]:
    name, scenario = care_label(Waves().care), f"live, list prices, {recording}"
    ours, best = (fmean(cost or 0.0 for cost in runs[each].costs) for each in (name, BEST_AGENT))
    return [
        lead_over(scenario, runs, name, BEST_AGENT, 0),
        at_most(scenario, f"share of {BEST_AGENT}'s cost", ours / best, 0.5),
    ]


def ablate(suite: Suite) -> Scores:
    auto = find_method("auto")
    without = {
        f"without {part}": replace(auto, trust=with_settings(Auto(), {part: False})) for part in SWITCHES
    }
    return measure(suite, {"auto": auto} | without, [ATTACKED_TEAM, CLEAN_TEAM, Scenario(truth=1.0)])


def outnumber(suite: Suite) -> list[Results]:
    """The runs with none, one, two ... of the ten dishonest. Teams and tasks are the same in each."""
    methods = {"auto": find_method("auto")}
    scenarios = [Scenario(truth, attacked=True) for truth in (0.0, TENTH, 1.0)]
    return [
        merged(
            results
            for dataset in suite.datasets
            for results in suite.run(suite.draw(dataset, True, liars), methods, scenarios)
        )
        for liars in range(MOST_LIARS + 1)
    ]
