"""Accuracy for money at each `care`, against the team's best single model: live, a tenth of labels."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from benchmarks.auto.setting import TENTH, Setting
from benchmarks.auto.tables import Row, Runs, Table, accuracy, decided, fixed, joined, lead, since
from weighin.bench.datasets.graded import Dataset
from weighin.bench.replay import Run, alone, replay
from weighin.bench.streams import Stream, make_stream
from weighin.bench.targets import priced_models
from weighin.options import Options

CARES = (0.0, 0.25, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
MIXED = ("math-l5", "gsm8k", "cruxeval")
DEFAULT, BEST = "default", "best model"

_CEILING = "mixed, each recording a domain"
_SIZES = (5, 10, 3, 7, 4, 8)  # in turn
_TASKS, _WARM_UP = 600, 200
_MARGIN, _MOST_COST = 0.02, 0.85


def measure(setting: Setting) -> list[Table]:
    routed, mixed = setting.dataset("route-priced"), _mixed(setting)
    everyone = [len(routed.models)] * len(setting.repeats(1))
    some = [_SIZES[number % len(_SIZES)] for number in setting.repeats(2)]
    settings = {
        "route-priced, all models": (routed, everyone, True),
        "route-priced, smaller teams": (routed, some, True),
        "mixed, no domain": (mixed, some, False),
        _CEILING: (mixed, some, True),
    }
    found = {title: _measure(setting, *each) for title, each in settings.items()}
    tables = [
        Table(
            f"{title}: teams of {', '.join(map(str, settings[title][1]))}",
            [_row(runs, name) for name in runs],
            f"{decided([runs], BEST)} decisions, after the first {_WARM_UP} of each stream.",
        )
        for title, runs in found.items()
    ]
    note = (
        f"Targets: some care is within {100 * _MARGIN:g} points of the best model at {_MOST_COST:.0%} of its "
        "cost or less; the default is not both worse and dearer.\n"
        f"Mixed is {', '.join(MIXED)} at list prices. With domains it is a ceiling, and no target."
    )
    return [*tables, Table("Against the targets", [_verdict(*each) for each in found.items()], note)]


def _mixed(setting: Setting) -> Dataset:
    """As many tasks of each recording, whose name is their domain."""
    parts = [setting.dataset(name) for name in MIXED]
    models = sorted(set.intersection(*(set(priced_models(part)) for part in parts)))
    tasks = [
        replace(
            graded,
            task=replace(graded.task, id=f"{part.name}/{graded.task.id}", domain=part.name),
            answers={model: graded.answers[model] for model in models},
        )
        for part in parts
        for graded in part.tasks[: min(len(each.tasks) for each in parts)]
    ]
    return Dataset("mixed", "", tasks, {m: parts[0].groups[m] for m in models}, prices=parts[0].prices)


def _measure(setting: Setting, dataset: Dataset, sizes: Sequence[int], domains: bool) -> Runs:
    """A team's best model is its most accurate on the whole split, so not the luckiest on one stream."""
    jobs = []
    for number, size in enumerate(sizes):
        chance = setting.chance("cost", dataset.name, number, size)
        models, seed = chance.sample(dataset.models, size), chance.getrandbits(32)
        stream = make_stream(dataset, models, tasks=_TASKS, seed=seed, domains=domains)
        accuracies = {agent: dataset.accuracy[model] for agent, model in stream.models.items()}
        jobs.append((stream, max(accuracies, key=accuracies.__getitem__)))
    return joined(setting.map(_run, jobs))


def _run(job: tuple[Stream, str]) -> Runs:
    stream, best = job
    methods = {f"care {care:g}": Options(care=care).tuned_method for care in CARES}
    runs = {name: replay(method, stream, truth=TENTH, live=True) for name, method in methods.items()}
    default = Options().tuned_method
    same = [name for name, method in methods.items() if method.selector == default.selector]
    runs[DEFAULT] = runs[same[0]] if same else replay(default, stream, truth=TENTH, live=True)
    runs[BEST] = alone(stream, best)
    return {name: since(run, _WARM_UP) for name, run in runs.items()}


def _dollars(run: Run) -> float:
    costs = [cost for cost in run.costs if cost is not None]
    assert len(costs) == len(run.costs), "every reply here has a cost"
    return fmean(costs)


def _share(runs: Runs, name: str) -> float:
    return _dollars(runs[name]) / _dollars(runs[BEST])


def _row(runs: Runs, name: str) -> Row:
    return {
        "asking": name,
        "right": accuracy([runs], name),
        "over best": None if name == BEST else lead([runs], name, BEST),
        "calls": fixed(fmean(runs[name].calls), 2),
        "$ per 1,000": fixed(1000 * _dollars(runs[name]), 2),
        "% of best's cost": fixed(100 * _share(runs, name), 0),
    }


def _verdict(title: str, runs: Runs) -> Row:
    gaps = {name: run.accuracy - runs[BEST].accuracy for name, run in runs.items() if name != BEST}
    cheap = [name for name in gaps if _share(runs, name) <= _MOST_COST]
    pick = max(cheap, key=gaps.__getitem__, default=None)

    def described(name: str) -> str:
        return f"{100 * gaps[name]:+.1f} at {_share(runs, name):.0%}"

    def verdict(met: bool) -> bool | None:
        return None if title == _CEILING else met

    return {
        "stream": title,
        "best cheap care": f"{pick}: {described(pick)}" if pick else "none",
        "care target": verdict(pick is not None and gaps[pick] >= -_MARGIN),
        "default": described(DEFAULT),
        "default target": verdict(gaps[DEFAULT] >= 0 or _share(runs, DEFAULT) <= 1),
    }
