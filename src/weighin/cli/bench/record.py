"""`weighin bench record`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from weighin.cli import options as o
from weighin.cli.bench import options as shared


def record(
    source: Annotated[
        str, Argument(metavar="DATASET|FILE", help="A public task set, or a file of rows with a truth.")
    ],
    config: o.ConfigFile = None,
    data: shared.Data = shared.DEFAULT_DATA,
    out: Annotated[
        Path | None, Option(help="The recording's folder. By default NAME-recording.", file_okay=False)
    ] = None,
    tasks: Annotated[int | None, Option(min=1, help="Record only a sample of this many tasks.")] = None,
    ratings: Annotated[
        bool, Option("--ratings", help="Also have each agent rate the others, which DRF needs.")
    ] = False,
    template: o.Template = None,
    template_file: o.TemplateFile = None,
    system: o.System = None,
    shown: o.Examples = None,
    truth_column: o.TruthColumn = None,
    sheet: o.Sheet = None,
    header: o.Header = None,
    format: o.FormatName = None,
    choices: o.Choices = None,
    schema: o.Schema = None,
    domain: o.Domain = None,
    descriptions: o.Descriptions = None,
    scale: o.Scale = None,
    vote_on: o.VoteOn = None,
    budget: o.Budget = None,
    concurrency: o.Concurrency = 4,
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
    from weighin.engine.briefing import briefed
    from weighin.files.tasks import Reading
    from weighin.orchestrator import Orchestrator
    from weighin.runtime.sandbox import unconfined

    defaults = o.task_fields(format, choices, schema, domain, descriptions, scale, vote_on)
    template = o.template_of(template, template_file)
    reading = Reading(False, template, truth_column, (), sheet, defaults, o.header_of(header))
    examples = find_tasks(source, data, reading)
    wanted = set(sample_ids([example.task.id for example in examples], tasks))
    examples = [example for example in examples if example.task.id in wanted]
    folder = out or Path(f"{Path(source).name.partition('.')[0]}-recording")
    settings = o.configure(config, None, budget=budget, unconfined_code=unconfined_code)
    settings = replace(o.with_guideline(settings, system, shown, reading), verifier=None)
    examples = [replace(e, task=briefed(e.task, settings.system, settings.examples)) for e in examples]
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
