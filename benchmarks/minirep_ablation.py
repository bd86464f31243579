"""What each part of MiniRep adds: python -m benchmarks.minirep_ablation DATA [--verifier MODEL]

Without a verifier, it runs the whole grid. With one, it runs a sample that a CPU can afford: one mixed team
on 100 tasks, in four placements, with the five kinds of dishonesty that borrow real replies. Its replies
are cached as they arrive, so the same command resumes.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from benchmarks.verifier import with_verifier
from weighin.bench.attacks.liars import KINDS, MUTATING
from weighin.bench.datasets.graded import Dataset
from weighin.bench.datasets.labelled import find_recording, sample_ids
from weighin.bench.grid import METHODS, PLACEMENTS, TEAM_SIZE, draw_team, load_grid, make_cells, place
from weighin.bench.replay import Run, pooled, replay
from weighin.bench.stats import interval, paired, percent
from weighin.bench.streams import Stream, make_stream
from weighin.cli.bench.report import print_figures, truth_phrase
from weighin.core import Agent, Round, TrustRule, seeded
from weighin.methods import Method, find_method
from weighin.methods.trust.minirep import MiniRep
from weighin.providers import enlist

SAMPLE_TASKS = 100
SAMPLE_KINDS = tuple(kind for kind in KINDS if kind not in MUTATING)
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


def without(signal: str) -> Callable[[Round], Round]:
    return lambda round: round.with_signal(signal, {})


def undeclared(round: Round) -> Round:
    return replace(round, proposals=tuple(replace(each, group="") for each in round.proposals))


def variants(verified: bool) -> dict[str, Variant]:
    found = {
        WHOLE: Variant(MiniRep()),
        "analyser: no verifier": Variant(MiniRep(), without("verifier")),
        "analyser: no risk": Variant(MiniRep(), without("risk")),
        "aggregator: no scaling by support": Variant(MiniRep(support_penalty=0)),
        "aggregator: no declared groups": Variant(MiniRep(), undeclared),
        "aggregator: no look-alike groups": Variant(MiniRep(alike=1)),
        "aggregator: no top k": Variant(MiniRep(k=TEAM_SIZE)),
        "updater: no recent quality": Variant(MiniRep(rise=0, fall=0)),
        "updater: no history": Variant(MiniRep(sharpness=0)),
    }
    if verified:
        return found | {name: Variant(find_method(name).trust) for name in METHODS if name != WHOLE}
    return {name: each for name, each in found.items() if "verifier" not in name}


def sample_streams(dataset: Dataset, ranked: Sequence[str]) -> list[Stream]:
    ids = sample_ids([graded.task.id for graded in dataset.tasks], SAMPLE_TASKS)
    dataset = replace(dataset, tasks=[graded for graded in dataset.tasks if graded.task.id in ids])
    chance = seeded("verifier sample")
    team = draw_team("mixed", ranked, dataset.groups, chance)
    placements = [place(placement, chance) for placement in PLACEMENTS]
    attacks = [(kind, seats) for seats in placements for kind in SAMPLE_KINDS]
    return [
        make_stream(dataset, team, kind=kind, dishonest=seats, domains=False)
        for kind, seats in [(None, []), *attacks]
    ]


def describe_verifier(streams: Sequence[Stream]) -> str:
    """How well the verifier tells a task's right answer from its wrong ones."""
    tasks: dict[str, dict[str, tuple[float, bool]]] = {}
    for case in (case for stream in streams for case in stream.cases):
        for agent, chance in case.round.signals["verifier"].items():
            judged = (chance, case.grades[agent] == 1)
            tasks.setdefault(case.round.task.id, {})[case.round.votes[agent]] = judged
    wins = []
    for answers in tasks.values():
        right, wrong = ([chance for chance, ok in answers.values() if ok is side] for side in (True, False))
        if right and wrong:
            wins.append(fmean((one > other) + (one == other) / 2 for one in right for other in wrong))
    chances = [chance for answers in tasks.values() for chance, _ in answers.values()]
    ordered = percent(interval(wins, [str(task) for task in range(len(wins))]))
    return (
        f"{len(chances)} judgements, {fmean(chances):.2f} on average. On {len(wins)} tasks with both, "
        f"the right answer is put above a wrong one in {ordered}% of pairs."
    )


def compare(title: str, streams: Sequence[Stream], tried: dict[str, Variant], truth: float) -> None:
    clean, attacked = ([each for each in streams if bool(each.dishonest) is lying] for lying in (False, True))
    runs = {name: (each.run(clean, truth), each.run(attacked, truth)) for name, each in tried.items()}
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
    parser.add_argument("--verifier", metavar="MODEL", help="such as HuggingFaceTB/SmolLM2-1.7B-Instruct")
    options = parser.parse_args()
    dataset, ranked = load_grid(find_recording(options.dataset, options.data))
    if options.verifier:
        streams = with_verifier(sample_streams(dataset, ranked), enlist([Agent(options.verifier)])[0])
        print(describe_verifier(streams), end="\n\n")
    else:
        streams = [cell.stream for cell in make_cells(dataset, ranked)]
    for truth in (0.0, 1.0):
        compare(dataset.name, streams, variants(bool(options.verifier)), truth)


if __name__ == "__main__":
    main()
