"""`codet` on recorded programs, with tests that a model wrote: python -m benchmarks.codet DATA [RECORDING...]

The hidden tests only grade. Every program runs in the sandbox, once, and the same command resumes.
"""

import asyncio
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.remembered_runs import remembered_runs
from weighin.bench.datasets.graded import Dataset, load_dataset
from weighin.bench.datasets.labelled import find_recording
from weighin.bench.replay import BEST_AGENT, PLAIN_VOTE, Run, alone, pooled, references, replay
from weighin.bench.stats import paired, percent
from weighin.bench.streams import Stream, make_stream
from weighin.cli.bench.report import print_figures, print_note
from weighin.core import Agent, Proposal, Request, Round, seeded
from weighin.engine.caller import Caller
from weighin.formats import read_round
from weighin.formats.code.behaviour import Behaviour, observe
from weighin.formats.code.extract import extract
from weighin.formats.code.spec import read_spec
from weighin.formats.reply import spoken
from weighin.methods import find_method
from weighin.methods.steps.write_tests import read_tests, suite, write_tests
from weighin.methods.trust.codet import PASSED, TEST_GROUP
from weighin.providers import enlist
from weighin.providers.recording import find_rows, read_rows

RECORDINGS = ("humaneval-2023", "humaneval-2025", "humaneval-runs")
TEAMS, TEAM_SIZE = 12, 5
WRITTEN = tomllib.loads(Path(__file__).with_name("humaneval_model_written_tests.toml").read_text())
CODET, SIMULATED = "codet, model-written tests", "codet, own results (simulated)"


def draw_teams(dataset: Dataset) -> list[list[str]]:
    """Models by lot, or where each was sampled many times, samples of one model."""
    pools = [[each for each in dataset.models if dataset.groups[each] == g] for g in dataset.groups.values()]
    pools = sorted({tuple(pool) for pool in pools if len(pool) >= 2 * TEAM_SIZE}) or [dataset.models]
    return [seeded("team", number).sample(pools[number % len(pools)], TEAM_SIZE) for number in range(TEAMS)]


@cache
def own_program(prompt: str, reply: str) -> str | None:
    return extract(read_spec(prompt), spoken(reply))


def read_by_team(stream: Stream) -> list[Round]:
    """Each round as a live team would read it, with no program of any other model to compare with."""

    def read(round: Round) -> Round:
        prompt = round.task.prompt
        said = (Proposal(p.agent, p.text, p.group, own_program(prompt, p.text)) for p in round.proposals)
        return read_round(replace(round, proposals=tuple(said)))

    return [read(case.round) for case in stream.cases]


def graded_stream(stream: Stream, rounds: Sequence[Round]) -> Stream:
    """The stream with these rounds. One program stands for those that behave alike, and is the one graded."""
    cases = []
    for case, round in zip(stream.cases, rounds, strict=True):
        grades = {own_program(round.task.prompt, p.text): case.grades[p.agent] for p in round.proposals}
        cases.append(replace(case, round=round, grades={p.agent: grades[p.answer] for p in round.proposals}))
    return replace(stream, cases=cases)


async def with_written_tests(rounds: Sequence[Round]) -> list[Round]:
    """The evidence of the step that live questions use, with the written tests as every agent's reply."""

    async def write(request: Request) -> str:
        return WRITTEN[request.task_id]

    members = {each.name: each for each in enlist(Agent(write, name=p.agent) for p in rounds[0].proposals)}
    return [await write_tests(each, Caller(members, task_id=each.task.id)) for each in rounds]


def with_own_results(round: Round) -> Round:
    """Simulated evidence: each agent asserts what its own program returns on the written tests' inputs.

    The sandbox tells results apart but does not show them, so the passes are counted here. A program passes
    the assertions that give its own results, and equal assertions count once.
    """
    if len(set(round.votes.values())) < 2:
        return round
    task = round.task
    programs = {p.agent: own_program(task.prompt, p.text) for p in round.proposals if p.key is not None}
    written, seen = on_written_tests(task.id, task.prompt, list(programs.values()))
    passed = {
        agent: [(i, "") for i in sorted(each.passed - written)]
        + [(i, result) for i, result in each.shown.items() if i in written]
        for agent, each in zip(programs, seen, strict=True)
        if each
    }
    groups = sorted(passed.values())
    round = round.with_signal(PASSED, {agent: len(each) for agent, each in passed.items()})
    return round.with_signal(TEST_GROUP, {agent: groups.index(each) for agent, each in passed.items()})


def on_written_tests(id: str, prompt: str, programs: list[str]) -> tuple[set[int], list[Behaviour | None]]:
    """Where the written tests are in the task's suite, and what each program does on that."""
    spec = read_spec(prompt)
    written = read_tests(spec, WRITTEN[id])
    tests = suite(spec, written)
    return {i for i, test in enumerate(tests) if test in written}, observe(spec, programs, tests)


def print_reference(folder: Path) -> None:
    total, failed = 0, Counter[str]()
    for row in read_rows(find_rows(folder, "tasks")):
        written, [seen] = on_written_tests(row["id"], row["prompt"], [row["prompt"] + row["gold"]])
        total += len(written)
        failed[row["id"]] = len(written - seen.passed)
    print_note(f"The reference solutions fail {failed.total()} of {total} written tests: {dict(+failed)}.")


def print_catches(dataset: Dataset) -> None:
    programs, caught = Counter[float](), Counter[float]()
    for graded in dataset.tasks:
        task = graded.task
        read = [(own_program(task.prompt, a.text), a.grade) for a in graded.answers.values()]
        read = [(program, grade) for program, grade in read if program]
        written, seen = on_written_tests(task.id, task.prompt, [program for program, _ in read])
        for (_, grade), each in zip(read, seen, strict=True):
            programs[grade] += 1
            caught[grade] += not (each and written <= each.passed)
    right, wrong = (f"{caught[grade]:,} of {programs[grade]:,}" for grade in (1, 0))
    print_note(f"{dataset.name}: {wrong} wrong programs fail a written test, and so do {right} right ones.")


def compare(dataset: Dataset, team: Sequence[str], seed: int) -> dict[str, Run]:
    apart = make_stream(dataset, team, seed=seed)
    rounds, codet, auto = read_by_team(apart), find_method("codet"), find_method("auto")
    stream = graded_stream(apart, rounds)
    tested = replay(codet, graded_stream(apart, asyncio.run(with_written_tests(rounds))))
    members = [alone(apart, agent) for agent in apart.models]
    by_task = list(zip(*(member.scores for member in members), strict=True))
    agreed = [len(set(round.votes.values())) < 2 for round in rounds]
    ceiling = [
        max(each) if one else own for each, one, own in zip(by_task, agreed, tested.scores, strict=True)
    ]
    return {
        "a member by lot": replace(members[0], scores=[sum(each) / len(each) for each in by_task]),
        BEST_AGENT: references(apart)[BEST_AGENT],
        PLAIN_VOTE: replay(find_method(PLAIN_VOTE), stream),
        "auto": replay(auto, stream),
        "auto, all truth": replay(auto, stream, truth=1),
        CODET: tested,
        SIMULATED: replay(codet, graded_stream(apart, list(map(with_own_results, rounds)))),
        "codet, or any member right where it asks for no tests": replace(tested, scores=ceiling),
        "any member right": replace(members[0], scores=list(map(max, by_task))),
    }


def measure(dataset: Dataset) -> None:
    print_catches(dataset)
    teams = [compare(dataset, team, seed) for seed, team in enumerate(draw_teams(dataset))]
    runs = {name: pooled(team[name] for team in teams) for name in teams[0]}
    rows = [
        (
            name,
            f"{100 * sum(run.scores) / len(run.scores):.1f}",
            percent(paired(run.scores, runs[PLAIN_VOTE].scores, run.tasks), "+"),
            percent(paired(runs[CODET].scores, run.scores, run.tasks), "+"),
        )
        for name, run in runs.items()
    ]
    title = f"{dataset.name}: {TEAMS} teams of {TEAM_SIZE} on {len(dataset.tasks)} tasks"
    print_figures(title, ("method", "% right", "over plain vote", "lead of codet"), rows)


if __name__ == "__main__":
    folders = [find_recording(name, Path(sys.argv[1])) for name in sys.argv[2:] or RECORDINGS]
    with remembered_runs():
        print_reference(folders[0])
        for folder in folders:
            measure(load_dataset(folder))
