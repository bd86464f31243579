"""Whether confidence stays honest once agents have heard each other. No labels."""

import asyncio
from collections import Counter
from dataclasses import replace
from random import Random

from benchmarks.auto.setting import AUTO, Setting
from benchmarks.auto.simulated import lettered, simulated_stream, with_replies
from benchmarks.auto.tables import Row, Runs, Table, accuracy, confidence, fixed, joined, lead, miscalibration
from weighin.bench.datasets.labelled import Example, LabelledRecording, example_from_row
from weighin.bench.replay import PLAIN_VOTE, Run, decisions
from weighin.bench.streams import Case, Stream
from weighin.core import Proposal, Round, Usage
from weighin.engine.memory import MemoryLog
from weighin.formats import find_format, read_round
from weighin.methods import find_method
from weighin.methods.steps.debate import kept
from weighin.providers.recording import find_rows, read_rows

BEFORE, AFTER = "before", "after"
_CONFORMISTS, _SKILL, _CONFORMITY, _ROUNDS, _TASKS = 5, 0.4, 0.9, 2, 220
_TOO_FEW_TO_SPLIT = 50  # tasks

Turns = dict[int, dict[str, Proposal]]  # by round, then by agent


def measure(setting: Setting) -> list[Table]:
    streams = {
        "debate-dylan-mmlu": _recorded(setting, "debate-dylan-mmlu", "choice"),
        "debate-slm-gsm8k": _recorded(setting, "debate-slm-gsm8k", "math"),
        "simulated conformists": [_conformists(setting.chance("conform", n)) for n in setting.repeats(3)],
    }
    rows = [_row(name, joined(setting.map(_run, each))) for name, each in streams.items()]
    note = (
        "Target: ECE after is no worse than before. "
        f"A recording of under {_TOO_FEW_TO_SPLIT} tasks is not split: tuning and the test share them."
    )
    return [Table("The opening answers alone, and after the debate", rows, note)]


def _recorded(setting: Setting, name: str, format: str) -> list[Stream]:
    """Each recorded team's debates, in several orders."""
    tasks, responses = (find_rows(setting.folder(name), stem) for stem in ("tasks", "responses"))
    assert tasks is not None and responses is not None
    examples = {str(row["id"]): example_from_row({"format": format} | row) for row in read_rows(tasks, "id")}
    split = "all" if len(examples) < _TOO_FEW_TO_SPLIT else setting.split
    ids = set(LabelledRecording(name, "", examples, {}, {}, {}).ids(split))
    teams: dict[str, dict[str, Turns]] = {}
    for row in read_rows(responses, "task", "model", "round", "text"):
        if (task := str(row["task"])) in ids:
            agent = f"agent-{row['agent']}" if "agent" in row else row["model"]
            turns = teams.setdefault(row.get("debate", ""), {}).setdefault(task, {})
            turns.setdefault(row["round"], {})[agent] = Proposal(agent, row["text"], row["model"])
    streams = []
    for team, debates in teams.items():
        cases = [_case(examples[task], turns) for task, turns in debates.items()]
        groups = {p.agent: p.group for case in cases for p in case.round.proposals}
        for number in setting.repeats(1):
            chance = setting.chance("debate", team, number)
            seed, order = chance.getrandbits(32), chance.sample(cases, len(cases))
            streams.append(Stream(name, seed, groups, groups, frozenset(), order, dict.fromkeys(groups)))
    return streams


def _case(example: Example, turns: Turns) -> Case:
    """An agent that did not speak keeps its last answer. Nothing is fed back, so no grades are needed."""
    layers, latest = [], dict[str, Proposal]()
    for number in sorted(turns):
        latest = {agent: kept(old, "it was not asked again") for agent, old in latest.items()} | turns[number]
        layers.append(tuple(latest.values()))
    *earlier, last = layers
    round = read_round(Round(example.task, last, earlier=tuple(earlier), rounds=len(earlier)))
    return Case(round, example.truth, {}, dict.fromkeys(latest, Usage(calls=1)), 0)


def _conformists(chance: Random) -> Stream:
    """In each round, most agents take up the last round's commonest answer."""
    stream = simulated_stream([[_SKILL] * _CONFORMISTS] * _TASKS, chance)
    cases = []
    for case in stream.cases:
        for _ in range(_ROUNDS):
            round = case.round
            reply = lettered(Counter(round.votes.values()).most_common(1)[0][0], case.truth)
            said = {agent: reply for agent in round.votes if chance.random() < _CONFORMITY}
            debated = replace(round, earlier=round.layers, rounds=_ROUNDS)
            case = with_replies(replace(case, round=debated), said, stream.groups)
        cases.append(case)
    return replace(stream, cases=cases)


def _run(stream: Stream) -> Runs:
    openings = [
        replace(case, round=replace(case.round, proposals=case.round.layers[0], earlier=(), rounds=0))
        for case in stream.cases
    ]
    return {
        BEFORE: asyncio.run(_graded(AUTO, replace(stream, cases=openings))),
        AFTER: asyncio.run(_graded(AUTO, stream)),
        PLAIN_VOTE: asyncio.run(_graded(PLAIN_VOTE, stream)),
    }


async def _graded(method: str, stream: Stream) -> Run:
    """The answer itself is graded, since it may be one that every agent has since given up."""
    run, log = Run(), MemoryLog(reputations=False)
    async for case, record in decisions(find_method(method), stream, log, truth=0, live=False):
        task, answer = case.round.task, record.answer
        grade = 0.0
        if answer.value is not None:
            grade = find_format(task.format).grade(task, [answer.value], case.truth)[0]
        run.add(stream.dataset, task, grade, answer.confidence, ())
    return run


def _row(name: str, runs: Runs) -> Row:
    errors = {when: miscalibration([runs], when) for when in (BEFORE, AFTER)}
    return {
        "debates": name,
        "n": len(runs[AFTER].tasks),
        "tasks": len(set(runs[AFTER].tasks)),
        "plain after": accuracy([runs], PLAIN_VOTE),
        **{when: accuracy([runs], when) for when in errors},
        "gain": lead([runs], AFTER, BEFORE),
        **{f"conf. {when}": confidence([runs], when) for when in errors},
        **{f"ECE {when}": fixed(error) for when, error in errors.items()},
        "target": errors[AFTER] <= errors[BEFORE],
    }
