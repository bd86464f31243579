"""`weighin bench study`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from weighin.cli import options as o
from weighin.cli.bench import options as shared
from weighin.core.limits import MAX_ROUNDS

PAPER_TEAMS = ("2:1", "3:1", "4:1", "4:0", "2:2", "1:3", "0:4")


def study(
    source: Annotated[
        str, Argument(metavar="DATASET|FILE", help="gsm8k, mmlu, biographies, ..., or a file of rows.")
    ],
    config: o.ConfigFile = None,
    data: shared.Data = shared.DEFAULT_DATA,
    out: Annotated[
        Path | None,
        Option(help="Where replies and results are kept. By default NAME-study.", file_okay=False),
    ] = None,
    strong: Annotated[
        list[str] | None, Option(help="A strong agent's name. By default, the config's first half.")
    ] = None,
    weak: Annotated[list[str] | None, Option(help="A weak agent's name. By default, the rest.")] = None,
    teams: Annotated[
        list[str] | None, Option("--team", help="STRONG:WEAK; repeat it. By default, the paper's seven.")
    ] = None,
    tasks: Annotated[int, Option(min=1, help="The size of the sample of tasks.")] = 200,
    seeds: Annotated[int, Option(min=1, max=100, help="How many seeds.")] = 5,
    limit: Annotated[
        int | None, Option("--trials", min=1, help="Only the first so many of tasks x teams x seeds.")
    ] = None,
    rounds: Annotated[int, Option(min=1, max=MAX_ROUNDS, help="Debate rounds after the opening one.")] = 2,
    methods: shared.Methods = None,
    concurrency: Annotated[int, Option(min=1, max=1000, help="Trials in flight.")] = 1,
    budget: o.Budget = None,
    plots: shared.Plots = None,
    unconfined_code: shared.Unconfined = False,
    as_json: shared.Json = False,
) -> None:
    """Compare IntrospecLOO with exact leave-one-out on a live team. The same command resumes."""
    import asyncio
    from contextlib import closing
    from itertools import islice

    from weighin.bench.datasets.labelled import sample_ids
    from weighin.bench.datasets.task_sets import find_tasks
    from weighin.bench.experiment import find_methods
    from weighin.bench.study.design import Mix, cast, trials
    from weighin.bench.study.runner import Study
    from weighin.bench.study.summary import summarise_trials
    from weighin.cli.bench.report import print_json, print_study
    from weighin.cli.progress import Progress
    from weighin.cli.terminal import complain, counted, safe
    from weighin.orchestrator import Orchestrator
    from weighin.runtime.sandbox import unconfined

    mixes = [Mix.parse(each) for each in dict.fromkeys(teams or PAPER_TEAMS)]
    compared = list(find_methods(methods or ()).values())
    examples = {example.task.id: example for example in find_tasks(source, data)}
    sample = [examples[id] for id in sample_ids(list(examples), tasks)]
    planned = list(islice(trials(sample, mixes, seeds), limit))
    name = Path(source).name.partition(".")[0]
    settings = o.configure(config, None, budget=budget, unconfined_code=unconfined_code)
    with (
        closing(Orchestrator(settings)) as team,
        unconfined(settings.unconfined_code),
        Progress(lambda: len(planned)) as progress,
    ):
        agents = cast(team.members, strong or (), weak or ())
        work = Study(team, agents, out or Path(f"{name}-study"), rounds, compared, source == "biographies")
        rows = asyncio.run(
            work.run(planned, concurrency, lambda old: progress.advance(work.spent.cost, quick=old))
        )
    if rows:
        summary = summarise_trials(rows)
        title = f"{name}: {counted(summary.trials, 'trial')} on {counted(summary.tasks, 'task')}"
        if as_json:
            print_json([summary], dataset=name)
        else:
            print(safe(f"{title}\n"))
            print_study(summary)
        if plots:
            from weighin.bench.plots import plot_agreement

            plot_agreement(plots / f"{name}-agreement.png", title, summary)
    if failed := work.problems:
        complain(f"{counted(len(failed), 'trial')} failed ({failed[0]}); run the same command to retry")
        raise Exit(1)
