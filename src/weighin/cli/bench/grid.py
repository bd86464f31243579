"""`weighin bench grid`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from weighin.cli.bench import options as shared

if TYPE_CHECKING:
    from weighin.bench.grid import Grid
    from weighin.bench.summary import Row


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
    from weighin.bench.grid import METHODS, load_grid, make_cells, run_grid
    from weighin.bench.recording import find_recording
    from weighin.bench.tables import LEGEND
    from weighin.cli.bench.output import checked_methods, print_rows, show, truth_phrase, working
    from weighin.runtime.sandbox import unconfined

    names, shares = checked_methods(methods or METHODS), list(dict.fromkeys(truths or (0.0, 1.0)))
    for folder in [find_recording(dataset, data) for dataset in datasets]:
        with unconfined(unconfined_code), working(f"Reading {folder.name}, once"):
            reading, ranked = load_grid(folder, "tune" if tune else "test")
        with working(f"Replaying {folder.name}"):
            cells = list(make_cells(reading, ranked, tasks=tasks, seed=seed))
            done = run_grid(cells, names, shares, live=live, workers=workers, cluster=cluster)
        for truth in shares:
            tables, title = done.tables(truth), f"{reading.name}, {truth_phrase(truth)}"
            if as_json:
                for condition, rows in tables.items():
                    print_rows(rows, dataset=reading.name, truth=truth, condition=condition)
            else:
                _show_tables(title, tables, names[-1])
            if plots:
                _draw(plots / f"{reading.name}-truth-{truth:g}", title, done, tables, names, truth, live)
    if not as_json:
        show(LEGEND)


def _show_tables(title: str, tables: dict[str, list["Row"]], subject: str) -> None:
    from weighin.bench.grid import ATTACKED, CLEAN
    from weighin.bench.tables import breakdown_table, margin, methods_table
    from weighin.cli.bench.output import show

    for condition in (CLEAN, ATTACKED):
        rows = tables[condition]
        size = f"{rows[0].decisions:,} decisions on {rows[0].tasks:,} tasks"
        lead = margin(next(row for row in rows if row.method == subject))
        show(methods_table(f"{title}, {condition}: {size}", rows), lead, "")
    for part in ("kind", "pool"):
        columns = {name.partition("=")[2]: rows for name, rows in tables.items() if name.startswith(part)}
        show(breakdown_table(f"{title}, attacked: % right by {part}", columns), "")


def _draw(
    stem: Path,
    title: str,
    done: "Grid",
    tables: dict[str, list["Row"]],
    methods: list[str],
    truth: float,
    live: bool,
) -> None:
    from weighin.bench.contest import Contest, run_contest
    from weighin.bench.grid import ATTACKED
    from weighin.bench.plots import plot_cost, plot_reputation

    plot_cost(Path(f"{stem}-cost.png"), f"{title}, attacked", tables[ATTACKED])
    shown = ("mixed", "strongest", "on-off")
    stream = next(cell.stream for cell in done.cells if (cell.pool, cell.placement, cell.kind) == shown)
    runs = run_contest(Contest(stream, methods, [truth], live, track=True))[truth]
    title += ": the strongest three of a mixed team lie on and off"
    plot_reputation(Path(f"{stem}-reputation.png"), title, stream, runs)
