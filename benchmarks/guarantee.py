"""How often the audit's guarantee is false, and how many rows it accepts, on real replies.

    python -m benchmarks.guarantee --data DATA [--recording NAME]... [--workers N]

Each recording gets ten teams, each with its own lessons, and 100 seeded draws of the rest of the sample. A
guarantee fails if too many of the accepted rows that nobody labelled are wrong. `--whole` instead runs each
audit through a store, as a user would. `--needed` finds how many labels each limit takes.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from benchmarks.auto.tables import Row, Table, fixed
from benchmarks.judges import answers
from weighin import Team
from weighin.audit.guarantee import Evidence, risk_of_draw
from weighin.audit.sample import lessons_among
from weighin.bench.datasets.graded import Dataset, load_dataset
from weighin.bench.datasets.labelled import find_recording
from weighin.bench.experiment import parallel_map
from weighin.bench.streams import Case, Stream, make_stream
from weighin.core import Truth, seeded
from weighin.core.record import TeamAnswer
from weighin.engine.answer import team_answer
from weighin.engine.grading import true_level
from weighin.formats import find_format
from weighin.methods import find_method

RECORDINGS = (
    *(
        "route-priced",
        "math-l5",
        "gsm8k",
        "cruxeval",
        "mmlu-pro",
        "mmlu-helm",
        "logic-grid-spp",
        "goemotions",
    ),
    *("humaneval-2023", "humaneval-2025", "humaneval-runs", "peer-gsm8k", "peer-gsm8k-13judges", "peer-math"),
    *("peer-triviaqa", "judge-aspects", "judge-framing", "judge-toxicity", "judge-summaries"),
    *("judge-simplicity", "judge-pairs", "extract-documents"),
)
_TEAMS, _DRAWS, _AGENTS, _LABELS, _MOST_ROWS = 10, 100, 7, 300, 2000
_LIMITS = (0.05, 0.1, 0.2, 0.4)

Rows = Sequence[tuple[float | None, bool]]  # each row's confidence, and whether it is wrong


def teams(dataset: Dataset) -> list[Stream]:
    size, rows = min(_AGENTS, len(dataset.models)), min(len(dataset.tasks), _MOST_ROWS)
    chosen = (seeded("guarantee", dataset.name, n).sample(dataset.models, size) for n in range(_TEAMS))
    return [
        make_stream(dataset, models, tasks=rows, seed=n, domains=False) for n, models in enumerate(chosen)
    ]


def labels_for(stream: Stream) -> int:
    return min(_LABELS, len(stream.cases) // 3)


def decided_again(stream: Stream) -> Rows:
    """The rows that are no lessons, as an audit decides them."""
    auto, state = find_method("auto"), {}
    count = lessons_among(labels_for(stream))
    lessons = set(seeded("lessons", stream.seed).sample(range(len(stream.cases)), count))
    for number, case in enumerate(stream.cases):
        grades = {key: case.grades[agent] for agent, key in case.round.votes.items()}
        truth = Truth(grades, level=true_level(case.round.task, case.truth)) if number in lessons else None
        state = auto.learn(state, case.round, truth)
    others = (case for number, case in enumerate(stream.cases) if number not in lessons)
    return [_judged(case, team_answer(auto, state, case.round)) for case in others]


def _judged(case: Case, answer: TeamAnswer) -> tuple[float | None, bool]:
    if not answer.sources:
        return None, True
    task = case.round.task
    if answer.composed:
        return answer.confidence, find_format(task.format).grade(task, [answer.value], case.truth)[0] < 1
    return answer.confidence, case.grades[answer.sources[0]] < 1


def audit(rows: Rows, sizes: Sequence[int], limit: float) -> tuple[bool, float]:
    """Whether the guarantee is false, and its coverage. The sample is the first rows."""
    confidences = [confidence for confidence, _ in rows]
    cuts = (
        Evidence.of(confidences, rows[:size]).proven(limit, risk_of_draw(n)) for n, size in enumerate(sizes)
    )
    threshold = min((cut.threshold for cut in cuts if cut), default=2.0)
    rest = rows[sizes[-1] :]
    accepted = [wrong for confidence, wrong in rest if confidence is not None and confidence >= threshold]
    return sum(accepted) > limit * len(accepted), len(accepted) / len(rest)


def draws(stream: Stream) -> dict[object, list[tuple[bool, float]]]:
    labels, chance = labels_for(stream), seeded("draws", stream.seed)
    rows, tested = decided_again(stream), labels - lessons_among(labels)
    first = [_judged(*each) for each in answers(stream)] if stream.dataset == RECORDINGS[0] else []
    found: dict[object, list[tuple[bool, float]]] = {}
    for _ in range(_DRAWS):
        drawn = chance.sample(rows, len(rows))
        for limit in _LIMITS:
            found.setdefault(limit, []).append(audit(drawn, [tested], limit))
            found.setdefault(("doubled", limit), []).append(audit(drawn, [tested, tested + labels], limit))
        if first:
            found.setdefault("first", []).append(audit(chance.sample(first, len(first)), [labels], 0.1))
    return found


def recording(dataset: Dataset, workers: int) -> Row:
    streams = teams(dataset)
    parts = parallel_map(draws, streams, workers=workers)
    found = {name: [each for part in parts for each in part[name]] for name in parts[0]}
    failed = {name: fixed(100 * fmean(false for false, _ in each), 1) for name, each in found.items()}
    covered = {name: fixed(100 * fmean(share for _, share in each), 0) for name, each in found.items()}
    return {
        "recording": dataset.name,
        "rows": len(streams[0].cases),
        "labels": labels_for(streams[0]),
        **{f"accepted at {limit:.0%}": covered[limit] for limit in _LIMITS},
        "false, at worst": max(failed[limit] for limit in _LIMITS),
        "doubled": max(failed["doubled", limit] for limit in _LIMITS),
        "as first decided, at 10%": covered.get("first"),
    }


def through_a_store(stream: Stream) -> Row:
    truths = {case.round.task.id: case.truth for case in stream.cases}
    with Team() as team:
        for case in stream.cases:
            task, said = case.round.task, {p.agent: p.text for p in case.round.proposals}
            team.decide(task.prompt, said, id=task.id, format=task.format, choices=task.choices or None)
        for row in team.audit(sample=_LABELS, seed=stream.seed):
            team.feedback(row["ref"], truths[row["id"]])
        rest = [row for row in team.export(max_error=0.1) if row["source"] != "person"]
    wrong = [row["final"] != truths[row["id"]] for row in rest if row["source"] == "team"]
    accepted, error = fixed(100 * len(wrong) / len(rest), 0), fixed(100 * fmean(wrong), 1) if wrong else None
    return {"team": stream.seed, "accepted": accepted, "wrong": error}


def labels_needed(limit: float, error: float) -> int:
    """To accept nearly all of a simulated file in nine audits of ten, if confidence tells nothing."""
    chance, size = seeded("needed", limit, error), 50_000
    rows = [(number / size, chance.random() < error) for number in range(size)]
    confidences = [confidence for confidence, _ in rows]

    def succeeds(labels: int) -> bool:
        sample = chance.sample(rows, labels - lessons_among(labels))
        cut = Evidence.of(confidences, sample).proven(limit)
        return cut is not None and cut.rows >= 0.9 * size

    steps = (step * 10**power for power in (1, 2, 3) for step in (1, 2, 3, 4, 6, 8))
    return next(labels for labels in steps if fmean(succeeds(labels) for _ in range(200)) >= 0.9)


def main(
    data: Annotated[Path, typer.Option()],
    names: Annotated[list[str] | None, typer.Option("--recording")] = None,
    workers: int = 1,
    whole: bool = False,
    needed: bool = False,
) -> None:
    if needed:
        errors = {"flawless": 0, "a third of the limit": 1 / 3}
        sizes: list[Row] = [
            {"limit": str(limit), **{name: labels_needed(limit, limit * e) for name, e in errors.items()}}
            for limit in (0.1, 0.05, 0.01)
        ]
        print(Table("Labels needed, in a simulated file of 50,000 rows", sizes))
        return
    if whole:
        streams = teams(load_dataset(find_recording(RECORDINGS[0], data)))
        print(Table("route-priced at 10%, in %", parallel_map(through_a_store, streams, workers=workers)))
        return
    datasets = (load_dataset(find_recording(name, data), limit=_MOST_ROWS) for name in names or RECORDINGS)
    rows = [recording(each, workers) for each in datasets]
    print(Table(f"% of the unlabelled rows, and % of {_TEAMS * _DRAWS:,} draws at each limit", rows))


if __name__ == "__main__":
    typer.run(main)
