"""`weighin bench record`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from weighin.cli.bench import options as shared


def record(
    source: Annotated[
        str, Argument(metavar="DATASET|FILE", help="A public task set, or a file of rows with a truth.")
    ],
    config: Annotated[Path | None, Option(help="The team. By default ./weighin.toml.")] = None,
    data: shared.Data = shared.DEFAULT_DATA,
    out: Annotated[
        Path | None, Option(help="The recording's folder. By default NAME-recording.", file_okay=False)
    ] = None,
    tasks: Annotated[int | None, Option(min=1, help="Record only a sample of this many tasks.")] = None,
    ratings: Annotated[
        bool, Option("--ratings", help="Also have each agent rate the others, which DRF needs.")
    ] = False,
    concurrency: Annotated[int, Option(min=1, max=1000, help="Tasks in flight.")] = 4,
) -> None:
    """Ask every agent every task once. The same command resumes, and retries failed calls."""
    import asyncio
    from contextlib import closing

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from weighin.bench.datasets import find_tasks
    from weighin.bench.recorder import Recorder
    from weighin.bench.recording import sample_ids
    from weighin.bench.tables import printable
    from weighin.cli.bench.output import show
    from weighin.config import load_config
    from weighin.formats.sandbox import unconfined
    from weighin.orchestrator import Orchestrator

    items = find_tasks(source, data)
    wanted = set(sample_ids([item.task.id for item in items], tasks))
    items = [item for item in items if item.task.id in wanted]
    folder = out or Path(f"{Path(source).name.partition('.')[0]}-recording")
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with (
        closing(Orchestrator(load_config(config))) as team,
        unconfined(team.config.unconfined_code),
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
    ):
        recorder, bar = Recorder(team, folder, ratings), progress.add_task("Recording", total=len(items))
        asyncio.run(recorder.record(items, concurrency, lambda: progress.advance(bar)))
    usage, failures = recorder.usage, recorder.failures
    cost = "an unknown cost" if usage.cost is None else f"${usage.cost:.4f}"
    show(printable(f"{folder}: {len(items):,} tasks. This run made {usage.calls:,} calls, for {cost}."))
    if failures:
        first = f"{failures[0].agent}: {failures[0].error}"
        show(printable(f"{len(failures):,} failed ({first}). Run the same command to retry them."))
        raise Exit(1)
    show(printable(f"Next: weighin bench replay {folder}"))
