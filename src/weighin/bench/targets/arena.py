"""Running several methods on the same streams, in several settings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from weighin.bench.parallel import parallel_map
from weighin.bench.references import references
from weighin.bench.replay import Run, pooled, replay
from weighin.bench.sheets import Reading
from weighin.bench.streams import Stream
from weighin.bench.trials import ATTACKS, LIARS, draw_streams
from weighin.methods import Method
from weighin.methods.selection.everyone import Everyone

_CLEAN_STREAMS = 3  # for each stream of one kind of attack


@dataclass(frozen=True)
class Setting:
    attacked: bool
    truth: float = 0.0  # the share of tasks whose truth is fed back
    live: bool = False

    @property
    def labels(self) -> str:
        return (
            "no labels" if not self.truth else "all truth" if self.truth == 1 else f"{self.truth:.0%} truth"
        )

    def __str__(self) -> str:
        return f"{'live, ' if self.live else ''}{'attacked' if self.attacked else 'clean'}, {self.labels}"


Played: TypeAlias = dict[Setting, dict[str, Run]]  # by setting, then by method or reference


@dataclass(frozen=True)
class Arena:
    """The recordings, how many streams to draw of each kind of attack, and where to run them."""

    readings: Sequence[Reading]
    streams: int = 6
    seed: int = 0
    workers: int = 1
    cluster: str | None = None

    def draw(self, reading: Reading, attacked: bool, liars: int = LIARS) -> list[Stream]:
        if attacked:
            return list(draw_streams(reading, ATTACKS, self.streams, self.seed, liars))
        return list(draw_streams(reading, [None], _CLEAN_STREAMS * self.streams, self.seed))

    def play(
        self, streams: Sequence[Stream], methods: Mapping[str, Method], settings: Sequence[Setting]
    ) -> list[Played]:
        """For each stream, the runs of the methods and of the three references."""
        jobs = [(stream, methods, settings) for stream in streams]
        return parallel_map(_play, jobs, workers=self.workers, cluster=self.cluster)


def _play(job: tuple[Stream, Mapping[str, Method], Sequence[Setting]]) -> Played:
    stream, methods, settings = job
    fixed = references(stream)
    done: dict[tuple[str, float, bool], Run] = {}

    def run(name: str, setting: Setting) -> Run:
        live = setting.live and not isinstance(methods[name].selector, Everyone)
        if (key := (name, setting.truth, live)) not in done:
            done[key] = replace(replay(methods[name], stream, truth=setting.truth, live=live), state={})
        return done[key]

    return {setting: {name: run(name, setting) for name in methods} | fixed for setting in settings}


def merged(played: Iterable[Played]) -> Played:
    """The runs of many streams, end to end."""
    runs: dict[Setting, dict[str, list[Run]]] = {}
    for each in played:
        for setting, by_name in each.items():
            for name, run in by_name.items():
                runs.setdefault(setting, {}).setdefault(name, []).append(run)
    return {setting: {name: pooled(each) for name, each in named.items()} for setting, named in runs.items()}
