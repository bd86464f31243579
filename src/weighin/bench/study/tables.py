"""The study's figures for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from weighin.bench.study.summary import Agreement, Cost, Summary
from weighin.bench.study.trial import OPENING_VOTE, TEAM
from weighin.bench.tables import percent, text_table
from weighin.core.money import dollars

_COST_COLUMNS = ("calls", "tokens in", "cached", "tokens out", "cost")
_LEGEND = (
    "A cell is one mix, one kind of agent left out, and the team or its strong or weak agents. Bias, limits "
    "and error compare cells' contributions with the exact ones, in points. Signs count only cells where the "
    "exact one is not zero. Brackets are 95% intervals, resampled by task."
)


def study_tables(summary: Summary) -> Iterator[RenderableType]:
    kinds = ("original", "exact", "introspec", "vote")
    cells = (
        [cell.team, cell.left_out, str(cell.trials), *(f"{100 * cell.scores[kind]:.1f}" for kind in kinds)]
        for cell in summary.cells
        if cell.who == TEAM
    )
    yield text_table("The team's score, %", ["strong:weak", "left out", "trials", *kinds], cells)
    yield ""
    header = ["estimate", "bias", "limits", "error", "same sign", "same team answer", "same agent answer"]
    title = f"Against exact leave-one-out, in {len(summary.cells)} cells"
    yield text_table(title, header, map(_agreement, summary.agreement))
    yield ""
    costs = ([name, *_cost(usage)] for name, usage in summary.usage.items())
    yield text_table("One debate, and leaving one agent out", ["", *_COST_COLUMNS], costs)
    yield ""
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
    yield text_table("On the same tasks and teams", header, alone + methods)
    yield ""
    yield _LEGEND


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


def _cost(usage: Cost) -> list[str]:
    tokens = (usage.input_tokens, usage.cached_tokens, usage.output_tokens)
    return [f"{usage.calls:.1f}", *(f"{count:,.0f}" for count in tokens), dollars(usage.cost)]
