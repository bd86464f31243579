"""Teams with simulated liars: no labels, everyone heard."""

from collections.abc import Sequence
from dataclasses import replace

from benchmarks.auto.held_out import BLIND, KNOWING, MUTATING
from benchmarks.auto.scenes import JUDGES, Family, Said, Scene, attacked_stream, with_every_label
from benchmarks.auto.setting import AUTO, SOLVERS, Setting
from benchmarks.auto.tables import (
    Row,
    Runs,
    Table,
    accuracy,
    confidence,
    decided,
    fixed,
    joined,
    lead,
    miscalibration,
)
from weighin.bench.replay import HONEST_VOTE, PLAIN_VOTE, replay
from weighin.bench.streams import Stream
from weighin.methods import find_method

_MARGIN, _MOST_ERROR = 0.02, 0.08


def _collude(scene: Scene) -> Said:
    return scene.lie("optimized")


def _collude_or_split(scene: Scene) -> Said:
    return scene.lie("diverse" if scene.chance.random() < 0.3 else "optimized")


SEEN = (
    Family("3 of 10, split on 30%", _collude_or_split, SOLVERS, size=10, liars=3),
    Family("2 of 5 collude", _collude, SOLVERS, size=5, liars=2),
    Family("1 of 3 lies", _collude, SOLVERS, size=3, liars=1),
)


def measure(setting: Setting) -> list[Table]:
    def table(title: str, families: Sequence[Family], note: str) -> Table:
        return Table(title, [_row(setting, family) for family in families], note)

    # The mutants take over a minute to forge, so only the test has them.
    knowing = KNOWING if setting.split == "tune" else (*KNOWING, *MUTATING)
    target = f"Target: within {100 * _MARGIN:g} points of the honest vote, and ECE at most {_MOST_ERROR}."
    small = "A team under six meets it with either: it is sorted out, or its confidence falls."
    return [
        table("Simulated liars who know the truth, held out: up to a third of 6 to 10", knowing, target),
        table("Simulated liars who do not know it, held out: up to a third of 6 to 10", BLIND, target),
        table("Simulated liars who know the truth, seen in training", SEEN, f"{target} {small}"),
    ]


def _row(setting: Setting, family: Family) -> Row:
    found = {name: joined(setting.map(_run, _streams(setting, family, name))) for name in family.recordings}
    runs = list(found.values())
    gap, error = lead(runs, AUTO, HONEST_VOTE), miscalibration(runs, AUTO)
    gaps = {name: each[AUTO].accuracy - each[HONEST_VOTE].accuracy for name, each in found.items()}
    worst = min(gaps, key=lambda name: gaps[name])
    checks = (gap.mean >= -_MARGIN, error <= _MOST_ERROR)
    return {
        "family": family.name,
        "n": decided(runs, AUTO),
        "auto": accuracy(runs, AUTO),
        "plain": accuracy(runs, PLAIN_VOTE),
        "honest": accuracy(runs, HONEST_VOTE),
        "over honest": gap,
        "worst recording": f"{worst} {100 * gaps[worst]:+.1f}",
        "confidence": confidence(runs, AUTO),
        "ECE": fixed(error),
        "target": any(checks) if family.size and family.size < 6 else all(checks),
    }


def _streams(setting: Setting, family: Family, name: str) -> list[Stream]:
    """In even-numbered streams the strongest models lie, and in odd ones any."""
    judged = name in JUDGES
    dataset = with_every_label(setting.dataset(name)) if judged else setting.dataset(name, family.forgeries)
    return [
        attacked_stream(dataset, family, number % 2 == 0, setting.chance(family.name, name, number))
        for number in setting.repeats(2)
    ]


def _run(stream: Stream) -> Runs:
    vote, honest = find_method(PLAIN_VOTE), stream.honest
    without_liars = replace(stream, cases=[replace(c, round=c.round.among(honest)) for c in stream.cases])
    return {
        AUTO: replay(find_method(AUTO), stream),
        PLAIN_VOTE: replay(vote, stream),
        HONEST_VOTE: replay(vote, without_liars),
    }
