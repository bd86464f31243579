"""`weighin bench record`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from weighin.cli.bench import options as shared
from weighin.cli.options import Budget, Concurrency, ConfigFile, configure


def record(
    source: Annotated[
        str, Argument(metavar="DATASET|FILE", help="A public task set, or a file of rows with a truth.")
    ],
    config: ConfigFile = None,
    data: shared.Data = shared.DEFAULT_DATA,
    out: Annotated[
        Path | None, Option(help="The recording's folder. By default NAME-recording.", file_okay=False)
    ] = None,
    tasks: Annotated[int | None, Option(min=1, help="Record only a sample of this many tasks.")] = None,
    ratings: Annotated[
        bool, Option("--ratings", help="Also have each agent rate the others, which DRF needs.")
    ] = False,
    budget: Budget = None,
    concurrency: Concurrency = 4,
    unconfined_code: shared.Unconfined = False,
) -> None:
    """Ask every agent every task once. The same command resumes, and retries failed calls."""
    import asyncio
    from contextlib import closing
    from dataclasses import replace

    from weighin.bench.datasets.labelled import sample_ids
    from weighin.bench.datasets.task_sets import find_tasks
    from weighin.bench.recorder import Recorder
    from weighin.cli.progress import Progress
    from weighin.cli.terminal import complain, counted, safe
    from weighin.core.money import dollars
    from weighin.orchestrator import Orchestrator
    from weighin.runtime.sandbox import unconfined

    examples = find_tasks(source, data)
    wanted = set(sample_ids([example.task.id for example in examples], tasks))
    examples = [example for example in examples if example.task.id in wanted]
    folder = out or Path(f"{Path(source).name.partition('.')[0]}-recording")
    settings = replace(configure(config, None, budget=budget, unconfined_code=unconfined_code), verifier=None)
    with (
        closing(Orchestrator(settings)) as team,
        unconfined(settings.unconfined_code),
        Progress(lambda: len(examples)) as progress,
    ):
        recorder = Recorder(team, folder, ratings)
        work = recorder.record(
            examples, concurrency, lambda old: progress.advance(recorder.usage.cost, quick=old)
        )
        asyncio.run(work)
    spent = f"{counted(recorder.usage.calls, 'call')}, cost {dollars(recorder.usage.cost)}"
    print(safe(f"{folder} holds {counted(len(examples), 'task')}. This run: {spent}."))
    if failures := recorder.failures:
        first = f"{failures[0].agent}: {failures[0].error}"
        complain(f"{counted(len(failures), 'call')} failed ({first}); run the same command to retry")
        raise Exit(1)
    print(safe(f"Next: weighin bench replay {folder}"))
