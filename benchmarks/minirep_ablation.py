"""What each part of MiniRep adds, over the whole grid: python -m benchmarks.minirep_ablation DATA

benchmarks/verifier.py measures the verifier.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from weighin.bench.datasets.labelled import find_recording
from weighin.bench.grid import TEAM_SIZE, load_grid, make_cells
from weighin.bench.replay import Run, pooled, replay
from weighin.bench.stats import paired, percent
from weighin.bench.streams import Stream
from weighin.cli.bench.report import print_figures, truth_phrase
from weighin.core import Round, TrustRule
from weighin.methods import Method, find_method
from weighin.methods.trust.minirep import MiniRep

WHOLE = "minirep"


@dataclass(frozen=True)
class Variant:
    """A rule, and the evidence that it is shown."""

    rule: TrustRule
    shown: Callable[[Round], Round] = lambda round: round

    def run(self, streams: Sequence[Stream], truth: float) -> Run:
        seen = (replace(s, cases=[replace(t, round=self.shown(t.round)) for t in s.cases]) for s in streams)
        return pooled(
            replay(Method(self.rule, steps=find_method(WHOLE).steps), stream, truth=truth) for stream in seen
        )


def without_risk(round: Round) -> Round:
    return round.with_signal("risk", {})


def undeclared(round: Round) -> Round:
    return replace(round, proposals=tuple(replace(each, group="") for each in round.proposals))


VARIANTS = {
    WHOLE: Variant(MiniRep()),
    "analyser: no risk": Variant(MiniRep(), without_risk),
    "aggregator: no scaling by support": Variant(MiniRep(support_penalty=0)),
    "aggregator: no declared groups": Variant(MiniRep(), undeclared),
    "aggregator: no look-alike groups": Variant(MiniRep(alike=1)),
    "aggregator: no top k": Variant(MiniRep(k=TEAM_SIZE)),
    "updater: no recent quality": Variant(MiniRep(rise=0, fall=0)),
    "updater: no history": Variant(MiniRep(sharpness=0)),
}


def compare(title: str, streams: Sequence[Stream], truth: float) -> None:
    clean, attacked = ([each for each in streams if bool(each.dishonest) is lying] for lying in (False, True))
    runs = {name: (each.run(clean, truth), each.run(attacked, truth)) for name, each in VARIANTS.items()}
    whole = runs[WHOLE][1]
    rows = [
        (
            name,
            *(f"{100 * fmean(run.correct):.1f}" for run in pair),
            percent(paired(pair[1].correct, whole.correct, whole.tasks), "+") if name != WHOLE else "",
        )
        for name, pair in runs.items()
    ]
    title += f", {truth_phrase(truth)}: {len(whole.tasks):,} attacked decisions"
    print_figures(title, ("variant", "clean", "attacked", "attacked, less minirep"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dataset", default="math-l5")
    options = parser.parse_args()
    dataset, ranked = load_grid(find_recording(options.dataset, options.data))
    streams = [cell.stream for cell in make_cells(dataset, ranked)]
    for truth in (0.0, 1.0):
        compare(dataset.name, streams, truth)


if __name__ == "__main__":
    main()
