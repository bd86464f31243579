"""The tables of `weighin bench targets`."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from rich.table import Table

from weighin.bench.references import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE
from weighin.bench.tables import text_table
from weighin.bench.targets.arena import Played, Setting
from weighin.bench.targets.cost import Frontier
from weighin.bench.targets.goals import Goal
from weighin.bench.targets.scores import TENTH, Scores, accuracy

_HINDSIGHT = (HONEST_VOTE, BEST_AGENT)


def goals_table(goals: Sequence[Goal]) -> Table:
    def row(goal: Goal) -> list[str]:
        figure = f"{goal.value:.3f}" if goal.bound < 1 else f"{goal.value:.2f}"
        if goal.low is not None:
            figure = f"{goal.value:+.1f} [{goal.low:+.1f}, {goal.high:+.1f}]"
        target = f"{'>=' if goal.at_least else '<='} {goal.bound:g}"
        return [f"{goal.setting}: {goal.measure}", target, figure, "met" if goal.met else "MISSED"]

    return text_table("Targets", ["", "target", "auto", ""], map(row, goals))


def scores_table(scores: Scores, attacked: bool) -> Table:
    """The share right of each method in each setting, with calls where it is live."""
    settings = [setting for setting in scores.runs if setting.attacked == attacked]
    calibrated = [] if attacked else [Setting(False), Setting(False, TENTH)]

    def row(name: str) -> list[str]:
        errors = (
            f"{scores.calibration_error(each, name):.3f}"
            if name in scores.runs[each] and name != BEST_AGENT
            else "-"
            for each in calibrated
        )
        return [name, *(_cell(scores.runs, setting, name) for setting in settings), *errors]

    header = ["live (calls)" if setting.live else setting.labels for setting in settings]
    header += [f"error, {setting.labels}" for setting in calibrated]
    runs = scores.runs[settings[0]]
    tasks = runs[PLAIN_VOTE].tasks
    size = f"{len(tasks):,} decisions on {len(set(tasks)):,} tasks"
    title = f"{'Attacked' if attacked else 'Clean'}: % right of {size}"
    names = [name for name in _ordered(scores.runs, settings[0]) if attacked or name != HONEST_VOTE]
    return text_table(title, ["method", *header], map(row, names))


def split_table(title: str, columns: Mapping[str, Played], setting: Setting) -> Table:
    names = _ordered(next(iter(columns.values())), setting)
    rows = ([name, *(_cell(played, setting, name) for played in columns.values())] for name in names)
    return text_table(f"{title}, {setting}: % right", ["method", *columns], rows)


def ablation_table(scores: Scores) -> Table:
    attacked = Setting(attacked=True)
    columns = {str(setting): (scores.runs, setting) for setting in scores.runs}
    columns["adaptive, no labels"] = scores.by_kind["adaptive"], attacked
    rows = (
        [name, *(_cell(played, setting, name) for played, setting in columns.values())]
        for name in _ordered(scores.runs, attacked)
    )
    return text_table("Ablation: % right", ["method", *columns], rows)


def breaking_table(by_liars: Sequence[Played]) -> Table:
    settings = list(by_liars[0])
    lines = {f"auto, {setting.labels}": (setting, "auto") for setting in settings}
    lines |= {name: (settings[0], name) for name in (PLAIN_VOTE, *_HINDSIGHT)}
    rows = ([label, *(_cell(played, *line) for played in by_liars)] for label, line in lines.items())
    title = (
        f"% right of {len(by_liars[0][settings[0]]['auto'].tasks):,} decisions, by dishonest agents of ten"
    )
    return text_table(title, ["method", *map(str, range(len(by_liars)))], rows)


def cost_table(frontier: Frontier) -> Table:
    teams = (
        [row.method, f"{100 * row.accuracy.mean:.1f}", f"{row.calls:.1f}", f"{1000 * (row.cost or 0):.2f}"]
        for row in frontier.rows
    )
    singles = (
        [each.model, f"{100 * each.accuracy:.1f}", "1.0", f"{1000 * each.cost:.2f}"]
        for each in frontier.singles
    )
    title = f"{frontier.dataset}, live, list prices, 10% truth: {frontier.rows[0].decisions:,} decisions"
    return text_table(title, ["", "% right", "calls", "$/1,000"], [*teams, *singles])


def _ordered(played: Played, setting: Setting) -> list[str]:
    return sorted(played[setting], key=lambda name: name in _HINDSIGHT)


def _cell(played: Played, setting: Setting, name: str) -> str:
    if (run := played[setting].get(name)) is None:
        return "-"
    return f"{100 * accuracy(run):.1f}" + (f" ({fmean(run.calls):.1f})" if setting.live else "")
