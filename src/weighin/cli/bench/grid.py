"""`weighin bench grid`."""

from typing import Annotated

from typer import Argument, Option

from weighin.cli.bench import options as shared

_PLOTTED = ("mixed", "strongest", "on-off")


def grid(
    datasets: Annotated[list[str], Argument(metavar="DATASET...", help="Recordings, by name or folder.")],
    data: shared.Data = shared.DEFAULT_DATA,
    methods: shared.Methods = None,
    truths: Annotated[
        list[float] | None,
        Option("--truth", min=0, max=1, help="Share of tasks whose truth is fed back. By default 0, then 1."),
    ] = None,
    tasks: Annotated[int, Option(min=1, help="Tasks in each stream.")] = 100,
    tune: Annotated[bool, Option("--tune", help="Run on the tuning tasks, not the held-out ones.")] = False,
    live: shared.Live = False,
    seed: shared.Seed = 0,
    workers: shared.Workers = 1,
    cluster: shared.Cluster = None,
    plots: shared.Plots = None,
    unconfined_code: shared.Unconfined = False,
    as_json: shared.Json = False,
) -> None:
    """Run MiniRep's grid: ten agents, three of them dishonest in each of seven ways."""
    from weighin.bench.datasets.labelled import find_recording
    from weighin.bench.experiment import Condition, find_methods, run_experiment
    from weighin.bench.grid import ATTACKED, METHODS, breakdown, load_grid, make_cells
    from weighin.cli.bench.report import LEGEND, print_grid, print_json, print_note, truth_phrase, working
    from weighin.runtime.sandbox import unconfined

    compared = find_methods(methods or METHODS)
    conditions = [Condition(truth, live) for truth in dict.fromkeys(truths or (0.0, 1.0))]
    for folder in [find_recording(name, data) for name in datasets]:
        with unconfined(unconfined_code), working(f"Reading {folder.name}, once"):
            dataset, ranked = load_grid(folder, "tune" if tune else "test")
        with working(f"Replaying {folder.name}"):
            cells = list(make_cells(dataset, ranked, tasks=tasks, seed=seed))
            streams = [cell.stream for cell in cells]
            results = run_experiment(streams, compared, conditions, workers=workers, cluster=cluster)
        for condition in conditions:
            slices = breakdown(cells, results, condition)
            title = f"{dataset.name}, {truth_phrase(condition.truth)}"
            if as_json:
                for name, rows in slices.items():
                    print_json(rows, dataset=dataset.name, truth=condition.truth, condition=name)
            else:
                print_grid(title, slices, list(compared)[-1])
            if plots:
                from weighin.bench.plots import plot_cost, plot_reputation

                stem = f"{dataset.name}-truth-{condition.truth:g}"
                plot_cost(plots / f"{stem}-cost.png", f"{title}, attacked", slices[ATTACKED])
                shown = next(c.stream for c in cells if (c.pool, c.placement, c.kind) == _PLOTTED)
                [tracked] = run_experiment([shown], compared, [condition], track=True)
                title += ": the strongest three of a mixed team lie on and off"
                plot_reputation(plots / f"{stem}-reputation.png", title, shown, tracked[condition])
    if not as_json:
        print_note(LEGEND)
