"""`weighin bench replay`."""

from typing import Annotated

from typer import Argument, Option

from weighin.cli.bench import options as shared


def replay(
    recording: Annotated[str, Argument(help="A recording, by folder or by name in the data folder.")],
    data: shared.Data = shared.DEFAULT_DATA,
    methods: shared.Methods = None,
    team: Annotated[
        list[str] | None,
        Option("--team", metavar="NAME,...", help="The recorded agents to seat. By default, all."),
    ] = None,
    dishonest: Annotated[
        str | None,
        Option(
            metavar="KIND",
            help="Stage a failure: random, optimized, diverse, on-off, adaptive, operator or boundary.",
        ),
    ] = None,
    agents: Annotated[
        list[str] | None, Option("--agents", metavar="NAME,...", help="The agents that turn dishonest.")
    ] = None,
    truth: Annotated[float, Option(min=0, max=1, help="Share of tasks whose truth is fed back.")] = 0.0,
    tasks: Annotated[int | None, Option(min=1, help="Replay only a sample of this many tasks.")] = None,
    skip_gaps: Annotated[
        bool, Option("--skip-gaps", help="Leave out tasks that some agent has no recorded reply to.")
    ] = False,
    live: shared.Live = False,
    seed: shared.Seed = 0,
    plots: shared.Plots = None,
    unconfined_code: shared.Unconfined = False,
    as_json: shared.Json = False,
) -> None:
    """Run every method on the same recorded answers, calling no model."""
    from weighin.bench.datasets.labelled import find_recording
    from weighin.bench.experiment import Condition, find_methods, run_experiment
    from weighin.bench.recorded_team import agents_alone, replayable_methods, team_stream
    from weighin.bench.stats import summarise
    from weighin.cli.bench.report import LEGEND, print_json, print_methods, print_note, truth_phrase, working
    from weighin.runtime.sandbox import unconfined

    names, folder = list(find_methods(methods or ())), find_recording(recording, data)
    with unconfined(unconfined_code), working(f"Replaying {folder.name}"):
        stream = team_stream(
            folder, _listed(team), dishonest, _listed(agents), tasks=tasks, seed=seed, skip_gaps=skip_gaps
        )
        usable, notes = replayable_methods(stream, names)
        condition = Condition(truth, live)
        runs = run_experiment([stream], find_methods(usable), [condition], track=bool(plots))[0][condition]
    rows, singles = summarise(runs), agents_alone(stream, runs)
    title = f"{stream.dataset}, {len(stream.cases):,} tasks, {truth_phrase(truth)}"
    if dishonest:
        title += f", {len(stream.dishonest)} of {len(stream.models)} dishonest ({dishonest}, simulated)"
    if as_json:
        print_json(rows, dataset=stream.dataset, truth=truth, condition="team")
        print_json(singles, dataset=stream.dataset, truth=truth, condition="alone")
    else:
        print_methods(title, rows)
        print_methods("Each agent alone", singles, "agent")
        for note in (*notes, LEGEND):
            print_note(note)
    if plots:
        from weighin.bench.plots import plot_cost, plot_reputation

        plot_cost(plots / f"{stream.dataset}-cost.png", title, rows, singles)
        plot_reputation(plots / f"{stream.dataset}-reputation.png", title, stream, runs, named=True)


def _listed(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]
