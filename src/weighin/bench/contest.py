"""Several methods on one stream: the job that a worker runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from weighin.bench.forging import with_forgeries
from weighin.bench.references import references
from weighin.bench.replay import Run, replay
from weighin.bench.sheets import Reading
from weighin.bench.signals import with_risk
from weighin.bench.streams import Stream
from weighin.methods import find_method


@dataclass(frozen=True)
class Contest:
    stream: Stream
    methods: Sequence[str]
    truths: Sequence[float] = (0.0,)  # shares of tasks whose truth is fed back
    live: bool = False
    track: bool = False


def run_contest(contest: Contest) -> dict[float, dict[str, Run]]:
    """For each share of truth, the run of each method and of the three references."""
    stream, fixed = contest.stream, references(contest.stream)

    def run(name: str, truth: float) -> Run:
        done = replay(find_method(name), stream, truth=truth, live=contest.live, track=contest.track)
        return replace(done, state={})

    return {truth: fixed | {name: run(name, truth) for name in contest.methods} for truth in contest.truths}


def prepared(reading: Reading, kinds: Iterable[str]) -> Reading:
    """The reading with the forgeries that `kinds` need, and with what steps measure without a model."""
    return with_risk(with_forgeries(reading, kinds))
