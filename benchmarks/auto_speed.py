"""Decisions a second of `auto` and of crowd-kit's one-coin Dawid-Skene, on the same read answers.

    python benchmarks/auto_speed.py --data DATA --crowd-kit peer/bin/python

Both are timed in CPU seconds. `auto` decides each task, with its reasons and confidence, and then learns from
it. crowd-kit is timed on its fit alone, once for each stream of 220 tasks. The two take turns, and each
keeps its best time.
"""

import gc
import json
import time
from pathlib import Path
from typing import Annotated

import typer

from weighin.bench.forging import with_forgeries
from weighin.bench.peers import ONE_COIN, CrowdKit
from weighin.bench.reading import read_recording
from weighin.bench.recording import find_recording
from weighin.bench.streams import Stream
from weighin.bench.trials import ATTACKS, DATASETS, draw_streams
from weighin.core import State
from weighin.engine.verdict import reach_verdict
from weighin.methods import find_method


def decide_and_learn(stream: Stream) -> State:
    auto = find_method("auto")
    state: State = {}
    for turn in stream.turns:
        reach_verdict(auto, state, turn.round)
        state = auto.learn(state, turn.round, None)
    return state


def main(
    crowd_kit: Annotated[Path, typer.Option()], data: Path = Path("data"), streams: int = 1, repeats: int = 3
) -> None:
    drawn: list[Stream] = []
    for name in DATASETS:
        reading = with_forgeries(read_recording(find_recording(name, data), "test"), ATTACKS)
        drawn += draw_streams(reading, [None, *ATTACKS], streams, seed=0)
    decisions = sum(len(stream.turns) for stream in drawn)
    gc.freeze()  # or the collector's walks over the recordings would be timed too

    ours = theirs = 0.0
    for _ in range(repeats):
        start = time.process_time()
        states = [decide_and_learn(stream) for stream in drawn]
        ours = max(ours, decisions / (time.process_time() - start))
        theirs = max(theirs, decisions / CrowdKit(str(crowd_kit)).run(drawn, ONE_COIN)[1])

    print(f"{decisions:,} decisions among ten agents")
    print(f"auto: {ours:,.0f} a second; largest state {max(len(json.dumps(s)) for s in states):,} bytes")
    print(f"{ONE_COIN}: {theirs:,.0f} a second")
    print(f"ratio: {ours / theirs:.1f}")


if __name__ == "__main__":
    typer.run(main)
