"""What the parts share: the recordings, the tasks and seeds of a split, and where streams run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import TypeVar

from weighin.bench.attacks.forging import with_forgeries
from weighin.bench.datasets.graded import Dataset, load_dataset
from weighin.bench.datasets.labelled import Split, find_recording
from weighin.bench.experiment import parallel_map
from weighin.bench.streams import Stream
from weighin.core import seeded

Job = TypeVar("Job")
Result = TypeVar("Result")

AUTO = "auto"
SOLVERS = ("math-l5", "gsm8k", "cruxeval", "mmlu-pro")
TENTH = 0.1
_MOST_TASKS = 1000  # of one recording


@dataclass(frozen=True)
class Setting:
    data: Path
    split: Split
    workers: int = 1
    _loaded: dict[tuple[str, ...], Dataset] = field(default_factory=dict, repr=False)

    def folder(self, name: str) -> Path:
        return find_recording(name, self.data)

    def dataset(self, name: str, *kinds: str) -> Dataset:
        """The split's tasks, with the forgeries that those kinds of liar need."""
        if (key := (name, *kinds)) not in self._loaded:
            self._loaded[key] = (
                with_forgeries(self.dataset(name), kinds)
                if kinds
                else load_dataset(self.folder(name), self.split, limit=_MOST_TASKS)
            )
        return self._loaded[key]

    def repeats(self, tuning: int) -> range:
        """The numbers of the streams to draw: the test has three times as many as tuning."""
        return range(tuning if self.split == "tune" else 3 * tuning)

    def chance(self, *purpose: object) -> Random:
        return seeded("auto", self.split, *purpose)

    def map(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
        return parallel_map(work, jobs, workers=self.workers)


def at_one_fee(stream: Stream) -> Stream:
    return replace(stream, bids=dict.fromkeys(stream.models, 1.0))
