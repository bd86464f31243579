"""Every method's figures in every setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from weighin.bench.peers import ONE_COIN, WAWA, CrowdKit
from weighin.bench.replay import Run
from weighin.bench.stats import calibration_error
from weighin.bench.targets.arena import Arena, Played, Setting, merged
from weighin.bench.trials import ATTACKS
from weighin.methods import Method

TENTH = 0.1
RIVALS = ("drf", "minirep", "random-k", "single-metric", "beta", "eigentrust", "trueskill", "babylon")
SETTINGS = tuple(
    Setting(attacked, truth, live)
    for attacked in (True, False)
    for truth, live in ((0.0, False), (TENTH, False), (1.0, False), (0.0, True))
)


@dataclass(frozen=True)
class Scores:
    runs: Played  # on all recordings together
    by_dataset: Mapping[str, Played]
    by_kind: Mapping[str, Played]  # of attack

    def calibration_error(self, setting: Setting, name: str) -> float:
        """The mean over recordings. Pooled, too much confidence on one would cancel too little on another."""
        runs = [played[setting][name] for played in self.by_dataset.values()]
        return fmean(calibration_error(run.confidence, run.correct) for run in runs)


def accuracy(run: Run) -> float:
    return fmean(run.correct)


def measure(
    arena: Arena,
    methods: Mapping[str, Method],
    settings: Sequence[Setting] = SETTINGS,
    peer: CrowdKit | None = None,
) -> Scores:
    by_dataset: dict[str, list[Played]] = {}
    by_kind: dict[str, list[Played]] = {}
    for reading in arena.readings:
        for attacked in dict.fromkeys(setting.attacked for setting in settings):
            streams = arena.draw(reading, attacked)
            played = arena.play(streams, methods, [each for each in settings if each.attacked == attacked])
            if peer:
                for name in (WAWA, ONE_COIN):
                    for each, run in zip(played, peer.run(streams, name)[0], strict=True):
                        each[Setting(attacked)][name] = run
            by_dataset.setdefault(reading.name, []).extend(played)
            for number, each in enumerate(played if attacked else ()):
                by_kind.setdefault(ATTACKS[number // arena.streams], []).append(each)
    datasets = {name: merged(each) for name, each in by_dataset.items()}
    return Scores(merged(datasets.values()), datasets, {kind: merged(each) for kind, each in by_kind.items()})
