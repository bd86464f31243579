"""`weighin bench council`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from weighin.cli import options as o
from weighin.core import InputError, Usage, WeighinError

if TYPE_CHECKING:
    from weighin.config import Config
    from weighin.core.record import Record


def council(
    file: Annotated[Path, Argument(help="Your open questions, as rows with a prompt.")],
    judge: Annotated[str, Option(help="The model that judges, or an agent's name. An outsider is fairer.")],
    config: o.ConfigFile = None,
    store: Annotated[
        str, Option(help="Where the calls are kept, so that the same command resumes.")
    ] = "council-bench.db",
    tasks: Annotated[int | None, Option(min=1, help="Ask only the first so many rows.")] = None,
    budget: Annotated[
        float | None, Option(min=0, help="The most that the council may spend, and the judge as much again.")
    ] = None,
    concurrency: o.Concurrency = 4,
) -> None:
    """Have a judge compare the council's answers with each member's own, on your models."""

    from weighin.bench.council import bouts_in, scores
    from weighin.cli.show import describe_usage
    from weighin.cli.terminal import counted, print_table
    from weighin.methods.steps.judging import question_in_chat

    team = o.configure(config, store, {"method": "council", "min_confidence": 0.0}, budget=budget)
    bench = _judging(team, judge)
    asked = _run(team, _rows(file, tasks), file.parent, concurrency)
    bouts = [bout for each in asked for bout in bouts_in(question_in_chat(each.round.task), each.decision)]
    if not bouts:
        raise InputError("the council answered none of these questions; `weighin doctor` checks its agents")
    verdicts = [each.decision for each in _run(bench, [bout.row() for bout in bouts], None, concurrency)]
    if all(each.answer is None for each in verdicts):
        why = "; ".join(verdicts[0].agents[0].notes)
        raise WeighinError(f"the judge gave no verdict ({why}); choose another --judge, and another --store")
    rows = (
        [
            each.member,
            *map(str, (each.wins, each.ties, each.losses, each.unjudged)),
            f"{each.share.mean:.0%} [{each.share.low:.0%}, {each.share.high:.0%}]" if each.share else "-",
            f"{each.length:.1f}x",
        ]
        for each in scores(bouts, verdicts)
    )
    header = ["council against", "won", "tied", "lost", "unjudged", "share [95% interval]", "length"]
    print_table(header, rows, numbers=header[1:])
    written = sum(each.round.written is not None for each in asked)
    print(f"\nA chair wrote the answer to {written:,} of {counted(len(asked), 'question')}.")
    print("A tie counts as half, and so does a verdict that follows the order. Judges favour length.")
    for name, usages in {
        "The council": [each.decision.usage for each in asked],
        "Of that, the members' own replies": [usage for each in asked for usage in each.openings.values()],
        "The judge": [each.usage for each in verdicts],
    }.items():
        print(f"{name}: {describe_usage(sum(usages, Usage()))}")


def _judging(team: "Config", judge: str) -> "Config":
    from weighin.config import Config
    from weighin.lineup import Lineup, enlist_as
    from weighin.options import Options

    member = enlist_as("judge", judge, {each.name: each for each in Lineup.of(team).everyone})
    assert member
    return Config((member.agent,), Options("majority"), "judge", team.store, team.timeout, team.budget)


def _rows(file: Path, most: int | None) -> list[dict[str, Any]]:
    from itertools import islice

    from weighin.files.source import NotARow, located
    from weighin.files.tasks import Reading, read_rows

    rows = []
    for source in islice(read_rows(file, Reading()), most):
        if isinstance(source.row, InputError) and not isinstance(source.row, NotARow):
            raise InputError(f"{located(file, source.line)}: {source.row}")
        if not isinstance(source.row, NotARow):
            rows.append({**source.row, "format": "text", "truth": None})
    if not rows:
        raise InputError(f"{located(file)}: there are no rows; add one, with a prompt")
    return rows


def _run(
    config: "Config", rows: list[dict[str, Any]], folder: Path | None, concurrency: int
) -> "list[Record]":
    import asyncio
    from contextlib import aclosing, closing

    from weighin.batch.rows import run_rows
    from weighin.cli.progress import Progress
    from weighin.orchestrator import Orchestrator

    async def collect() -> "list[Record]":
        records, spent = [], Usage()
        async with aclosing(run_rows(team, rows, concurrency, folder=folder)) as results:
            async for record in results:
                records.append(record)
                spent += record.decision.usage
                progress.advance(spent.cost, quick=False)
        return records

    with closing(Orchestrator(config)) as team, Progress(lambda: len(rows)) as progress:
        return asyncio.run(collect())
