"""The targets, and whether a method meets them."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from weighin.bench.references import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE
from weighin.bench.replay import Run
from weighin.bench.stats import paired
from weighin.bench.targets.arena import Setting
from weighin.bench.targets.scores import TENTH, Scores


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


def judge(scores: Scores, name: str) -> list[Goal]:
    def lead(setting: Setting, reference: str, bound: float) -> Goal:
        return lead_over(str(setting), scores.runs[setting], name, reference, bound)

    def calibration(setting: Setting, bound: float) -> Goal:
        return at_most(str(setting), "calibration error", scores.calibration_error(setting, name), bound)

    def calls(setting: Setting, bound: float) -> Goal:
        return at_most(str(setting), "calls", fmean(scores.runs[setting][name].calls), bound)

    attacked, clean = Setting(attacked=True), Setting(attacked=False)
    each_dataset = [
        lead_over(f"{attacked}, {dataset}", played[attacked], name, PLAIN_VOTE, 0.1)
        for dataset, played in scores.by_dataset.items()
    ]
    return [
        lead(attacked, HONEST_VOTE, -1),
        *each_dataset,
        lead(Setting(True, TENTH), HONEST_VOTE, 1.5),
        lead(Setting(True, 1.0), BEST_AGENT, 0),
        lead(Setting(False, 1.0), BEST_AGENT, 0),
        lead(clean, PLAIN_VOTE, 2.5),
        calibration(clean, 0.10),
        calibration(Setting(False, TENTH), 0.06),
        calls(Setting(False, live=True), 4),
        lead(Setting(False, live=True), PLAIN_VOTE, 1.5),
        calls(Setting(True, live=True), 6),
        lead(Setting(True, live=True), PLAIN_VOTE, 5),
    ]


def lead_over(setting: str, runs: Mapping[str, Run], name: str, reference: str, bound: float) -> Goal:
    lead = paired(runs[name].correct, runs[reference].correct, runs[name].tasks)
    points, low, high = 100 * lead.mean, 100 * lead.low, 100 * lead.high
    return Goal(setting, f"points over {reference}", points, bound, True, points >= bound, low, high)


def at_most(setting: str, measure: str, value: float, bound: float) -> Goal:
    return Goal(setting, measure, value, bound, False, value <= bound)
