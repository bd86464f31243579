"""Results for the terminal. Names come from files, so they are never read as markup or control codes."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from weighin.bench.references import BEST_AGENT, HONEST_VOTE
from weighin.bench.stats import Interval
from weighin.bench.summary import Row

LEGEND = (
    "Brackets are 95% intervals, resampled by task; differences are paired. "
    f"'{HONEST_VOTE}' is the plain vote of the honest agents alone, and '{BEST_AGENT}' the best honest "
    "one of each team in hindsight. Costs are for one task, or for 1,000 in dollars; '?' is an unknown price."
)


def printable(name: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in name)


def text_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """A table with names in its first column and figures in the rest."""
    table = Table(title=Text(printable(title), "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    table.min_width = len(title)
    table.pad_edge, table.collapse_padding, table.show_edge = False, True, False
    for column, name in enumerate(header):
        table.add_column(Text(printable(name)), justify="right" if column else "left", overflow="fold")
    for row in rows:
        style = "dim" if row[0] in (HONEST_VOTE, BEST_AGENT) else None
        table.add_row(*(Text(printable(cell)) for cell in row), style=style)
    return table


def percent(share: Interval, sign: str = "") -> str:
    mean, low, high = (f"{100 * each:{sign}.1f}" for each in (share.mean, share.low, share.high))
    return f"{mean} [{low}, {high}]"


def methods_table(title: str, rows: Sequence[Row], noun: str = "method") -> Table:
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
        columns["$/1,000"] = ["?" if row.cost is None else f"{1000 * row.cost:.2f}" for row in rows]
    return text_table(title, list(columns), zip(*columns.values(), strict=True))


def breakdown_table(title: str, conditions: Mapping[str, Sequence[Row]]) -> Table:
    """The share right of each method, with a column for each condition."""
    rows = (
        [each[0].method, *(f"{100 * row.accuracy.mean:.1f}" for row in each)]
        for each in zip(*conditions.values(), strict=True)
    )
    return text_table(title, ["method", *conditions], rows)


def margin(row: Row) -> str:
    if row.rival is None or row.over_rival is None:
        return ""
    return printable(f"{row.method} over the best other method, {row.rival}: {percent(row.over_rival, '+')}")
