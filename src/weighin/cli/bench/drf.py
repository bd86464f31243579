"""`weighin bench drf`."""

from typing import Annotated

from typer import Option

from weighin.cli.bench import options as shared

_CODE = ("humaneval-2023", "humaneval-2025")
_PUZZLES = ("logic-grid-spp",)
_RATED = ("peer-gsm8k", "peer-math")
_SEATS_FOR_CODE, _SEATS_FOR_PUZZLES = 3, 5
_LEGEND = (
    "Ratings and costs are simulated, and no truth is fed back. Brackets are 95% intervals, resampled by "
    "task (seats: by pool); differences are paired. 'majority' asks the whole pool, and 'best agent' is the "
    "best of each pool in hindsight. A call costs from 0 to 1, and a rating costs as much as an answer."
)


def drf(
    data: shared.Data = shared.DEFAULT_DATA,
    code: Annotated[list[str] | None, Option(help="A recording to run with K = 3; repeat to merge.")] = None,
    puzzles: Annotated[list[str] | None, Option(help="A recording to run with K = 5.")] = None,
    rated: Annotated[list[str] | None, Option(help="A recording whose peer ratings are imitated.")] = None,
    pools: Annotated[int, Option(min=1, help="Pools drawn for each size.")] = 20,
    seed: shared.Seed = 0,
    plots: shared.Plots = None,
    unconfined_code: shared.Unconfined = False,
    as_json: shared.Json = False,
) -> None:
    """Run DRF's experiments: pools of 6, 12 and 18 on HumanEval and logic grids, with simulated ratings."""
    from weighin.bench.datasets.graded import load_dataset
    from weighin.bench.datasets.labelled import find_recording
    from weighin.bench.drf import (
        FIRST_TASKS,
        PERFECT,
        POOL_SIZES,
        compare,
        explore,
        measure_raters,
        population,
    )
    from weighin.cli.bench.report import print_comparisons, print_exploration, print_json, print_note, working
    from weighin.runtime.sandbox import unconfined

    wanted = (code or _CODE, puzzles or _PUZZLES, rated or _RATED)
    folders = [[find_recording(name, data) for name in names] for names in wanted]
    with unconfined(unconfined_code), working("Reading the recordings, once"):
        programs, grids, reviews = ([load_dataset(folder) for folder in each] for each in folders)
    measured, seeds = measure_raters(reviews), range(seed, seed + pools)
    raters, coders = {"measured": measured, "perfect": PERFECT}, population(programs)

    for dataset, k in ((coders, _SEATS_FOR_CODE), (population(grids), _SEATS_FOR_PUZZLES)):
        for size in POOL_SIZES:
            with working(f"Replaying {dataset.name}, pools of {size}"):
                results = compare(dataset, measured, size, k, seeds)
            if as_json:
                print_json(results, dataset=dataset.name, pool=size, k=k, ratings="simulated")
            else:
                sample = f"{pools} pools of {size} from {len(dataset.groups)} models"
                print_comparisons(f"{dataset.name}, K = {k}: {sample}, {len(dataset.tasks)} tasks", results)
    # These streams are short, so there are more of them.
    explored = explore(coders, raters, _SEATS_FOR_CODE, range(seed, seed + 5 * pools))
    if as_json:
        print_json(explored, dataset=coders.name, pool=POOL_SIZES[-1], k=_SEATS_FOR_CODE, ratings="simulated")
    else:
        print_exploration(f"Who is asked in the first {FIRST_TASKS} tasks: {5 * pools} pools of 18", explored)
        print_note(f"Measured raters: {measured}. {_LEGEND}")
    if plots:
        from weighin.bench.plots import plot_learning

        plot_learning(plots / "drf-reputation.png", coders, raters, _SEATS_FOR_CODE, seed)
