"""`weighin bench targets`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from weighin.cli.bench import options as shared


class Part(StrEnum):
    SCORES = "scores"
    COST = "cost"
    ABLATION = "ablation"
    BREAKING = "breaking"


def targets(
    datasets: Annotated[
        list[str] | None,
        Argument(
            metavar="[DATASET]...",
            help="Recordings of ten models or more. By default math-l5, gsm8k, cruxeval and mmlu-pro.",
        ),
    ] = None,
    data: shared.Data = shared.DEFAULT_DATA,
    parts: Annotated[
        list[Part] | None, Option("--part", help="What to measure; repeat it. By default scores and cost.")
    ] = None,
    methods: shared.Methods = None,
    crowd_kit: Annotated[
        Path | None, Option("--crowd-kit", metavar="PYTHON", help="A Python that has crowd-kit installed.")
    ] = None,
    streams: Annotated[int, Option(min=1, help="Streams for each recording and kind of attack.")] = 6,
    tune: Annotated[bool, Option("--tune", help="Run on the tuning tasks, not the held-out ones.")] = False,
    seed: shared.Seed = 0,
    workers: shared.Workers = 1,
    cluster: shared.Cluster = None,
    plots: shared.Plots = None,
    as_json: shared.Json = False,
) -> None:
    """Measure auto against its targets, beside the papers' methods, the baselines and crowd-kit."""
    from weighin.bench.crowd_kit import INSTALL, find_crowd_kit
    from weighin.bench.datasets.graded import load_dataset
    from weighin.bench.datasets.labelled import find_recording
    from weighin.bench.experiment import find_methods
    from weighin.bench.streams import prepared
    from weighin.bench.targets import ATTACKS, DATASETS, RIVALS, Suite
    from weighin.cli.bench.report import working
    from weighin.cli.bench.targets_report import TargetsReport
    from weighin.cli.terminal import notice

    compared, parts = find_methods(["auto", *(methods or RIVALS)]), parts or [Part.SCORES, Part.COST]
    folders = [find_recording(name, data) for name in dict.fromkeys(datasets or DATASETS)]
    peer = find_crowd_kit(crowd_kit) if Part.SCORES in parts else None
    if Part.SCORES in parts and peer is None:
        notice(f"crowd-kit is left out; {INSTALL}")
    with working("Reading the recordings, once"):
        graded = [prepared(load_dataset(each, "tune" if tune else "test"), ATTACKS) for each in folders]
    report = TargetsReport(Suite(graded, streams, seed, workers, cluster), plots, as_json)
    if Part.SCORES in parts:
        report.scores(compared, peer)
    if Part.COST in parts:
        report.cost()
    if Part.ABLATION in parts:
        report.ablation()
    if Part.BREAKING in parts:
        report.breaking()
    report.finish()
