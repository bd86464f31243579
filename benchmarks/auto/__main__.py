"""Measure `auto` against its targets, as a black box.

    python -m benchmarks.auto --data DATA [--part PART]... [--tune] [--workers N] [--json]

Leads are in points, with paired 95% intervals that resample whole tasks and hold for the teams drawn.
"ECE" is the calibration error over ten bins, and over several recordings it is the mean of theirs.
"""

import gc
import json
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.auto import attacks, cost, debate, judges, reputation
from benchmarks.auto.setting import Setting
from weighin.core import WeighinError

PARTS = {
    "attacks": [attacks.measure],
    "judges": [judges.measure],
    "cost": [cost.measure],
    "debate": [debate.measure],
    "reputation": [reputation.measure],
}


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the recordings.")],
    part: Annotated[list[str] | None, typer.Option(help=f"Any of {', '.join(PARTS)}.")] = None,
    tune: Annotated[bool, typer.Option("--tune", help="The tuning tasks, other seeds, fewer runs.")] = False,
    workers: Annotated[int, typer.Option(min=1)] = 1,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    if unknown := set(part or ()) - set(PARTS):
        raise typer.BadParameter(f"no part {min(unknown)!r}; use one of {', '.join(PARTS)}")
    gc.set_threshold(100_000)  # or much of the time goes on the collector's walks over the recordings
    setting = Setting(data, "tune" if tune else "test", workers)
    found = {}
    for name in part or PARTS:
        start = time.perf_counter()
        try:
            tables = [table for measure in PARTS[name] for table in measure(setting)]
        except WeighinError as error:
            raise SystemExit(str(error)) from None
        found[name] = [table.as_json() for table in tables]
        if not as_json:
            heading = f"== {name}: {setting.split} tasks, {time.perf_counter() - start:.0f} s"
            print(heading, *tables, sep="\n\n", end="\n\n", flush=True)
    if as_json:
        print(json.dumps({"split": setting.split, "parts": found}, indent=2))


if __name__ == "__main__":
    typer.run(main)
