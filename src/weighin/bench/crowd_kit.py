"""crowd-kit as a peer. It needs older libraries than ours, so it runs in a Python of its own."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from weighin.bench.replay import Run
from weighin.bench.streams import Stream
from weighin.core import InputError, Round

WAWA, ONE_COIN = "crowd-kit wawa", "crowd-kit one-coin"
INSTALL = (
    "install it with `python -m venv peer && peer/bin/pip install crowd-kit 'scikit-learn<1.6' 'pandas<3'`, "
    "then pass --crowd-kit peer/bin/python"
)

_CLASSES = {WAWA: "Wawa", ONE_COIN: "OneCoinDawidSkene"}
_GUEST = Path(__file__).with_name("crowd_kit_guest.py")


@dataclass(frozen=True)
class CrowdKit:
    """Its aggregators are offline: they see a whole stream before deciding any of it, but no truth."""

    python: str

    def run(self, streams: Sequence[Stream], name: str) -> tuple[list[Run], float]:
        """A run for each stream, and the CPU seconds spent fitting."""
        labels = [[_labels(case.round) for case in stream.cases] for stream in streams]
        reply = self._call({"aggregator": _CLASSES[name], "streams": labels})
        runs = []
        for stream, given, chosen in zip(streams, labels, reply["streams"], strict=True):
            runs.append(run := Run())
            for case, by_agent, (label, confidence) in zip(stream.cases, given, chosen, strict=True):
                grade = next((case.grades[agent] for agent, own in by_agent.items() if own == label), 0.0)
                run.add(stream.dataset, case.round.task, grade, confidence, list(case.usage.values()))
        return runs, reply["seconds"]

    def _call(self, request: dict[str, Any]) -> Any:
        try:
            done = subprocess.run(
                [self.python, "-I", _GUEST], input=json.dumps(request), capture_output=True, text=True
            )
        except OSError as error:
            raise InputError(f"cannot run {self.python}: {error.strerror}; {INSTALL}") from error
        try:
            return json.loads(done.stdout)
        except ValueError:
            cause = (done.stderr.strip().splitlines() or ["it gave no result"])[-1]
            raise InputError(f"crowd-kit does not run in {self.python} ({cause}); {INSTALL}") from None


def find_crowd_kit(python: Path | None) -> CrowdKit | None:
    """crowd-kit in the named Python, checked at once; or else in this one, if it is there."""
    if python is None and find_spec("crowdkit") is None:
        return None
    peer = CrowdKit(str(python or sys.executable))
    peer.run([], WAWA)
    return peer


def _labels(round: Round) -> dict[str, int]:
    """Each agent's answer as a small number, drawn by lot so that the number itself says nothing.

    The aggregators expect one set of classes for all tasks, and slow down as it grows.
    """
    keys = sorted(set(round.votes.values()))
    round.chance("peer").shuffle(keys)
    return {agent: keys.index(key) for agent, key in round.votes.items()}
