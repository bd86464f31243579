"""What `weighin bench targets` prints and draws, part by part."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from weighin.bench.peers import CrowdKit
from weighin.bench.summary import summarise
from weighin.bench.targets import tables
from weighin.bench.targets.arena import Arena, Played, Setting
from weighin.bench.targets.cost import frontier
from weighin.bench.targets.goals import Goal, judge
from weighin.bench.targets.scores import measure
from weighin.bench.targets.stress import ablate, outnumber
from weighin.cli.bench.output import print_rows, show, working
from weighin.methods import find_method

_PRICED_TARGET = "gsm8k"
_LEGEND = (
    "Dishonest agents are simulated. 'honest vote' is the plain vote of the honest agents alone, and 'best "
    "agent' the best honest one of each team in hindsight. 'error' is calibration error over 10 bins. "
    "Brackets are paired 95% intervals, resampled by task. Without recorded ratings, drf votes by "
    "reputation. No method has a verifier. crowd-kit sees each whole stream at once, and takes no truth."
)


@dataclass
class Report:
    arena: Arena
    plots: Path | None
    as_json: bool
    goals: list[Goal] = field(default_factory=list)

    def scores(self, names: Sequence[str], peer: CrowdKit | None) -> None:
        with working("Replaying every method"):
            scores = measure(self.arena, {name: find_method(name) for name in names}, peer=peer)
        self.goals += judge(scores, "auto")
        if self.as_json:
            for dataset, played in scores.by_dataset.items():
                _print_runs(played, part="scores", dataset=dataset)
            return
        show(tables.scores_table(scores, attacked=True), "", tables.scores_table(scores, attacked=False), "")
        show(tables.split_table("By recording", scores.by_dataset, Setting(attacked=True)), "")
        show(tables.split_table("By recording", scores.by_dataset, Setting(attacked=False)), "")
        show(tables.split_table("By kind", scores.by_kind, Setting(attacked=True)), "")

    def cost(self) -> None:
        with working("Replaying at list prices"):
            found = [each for reading in self.arena.readings if (each := frontier(self.arena, reading))]
        for each in found:
            if each.dataset == _PRICED_TARGET:
                self.goals += each.goals
            if self.as_json:
                print_rows(each.rows, part="cost", dataset=each.dataset)
                print_rows(each.singles, part="singles", dataset=each.dataset)
            else:
                show(tables.cost_table(each), "")
        if not found and not self.as_json:
            show("Cost is left out: no recording has three models with a price.", "")
        if found and self.plots:
            from weighin.bench.targets.plots import plot_frontiers

            plot_frontiers(self.plots / "auto-cost.png", found)

    def ablation(self) -> None:
        with working("Replaying auto without each part"):
            scores = ablate(self.arena)
        if self.as_json:
            _print_runs(scores.runs, part="ablation")
        else:
            show(tables.ablation_table(scores), "")

    def breaking(self) -> None:
        with working("Replaying with more and more dishonest agents"):
            by_liars = outnumber(self.arena)
        if self.as_json:
            for liars, played in enumerate(by_liars):
                _print_runs(played, part="breaking", dishonest=liars)
        else:
            show(tables.breaking_table(by_liars), "")
        if self.plots:
            from weighin.bench.targets.plots import plot_breaking

            plot_breaking(self.plots / "auto-breaking.png", by_liars)

    def finish(self) -> None:
        if self.as_json:
            print_rows(self.goals, part="targets")
            return
        if self.goals:
            show(tables.goals_table(self.goals), "")
        show(_LEGEND)


def _print_runs(played: Played, **labels: Any) -> None:
    for setting, runs in played.items():
        print_rows(
            summarise(runs), **labels, attacked=setting.attacked, truth=setting.truth, live=setting.live
        )
