"""Fit `auto`'s two networks and write their weights into the package: python -m training.auto DATA

It needs JAX and Optax (`pip install --group training`), and the recordings named in `questions.py`.
"""

import argparse
import gc
import os
import resource
import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from training.auto.examples import Examples, for_planner, for_weigher
from training.auto.questions import read_all
from weighin.methods.trust.auto.network import SHIPPED, Weights

WEIGHER_STREAMS, WEIGHER_PASSES = 17_000, 11
PLANNER_STREAMS, PLANNER_PASSES = 1600, 8
_CHUNK = 50  # streams


def gathered(data: Path, make: Callable[[range], Examples], streams: int, workers: int) -> Examples:
    chunks = [range(start, min(start + _CHUNK, streams)) for start in range(0, streams, _CHUNK)]
    with ProcessPoolExecutor(workers, get_context("spawn"), _prepare, (data,)) as pool:
        parts = list(pool.map(make, chunks))
    sizes = sorted({size for part in parts for size in part})
    found = {
        size: [
            np.concatenate(field) for field in zip(*[p.pop(size) for p in parts if size in p], strict=True)
        ]
        for size in sizes
    }
    print(
        f"{sum(len(fields[0]) for fields in found.values()):,} examples from {streams:,} streams", flush=True
    )
    return found


def save(path: Path, **networks: Weights) -> None:
    flat = {
        f"{network}/{name}": each for network, weights in networks.items() for name, each in weights.items()
    }
    np.savez_compressed(path, **flat)


def _prepare(data: Path) -> None:
    read_all(data)
    gc.freeze()  # or the collector would keep walking the recordings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds recordings/")
    parser.add_argument("--output", type=Path, default=SHIPPED, help="by default, the package's own weights")
    parser.add_argument(
        "--scale", type=float, default=1.0, help="of the number of streams; 0.1 is a quick try"
    )
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    data, workers = options.data, options.workers
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, whose matrices are tiny
    from training.auto.fit import fit_planner, fit_weigher

    with TemporaryDirectory() as folder:
        draft = Path(folder) / "weights.npz"
        examples = gathered(data, partial(for_weigher, data), int(options.scale * WEIGHER_STREAMS), workers)
        weigher = fit_weigher(examples, WEIGHER_PASSES)
        save(draft, weigher=weigher)
        del examples
        make = partial(for_planner, data, str(draft))
        examples = gathered(data, make, int(options.scale * PLANNER_STREAMS), workers)
        save(draft, weigher=weigher, planner=fit_planner(examples, PLANNER_PASSES))
        shutil.copyfile(draft, options.output)
    spent = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    minutes = sum(each.ru_utime + each.ru_stime for each in spent) / 60
    print(f"wrote {options.output}, in {minutes:.1f} CPU minutes")


if __name__ == "__main__":
    from training.auto.__main__ import main  # so that workers can import what they are sent

    main()
