"""`weighin bench drf`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from weighin.cli.bench import options as shared

if TYPE_CHECKING:
    from weighin.bench.drf import Result
    from weighin.bench.drf_learning import Exploration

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
    from weighin.bench.drf import POOL_SIZES, compare, population
    from weighin.bench.drf_learning import TASKS, explore, plot_learning
    from weighin.bench.raters import PERFECT, measure_raters
    from weighin.bench.reading import read_recording
    from weighin.bench.recording import find_recording
    from weighin.cli.bench.output import print_rows, show, working
    from weighin.runtime.sandbox import unconfined

    wanted = (code or _CODE, puzzles or _PUZZLES, rated or _RATED)
    folders = [[find_recording(name, data) for name in names] for names in wanted]
    with unconfined(unconfined_code), working("Reading the recordings, once"):
        programs, grids, reviews = ([read_recording(folder) for folder in each] for each in folders)
    measured, seeds = measure_raters(reviews), range(seed, seed + pools)
    raters, coders = {"measured": measured, "perfect": PERFECT}, population(programs)

    for reading, k in ((coders, _SEATS_FOR_CODE), (population(grids), _SEATS_FOR_PUZZLES)):
        for size in POOL_SIZES:
            with working(f"Replaying {reading.name}, pools of {size}"):
                results = compare(reading, measured, size, k, seeds)
            if as_json:
                print_rows(results, dataset=reading.name, pool=size, k=k, ratings="simulated")
            else:
                sample = f"{pools} pools of {size} from {len(reading.groups)} models"
                _show_results(f"{reading.name}, K = {k}: {sample}, {len(reading.sheets)} tasks", results)
    # These streams are short, so there are more of them.
    explored = explore(coders, raters, _SEATS_FOR_CODE, range(seed, seed + 5 * pools))
    if as_json:
        print_rows(explored, dataset=coders.name, pool=POOL_SIZES[-1], k=_SEATS_FOR_CODE, ratings="simulated")
    else:
        _show_exploration(f"Who is asked in the first {TASKS} tasks: {5 * pools} pools of 18", explored)
        show(f"Measured raters: {measured}. {_LEGEND}")
    if plots:
        plot_learning(plots / "drf-reputation.png", coders, raters, _SEATS_FOR_CODE, seed)


def _show_results(title: str, results: Sequence["Result"]) -> None:
    from weighin.bench.tables import percent, text_table
    from weighin.cli.bench.output import show

    header = [
        "method",
        "% right",
        "over plain vote",
        "over random, rated",
        "over as printed",
        "calls",
        "cost",
    ]
    rows = (
        [
            each.method,
            percent(each.accuracy),
            *(percent(lead, "+") for lead in (each.over_plain_vote, each.over_random, each.over_as_printed)),
            f"{each.calls:.1f}",
            f"{each.cost:.2f}",
        ]
        for each in results
    )
    show(text_table(title, header, rows), "")


def _show_exploration(title: str, explored: Sequence["Exploration"]) -> None:
    from weighin.bench.tables import percent, text_table
    from weighin.cli.bench.output import show

    header = ["selection", "raters", "% seats, high", "% seats, low", "% right", "over random"]
    rows = (
        [
            each.selection,
            each.raters,
            *map(percent, (each.high_seats, each.low_seats, each.accuracy)),
            percent(each.over_random, "+"),
        ]
        for each in explored
    )
    show(text_table(title, header, rows), "")
