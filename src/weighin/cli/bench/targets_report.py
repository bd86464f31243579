"""What `weighin bench targets` prints and draws, part by part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from weighin.bench.crowd_kit import CrowdKit
from weighin.bench.replay import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE
from weighin.bench.stats import summarise
from weighin.bench.targets import (
    TENTH,
    Frontier,
    Goal,
    Results,
    Scenario,
    Scores,
    Suite,
    ablate,
    check_goals,
    frontier,
    measure,
    outnumber,
)
from weighin.cli.bench.report import print_figures, print_json, print_note, working
from weighin.methods import Method

_PRICED_TARGET = "gsm8k"
_LEGEND = (
    "Dishonest agents are simulated. 'honest vote' is the plain vote of the honest agents alone, and 'best "
    "agent' the best honest one of each team in hindsight. 'error' is calibration error over 10 bins. "
    "Brackets are paired 95% intervals, resampled by task. Without recorded ratings, drf votes by "
    "reputation. No method has a verifier. crowd-kit sees each whole stream at once, and takes no truth."
)
_HINDSIGHT = (HONEST_VOTE, BEST_AGENT)


@dataclass
class TargetsReport:
    suite: Suite
    plots: Path | None
    as_json: bool
    goals: list[Goal] = field(default_factory=list)

    def scores(self, methods: Mapping[str, Method], peer: CrowdKit | None) -> None:
        with working("Replaying every method"):
            scores = measure(self.suite, methods, peer=peer)
        self.goals += check_goals(scores, "auto")
        if self.as_json:
            for dataset, results in scores.by_dataset.items():
                _print_runs(results, part="scores", dataset=dataset)
            return
        _print_scores(scores, attacked=True)
        _print_scores(scores, attacked=False)
        _print_split("By recording", scores.by_dataset, Scenario(attacked=True))
        _print_split("By recording", scores.by_dataset, Scenario())
        _print_split("By kind", scores.by_kind, Scenario(attacked=True))

    def cost(self) -> None:
        with working("Replaying at list prices"):
            found = [each for dataset in self.suite.datasets if (each := frontier(self.suite, dataset))]
        for each in found:
            if each.dataset == _PRICED_TARGET:
                self.goals += each.goals
            if self.as_json:
                print_json(each.rows, part="cost", dataset=each.dataset)
                print_json(each.singles, part="singles", dataset=each.dataset)
            else:
                _print_cost(each)
        if not found and not self.as_json:
            print("Cost is left out: no recording has three models with a price.\n")
        if found and self.plots:
            from weighin.bench.plots import plot_frontiers

            plot_frontiers(self.plots / "auto-cost.png", found)

    def ablation(self) -> None:
        with working("Replaying auto without each part"):
            scores = ablate(self.suite)
        if self.as_json:
            _print_runs(scores.runs, part="ablation")
        else:
            _print_ablation(scores)

    def breaking(self) -> None:
        with working("Replaying with more and more dishonest agents"):
            by_liars = outnumber(self.suite)
        if self.as_json:
            for liars, results in enumerate(by_liars):
                _print_runs(results, part="breaking", dishonest=liars)
        else:
            _print_breaking(by_liars)
        if self.plots:
            from weighin.bench.plots import plot_breaking

            plot_breaking(self.plots / "auto-breaking.png", by_liars)

    def finish(self) -> None:
        if self.as_json:
            print_json(self.goals, part="targets")
            return
        if self.goals:
            _print_goals(self.goals)
        print_note(_LEGEND)


def _print_runs(results: Results, **labels: Any) -> None:
    for scenario, runs in results.items():
        print_json(
            summarise(runs), **labels, attacked=scenario.attacked, truth=scenario.truth, live=scenario.live
        )


def _print_goals(goals: Sequence[Goal]) -> None:
    def row(goal: Goal) -> list[str]:
        figure = f"{goal.value:.3f}" if goal.bound < 1 else f"{goal.value:.2f}"
        if goal.low is not None:
            figure = f"{goal.value:+.1f} [{goal.low:+.1f}, {goal.high:+.1f}]"
        target = f"{'>=' if goal.at_least else '<='} {goal.bound:g}"
        return [f"{goal.setting}: {goal.measure}", target, figure, "met" if goal.met else "MISSED"]

    print_figures("Targets", ["", "target", "auto", ""], map(row, goals))


def _print_scores(scores: Scores, attacked: bool) -> None:
    """The share right of each method in each setting, with calls where it is live."""
    scenarios = [scenario for scenario in scores.runs if scenario.attacked == attacked]
    calibrated = [] if attacked else [Scenario(), Scenario(TENTH)]

    def row(name: str) -> list[str]:
        errors = (
            f"{scores.calibration_error(each, name):.3f}"
            if name in scores.runs[each] and name != BEST_AGENT
            else "-"
            for each in calibrated
        )
        return [name, *(_cell(scores.runs, scenario, name) for scenario in scenarios), *errors]

    header = ["live (calls)" if scenario.live else scenario.labels for scenario in scenarios]
    header += [f"error, {scenario.labels}" for scenario in calibrated]
    runs = scores.runs[scenarios[0]]
    tasks = runs[PLAIN_VOTE].tasks
    size = f"{len(tasks):,} decisions on {len(set(tasks)):,} tasks"
    title = f"{'Attacked' if attacked else 'Clean'}: % right of {size}"
    names = [name for name in _ordered(scores.runs, scenarios[0]) if attacked or name != HONEST_VOTE]
    print_figures(title, ["method", *header], map(row, names))


def _print_split(title: str, columns: Mapping[str, Results], scenario: Scenario) -> None:
    names = _ordered(next(iter(columns.values())), scenario)
    rows = ([name, *(_cell(results, scenario, name) for results in columns.values())] for name in names)
    print_figures(f"{title}, {scenario}: % right", ["method", *columns], rows)


def _print_ablation(scores: Scores) -> None:
    attacked = Scenario(attacked=True)
    columns = {str(scenario): (scores.runs, scenario) for scenario in scores.runs}
    columns["adaptive, no labels"] = scores.by_kind["adaptive"], attacked
    rows = (
        [name, *(_cell(results, scenario, name) for results, scenario in columns.values())]
        for name in _ordered(scores.runs, attacked)
    )
    print_figures("Ablation: % right", ["method", *columns], rows)


def _print_breaking(by_liars: Sequence[Results]) -> None:
    scenarios = list(by_liars[0])
    lines = {f"auto, {scenario.labels}": (scenario, "auto") for scenario in scenarios}
    lines |= {name: (scenarios[0], name) for name in (PLAIN_VOTE, *_HINDSIGHT)}
    rows = ([label, *(_cell(results, *line) for results in by_liars)] for label, line in lines.items())
    title = (
        f"% right of {len(by_liars[0][scenarios[0]]['auto'].tasks):,} decisions, by dishonest agents of ten"
    )
    print_figures(title, ["method", *map(str, range(len(by_liars)))], rows)


def _print_cost(frontier: Frontier) -> None:
    teams = (
        [row.method, f"{100 * row.accuracy.mean:.1f}", f"{row.calls:.1f}", f"{1000 * (row.cost or 0):.2f}"]
        for row in frontier.rows
    )
    singles = (
        [each.model, f"{100 * each.accuracy:.1f}", "1.0", f"{1000 * each.cost:.2f}"]
        for each in frontier.singles
    )
    title = f"{frontier.dataset}, live, list prices, 10% truth: {frontier.rows[0].decisions:,} decisions"
    print_figures(title, ["", "% right", "calls", "$/1,000"], [*teams, *singles])


def _ordered(results: Results, scenario: Scenario) -> list[str]:
    return sorted(results[scenario], key=lambda name: name in _HINDSIGHT)


def _cell(results: Results, scenario: Scenario, name: str) -> str:
    if (run := results[scenario].get(name)) is None:
        return "-"
    return f"{100 * run.accuracy:.1f}" + (f" ({fmean(run.calls):.1f})" if scenario.live else "")
