"""What benchmark commands print: tables for people, or a JSON object for each of their rows."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from textwrap import fill
from typing import Any

from rich.text import Text

from weighin.bench.drf import Comparison, Exploration
from weighin.bench.grid import ATTACKED, CLEAN
from weighin.bench.replay import BEST_AGENT, HONEST_VOTE
from weighin.bench.stats import Metrics, percent
from weighin.bench.study.summary import Agreement, MeanUsage, Summary
from weighin.bench.study.trial import OPENING_VOTE, TEAM
from weighin.cli.terminal import console, print_table, safe
from weighin.core.money import dollars

LEGEND = (
    "Brackets are 95% intervals, resampled by task; differences are paired. "
    f"'{HONEST_VOTE}' is the plain vote of the honest agents alone, and '{BEST_AGENT}' the best honest "
    "one of each team in hindsight. Costs are for one task, or for 1,000 in dollars; '?' is an unknown price."
)
_COST_COLUMNS = ("calls", "tokens in", "cached", "tokens out", "cost")
_STUDY_LEGEND = (
    "A cell is one mix, one kind of agent left out, and the team or its strong or weak agents. Bias, limits "
    "and error compare cells' contributions with the exact ones, in points. Signs count only cells where the "
    "exact one is not zero. Brackets are 95% intervals, resampled by task."
)


def print_figures(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table with names in its first column and figures in the rest."""
    print_note(title)
    print_table(header, rows, numbers=filter(None, header[1:]))
    print()


def print_note(text: str) -> None:
    print(safe(fill(text, console().width)))


def working(message: str) -> AbstractContextManager[Any]:
    """A spinner on a terminal's standard error."""
    return console(stderr=True).status(Text(safe(message)))


def print_json(rows: Iterable[Any], **labels: Any) -> None:
    for row in rows:
        print(json.dumps(labels | asdict(row)))


def truth_phrase(share: float) -> str:
    amount = "no" if share == 0 else "all" if share == 1 else f"{100 * share:g}% of"
    return f"{amount} truth fed back"


def print_methods(title: str, rows: Sequence[Metrics], noun: str = "method") -> None:
    columns = {
        noun: [row.method for row in rows],
        "% right": [percent(row.accuracy) for row in rows],
        "over plain vote": [percent(row.over_plain_vote, "+") for row in rows],
    }
    if any(abs(row.score - row.accuracy.mean) > 1e-9 for row in rows):
        columns["F1"] = [f"{100 * row.score:.1f}" for row in rows]
    columns["calls"] = [f"{row.calls:.1f}" for row in rows]
    columns["tokens"] = [f"{row.tokens:,.0f}" for row in rows]
    if any(row.cost is not None for row in rows):
        columns["$/1,000"] = ["?" if row.cost is None else dollars(1000 * row.cost)[1:] for row in rows]
    print_figures(title, list(columns), zip(*columns.values(), strict=True))


def print_grid(title: str, slices: Mapping[str, Sequence[Metrics]], subject: str) -> None:
    for name in (CLEAN, ATTACKED):
        rows = slices[name]
        print_methods(f"{title}, {name}: {rows[0].decisions:,} decisions on {rows[0].tasks:,} tasks", rows)
        row = next(row for row in rows if row.method == subject)
        if row.over_rival:
            print(
                safe(f"{subject} over the best other method, {row.rival}: {percent(row.over_rival, '+')}\n")
            )
    for part in ("kind", "pool"):
        columns = {name.partition("=")[2]: rows for name, rows in slices.items() if name.startswith(part)}
        lines = (
            [each[0].method, *(f"{100 * row.accuracy.mean:.1f}" for row in each)]
            for each in zip(*columns.values(), strict=True)
        )
        print_figures(f"{title}, attacked: % right by {part}", ["method", *columns], lines)


def print_comparisons(title: str, results: Sequence[Comparison]) -> None:
    header = [
        "method",
        "% right",
        "over plain vote",
        "over random, rated",
        "over as printed",
        "calls",
        "cost",
    ]
    rows = (
        [
            each.method,
            percent(each.accuracy),
            *(percent(lead, "+") for lead in (each.over_plain_vote, each.over_random, each.over_as_printed)),
            f"{each.calls:.1f}",
            f"{each.cost:.2f}",
        ]
        for each in results
    )
    print_figures(title, header, rows)


def print_exploration(title: str, explored: Sequence[Exploration]) -> None:
    header = ["selection", "raters", "% seats, high", "% seats, low", "% right", "over random"]
    rows = (
        [
            each.selection,
            each.raters,
            *map(percent, (each.high_seats, each.low_seats, each.accuracy)),
            percent(each.over_random, "+"),
        ]
        for each in explored
    )
    print_figures(title, header, rows)


def print_study(summary: Summary) -> None:
    kinds = ("original", "exact", "introspec", "vote")
    cells = (
        [cell.team, cell.left_out, str(cell.trials), *(f"{100 * cell.scores[kind]:.1f}" for kind in kinds)]
        for cell in summary.cells
        if cell.who == TEAM
    )
    print_figures("The team's score, %", ["strong:weak", "left out", "trials", *kinds], cells)
    header = ["estimate", "bias", "limits", "error", "same sign", "same team answer", "same agent answer"]
    title = f"Against exact leave-one-out, in {len(summary.cells)} cells"
    print_figures(title, header, map(_agreement, summary.agreement))
    costs = ([name, *_cost(usage)] for name, usage in summary.usage.items())
    print_figures("One debate, and leaving one agent out", ["", *_COST_COLUMNS], costs)
    alone = [[f"a {who} agent alone", percent(score)] for who, score in summary.alone.items()]
    methods = [
        [
            each.method,
            percent(each.score),
            "" if each.method == OPENING_VOTE else percent(each.over_opening_vote, "+"),
            *_cost(each.usage),
        ]
        for each in summary.methods
    ]
    header = ["method", "score, %", f"over {OPENING_VOTE}", *_COST_COLUMNS]
    print_figures("On the same tasks and teams", header, alone + methods)
    print_note(_STUDY_LEGEND)


def _agreement(each: Agreement) -> list[str]:
    return [
        each.estimate,
        f"{100 * each.bias:+z.1f}",
        " to ".join(f"{100 * limit:+z.1f}" for limit in each.limits),
        f"{100 * each.mean_absolute_error:.1f}",
        f"{each.same_sign} of {each.signed_cells}",
        percent(each.same_team_answer),
        percent(each.same_agent_answer),
    ]


def _cost(usage: MeanUsage) -> list[str]:
    tokens = (usage.input_tokens, usage.cached_tokens, usage.output_tokens)
    return [f"{usage.calls:.1f}", *(f"{count:,.0f}" for count in tokens), dollars(usage.cost)]
