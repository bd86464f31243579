"""Decisions a second of `auto` and of crowd-kit's one-coin Dawid-Skene, on the same read answers.

    python benchmarks/auto_speed.py --data DATA --crowd-kit peer/bin/python

Both are timed in CPU seconds. `auto` is replayed through the engine, which decides each task, with its
reasons and confidence, and then learns from it. crowd-kit is timed on its fit alone, once for each stream of
220 tasks. The two take turns, and each keeps its best time.
"""

import gc
import json
import time
from pathlib import Path
from typing import Annotated

import typer

from weighin.bench.attacks.forging import with_forgeries
from weighin.bench.crowd_kit import ONE_COIN, CrowdKit
from weighin.bench.datasets.graded import load_dataset
from weighin.bench.datasets.labelled import find_recording
from weighin.bench.replay import replay
from weighin.bench.streams import Stream
from weighin.bench.targets import ATTACKS, DATASETS, draw_stream
from weighin.methods import find_method


def main(
    crowd_kit: Annotated[Path, typer.Option()], data: Path = Path("data"), streams: int = 1, repeats: int = 3
) -> None:
    drawn: list[Stream] = []
    for name in DATASETS:
        dataset = with_forgeries(load_dataset(find_recording(name, data), "test"), ATTACKS)
        drawn += [draw_stream(dataset, kind, n, seed=0) for kind in (None, *ATTACKS) for n in range(streams)]
    decisions = sum(len(stream.cases) for stream in drawn)
    gc.freeze()  # or the collector's walks over the recordings would be timed too

    ours = theirs = 0.0
    for _ in range(repeats):
        start = time.process_time()
        states = [replay(find_method("auto"), stream).state for stream in drawn]
        ours = max(ours, decisions / (time.process_time() - start))
        theirs = max(theirs, decisions / CrowdKit(str(crowd_kit)).run(drawn, ONE_COIN)[1])

    print(f"{decisions:,} decisions among ten agents")
    print(f"auto: {ours:,.0f} a second; largest state {max(len(json.dumps(s)) for s in states):,} bytes")
    print(f"{ONE_COIN}: {theirs:,.0f} a second")
    print(f"ratio: {ours / theirs:.1f}")


if __name__ == "__main__":
    typer.run(main)
