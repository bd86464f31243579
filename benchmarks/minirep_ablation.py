"""What each part of MiniRep adds: python benchmarks/minirep_ablation.py DATA [--verifier MODEL]

Without a verifier, it runs the whole grid. With one, it runs a sample that a CPU can afford: one mixed team
on 100 tasks, in four placements, with the five kinds of dishonesty that borrow real replies. Verdicts are
cached as they arrive, so the same command resumes.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from weighin.bench.dishonest import KINDS, MUTATING
from weighin.bench.grid import METHODS, load_grid, make_cells
from weighin.bench.pools import PLACEMENTS, TEAM_SIZE, draw_pool, place
from weighin.bench.recording import find_recording, sample_ids
from weighin.bench.replay import Run, pooled, replay
from weighin.bench.sheets import Reading
from weighin.bench.stats import interval, paired
from weighin.bench.streams import Stream, make_stream
from weighin.bench.tables import percent, text_table
from weighin.bench.verdicts import with_verdicts
from weighin.cli.bench.output import show, truth_phrase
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
        seen = (replace(s, turns=[replace(t, round=self.shown(t.round)) for t in s.turns]) for s in streams)
        return pooled(replay(Method(self.rule), stream, truth=truth) for stream in seen)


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


def sample_streams(reading: Reading, ranked: Sequence[str]) -> list[Stream]:
    ids = sample_ids([sheet.task.id for sheet in reading.sheets], SAMPLE_TASKS)
    reading = replace(reading, sheets=[sheet for sheet in reading.sheets if sheet.task.id in ids])
    chance = seeded("verifier sample")
    team = draw_pool("mixed", ranked, reading.groups, chance)
    placements = [place(placement, chance) for placement in PLACEMENTS]
    attacks = [(kind, seats) for seats in placements for kind in SAMPLE_KINDS]
    return [
        make_stream(reading, team, kind=kind, dishonest=seats, domains=False)
        for kind, seats in [(None, []), *attacks]
    ]


def describe_verdicts(streams: Sequence[Stream]) -> str:
    """How well the verifier tells a task's right answer from its wrong ones."""
    tasks: dict[str, dict[str, tuple[float, bool]]] = {}
    for turn in (turn for stream in streams for turn in stream.turns):
        for agent, chance in turn.round.signals["verifier"].items():
            verdict = (chance, turn.grades[agent] == 1)
            tasks.setdefault(turn.round.task.id, {})[turn.round.votes[agent]] = verdict
    wins = []
    for answers in tasks.values():
        right, wrong = ([chance for chance, ok in answers.values() if ok is side] for side in (True, False))
        if right and wrong:
            wins.append(fmean((one > other) + (one == other) / 2 for one in right for other in wrong))
    chances = [chance for answers in tasks.values() for chance, _ in answers.values()]
    ordered = percent(interval(wins, [str(task) for task in range(len(wins))]))
    return (
        f"{len(chances)} verdicts, {fmean(chances):.2f} on average. On {len(wins)} tasks with both, "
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
    show(text_table(title, ("variant", "clean", "attacked", "attacked, less minirep"), rows), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dataset", default="math-l5")
    parser.add_argument("--verifier", metavar="MODEL", help="such as HuggingFaceTB/SmolLM2-1.7B-Instruct")
    options = parser.parse_args()
    reading, ranked = load_grid(find_recording(options.dataset, options.data))
    if options.verifier:
        streams = with_verdicts(sample_streams(reading, ranked), enlist([Agent(options.verifier)])[0])
        show(describe_verdicts(streams), "")
    else:
        streams = [cell.stream for cell in make_cells(reading, ranked)]
    for truth in (0.0, 1.0):
        compare(reading.name, streams, variants(bool(options.verifier)), truth)


if __name__ == "__main__":
    main()
