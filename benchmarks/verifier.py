"""What a verifier adds in a clean team, with real judges' recorded scores as its replies.

python -m benchmarks.verifier DATA
"""

import asyncio
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import log
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

from weighin.bench.datasets.graded import Dataset, GradedTask, load_dataset
from weighin.bench.datasets.labelled import find_recording, load_labelled
from weighin.bench.grid import METHODS
from weighin.bench.replay import BEST_AGENT, PLAIN_VOTE, Run, pooled, references, replay
from weighin.bench.stats import interval, paired, percent
from weighin.bench.streams import make_stream, prepared
from weighin.cli.bench.report import print_figures, print_note, truth_phrase
from weighin.core import Agent, Reply, Request, Round, State, Weighing
from weighin.engine.caller import Caller
from weighin.formats.prompting import fenced
from weighin.methods import Method, find_method
from weighin.methods.steps.judging import abridged
from weighin.methods.steps.verify import verify
from weighin.methods.trust.majority import Majority
from weighin.providers import enlist
from weighin.providers.recording import find_rows, read_rows

RECORDINGS = ("peer-math", "peer-gsm8k-13judges")
ORDERS = 3  # of the tasks, since the methods learn as they go
TRUTHS = (0.0, 1.0)
MINIREP, AUTO = "minirep with the verifier", "auto with the verifier"
TOP_ANSWER, TOP_REPLY = "highest-scored answer", "highest-scored reply"
PERFECT = "never wrong (simulated)"

Scores: TypeAlias = Mapping[str, Mapping[str, float]]  # from 0 to 1, by task and then by the reply's model
Runs: TypeAlias = dict[str, Run]


@dataclass(frozen=True)
class HighestScored(Majority):
    """The verifier decides alone, and a plain vote breaks its ties."""

    def weigh(self, state: State, round: Round) -> Weighing:
        scores = round.signals["verifier"]
        top = max(scores[agent] for agent in round.votes)
        return Weighing({agent: 1.0 for agent in round.votes if scores[agent] > top - 1e-9}, {})


@dataclass(frozen=True)
class ScoreWeighted(Majority):
    """Each vote weighs what the verifier gives its answer."""

    def weigh(self, state: State, round: Round) -> Weighing:
        return Weighing({agent: round.signals["verifier"][agent] + 1e-6 for agent in round.votes}, {})


HIGHEST, WEIGHTED = (Method(rule, steps=(verify,)) for rule in (HighestScored(), ScoreWeighted()))


def load_judges(folder: Path) -> dict[tuple[str, str], Scores]:
    """By judge and mode. In `single` mode a judge saw one reply at a time, and in `triple` mode three."""
    judges: dict[tuple[str, str], dict[str, dict[str, float]]] = {}
    for row in read_rows(find_rows(folder, "ratings")):
        scores = judges.setdefault((row["rater"], row["mode"]), {}).setdefault(row["task"], {})
        scores[row["model"]] = (row["score"] - 1) / (row["scale_max"] - 1)
    return judges


async def verdicts(graded: GradedTask, scores: Mapping[str, float]) -> Mapping[str, float]:
    """What the verify step makes of a judge's scores for the replies of the models in `scores`.

    The step asks once about each distinct answer, so the judge gives the mean of that answer's replies.
    """
    round = Round(graded.task, tuple(graded.answers[model].proposal(model) for model in scores))

    async def judge(request: Request) -> Reply:
        prompt, voters = request.messages[-1].text, (p for p in round.proposals if p.key is not None)
        yes = fmean(scores[p.agent] for p in voters if fenced("answer", abridged(member, p.answer)) in prompt)
        return Reply("", logprobs={word: log(p) for word, p in (("Yes", yes), ("No", 1 - yes)) if p})

    [member] = enlist([Agent(judge)])
    round = await verify(round, Caller(verifier=member))
    if round.notes:
        raise RuntimeError(round.notes[0])
    return round.signals.get("verifier", {})


def verified(dataset: Dataset, scores: Scores, team: Sequence[str]) -> Scores:
    async def ask() -> Scores:
        tasks = {graded.task.id: graded for graded in dataset.tasks}
        return {id: await verdicts(tasks[id], {model: scores[id][model] for model in team}) for id in tasks}

    return asyncio.run(ask())


def signed(dataset: Dataset, scores: Scores) -> Dataset:
    """The dataset with `scores` as the verifier's signal."""

    def sign(graded: GradedTask) -> GradedTask:
        answers = dict(graded.answers)
        for model, score in scores[graded.task.id].items():
            answers[model] = replace(answers[model], signals={**answers[model].signals, "verifier": score})
        return replace(graded, answers=answers)

    return replace(dataset, tasks=list(map(sign, dataset.tasks)))


def run(method: Method, dataset: Dataset, team: Sequence[str], truth: float = 0.0) -> Run:
    streams = (make_stream(dataset, team, seed=seed, domains=False) for seed in range(ORDERS))
    return pooled(replay(method, stream, truth=truth) for stream in streams)


def without_verifier(dataset: Dataset, team: Sequence[str], truth: float) -> Runs:
    runs = {name: run(find_method(name), dataset, team, truth) for name in (*METHODS, "auto")}
    streams = (make_stream(dataset, team, seed=seed, domains=False) for seed in range(ORDERS))
    return runs | {BEST_AGENT: pooled(references(stream)[BEST_AGENT] for stream in streams)}


def with_verifier(checked: Dataset, unpooled: Dataset) -> dict[float, Runs]:
    """`checked` has the step's verdict on each answer, and `unpooled` the judge's own score of each reply."""
    team, minirep, auto = checked.models, find_method("minirep"), find_method("auto")
    rivals = {
        TOP_ANSWER: run(HIGHEST, checked, team),
        TOP_REPLY: run(HIGHEST, unpooled, team),
        "vote weighted by the scores": run(WEIGHTED, checked, team),
    }
    runs = {
        truth: {MINIREP: run(minirep, checked, team, truth), AUTO: run(auto, checked, team, truth)} | rivals
        for truth in TRUTHS
    }
    runs[0] |= {
        f"{each.name} with each reply's own score": run(each, unpooled, team) for each in (minirep, auto)
    }
    return runs


def best_baseline(runs: Runs) -> str:
    return max((name for name in METHODS if name != "minirep"), key=lambda name: runs[name].accuracy)


def lead(ours: Run, theirs: Run, tasks: set[str] | None = None) -> str:
    """`ours` may be several judges' runs end to end, each on the decisions of `theirs`."""
    other = theirs.correct * (len(ours.tasks) // len(theirs.tasks))
    rows = zip(ours.correct, other, ours.tasks, strict=True)
    return percent(paired(*zip(*(row for row in rows if not tasks or row[2] in tasks), strict=True)), "+")


def pairs_in_order(dataset: Dataset, scores: Scores, models: Sequence[str]) -> str:
    """How often a task's right reply is scored above a wrong one. A tie counts as half, so chance is 50."""
    shares = {}
    for graded in dataset.tasks:
        said, voters = scores[graded.task.id], [m for m in models if graded.answers[m].key is not None]
        right, wrong = ([said[m] for m in voters if graded.answers[m].grade == side] for side in (1, 0))
        if right and wrong:
            shares[graded.task.id] = fmean((a > b) + (a == b) / 2 for a, b in product(right, wrong))
    return percent(interval(list(shares.values()), list(shares)))


def print_methods(title: str, runs: Runs, held_out: set[str]) -> None:
    best = best_baseline(runs)
    shown = [name for name in runs if name not in METHODS or name in (PLAIN_VOTE, best, "minirep")]
    rows = [
        (name, f"{100 * runs[name].accuracy:.1f}", lead(runs[MINIREP], runs[name]))
        for name in sorted(shown, key=lambda name: name != PLAIN_VOTE)
    ]
    print_figures(title, ("method", "% right", f"lead of {MINIREP}"), rows)
    gains = (lead(runs[AUTO], runs["auto"], tasks) for tasks in (None, held_out))
    print_note("The verifier adds {} to auto, and {} on the tasks held out from its fitting.".format(*gains))


def print_sitting_out(dataset: Dataset, judges: Mapping[tuple[str, str], Scores]) -> None:
    """Each judge that is one of the team, over the other three."""
    rows = []
    for (judge, mode), scores in judges.items():
        if judge in dataset.models:
            team = [model for model in dataset.models if model != judge]
            ours = run(find_method("minirep"), signed(dataset, verified(dataset, scores, team)), team)
            rivals = (
                run(find_method(PLAIN_VOTE), dataset, team),
                run(find_method("minirep"), dataset, team),
                run(HIGHEST, signed(dataset, scores), team),
            )
            ordered = pairs_in_order(dataset, scores, team)
            rows.append((f"{judge}, {mode}", ordered, *(lead(ours, rival) for rival in rivals)))
    header = ("judge", "pairs in order", "over plain vote", "over no verifier", f"over {TOP_REPLY}")
    print_figures(f"{dataset.name}, no truth: {MINIREP}, a member that judges the other three", header, rows)


def measure(folder: Path) -> None:
    dataset, judges = prepared(load_dataset(folder), []), load_judges(folder)
    # `auto` would read the ratings that come with a recording, and so never be without a judge.
    dataset = replace(dataset, tasks=[replace(graded, ratings=()) for graded in dataset.tasks])
    team, held_out = dataset.models, {f"{dataset.name}/{id}" for id in load_labelled(folder).ids("test")}
    grades = {each.task.id: {m: a.grade for m, a in each.answers.items()} for each in dataset.tasks}
    plain = {truth: without_verifier(dataset, team, truth) for truth in TRUTHS}
    named = {f"{judge}{'*' * (judge in team)}, {mode}": scores for (judge, mode), scores in judges.items()}
    named[PERFECT] = grades
    by_step = {name: verified(dataset, scores, team) for name, scores in named.items()}
    judged = {n: with_verifier(signed(dataset, by_step[n]), signed(dataset, named[n])) for n in named}

    for truth in TRUTHS:
        each = [runs[truth] for name, runs in judged.items() if name != PERFECT]
        together = {method: pooled(runs[method] for runs in each) for method in each[0]}
        title = f"{dataset.name}, {truth_phrase(truth)}: {len(grades)} tasks, the mean of {len(each)} judges"
        print_methods(title, plain[truth] | together, held_out)

    rows = []
    for name, runs in judged.items():
        ordered = (pairs_in_order(dataset, scores[name], team) for scores in (named, by_step))
        right = (f"{100 * runs[0][method].accuracy:.1f}" for method in (MINIREP, TOP_REPLY, AUTO))
        leads = (lead(runs[truth][MINIREP], plain[truth][best_baseline(plain[truth])]) for truth in TRUTHS)
        rows.append((name, *ordered, *right, lead(runs[0][MINIREP], plain[0][PLAIN_VOTE]), *leads))
    header = ("judge", "pairs in order", "after pooling", "minirep", TOP_REPLY, "auto")
    leads = ("minirep over plain vote", "over best baseline", "the same, all truth")
    print_figures(f"{dataset.name}, no truth; a * judge is one of the team", (*header, *leads), rows)
    print_sitting_out(dataset, judges)


if __name__ == "__main__":
    for name in RECORDINGS:
        measure(find_recording(name, Path(sys.argv[1])))
