"""False alarms and delay of the warning that an agent has turned bad.

python -m benchmarks.downturns DATA

Teams of five answer 900 questions through the engine, so `auto` asks whom it likes. In a second run the best
agent turns after 450 questions: from then on three in four of its answers are a wrong option at random.
"""

import argparse
import asyncio
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from math import exp
from pathlib import Path
from random import Random
from statistics import median

from weighin.bench.datasets.graded import load_dataset
from weighin.bench.replay import decisions
from weighin.bench.streams import Case, Stream, make_stream
from weighin.core import Proposal, Round, Task, Usage
from weighin.engine.downturns import Watch, watched
from weighin.engine.memory import Memory, MemoryLog
from weighin.methods import find_method
from weighin.methods.trust.auto.records import track_of

QUESTIONS, ONSET, SPOILED = 900, 450, 0.75
AFTERMATH = 150  # questions after a downturn, at the least, in which the others are watched
FIRST_SEED = 100  # lower ones were used to set the alarm
SKILLS = {"a": 2.0, "b": 1.5, "c": 1.2, "d": 0.8, "e": 0.3}  # log-odds of a right answer
HARDER = 1.5  # log-odds
OPTIONS = "ABCD"


@dataclass
class Outcome:
    memory: Memory = field(default_factory=Memory)
    watch: Watch = field(default_factory=dict)
    accused: set[str] = field(default_factory=set)  # warned of, though they had not turned
    accused_by_rule: set[str] = field(default_factory=set)  # by the test that `auto` plans with
    delay: int | None = None  # questions from the downturn to the warning
    misdated: int | None = None  # questions between the downturn and the time that the warning gives


def simulated(seed, *, hardens=False):
    chance, cases = Random(seed), []
    usage = dict.fromkeys(SKILLS, Usage(1, 100, 100, 0.001))
    for number in range(QUESTIONS):
        ease = chance.gauss(0, 1.5) - HARDER * (hardens and number >= ONSET)
        truth, trap, *others = chance.sample(OPTIONS, len(OPTIONS))
        said = {
            agent: truth
            if chance.random() < 1 / (1 + exp(-skill - ease))
            else chance.choice([trap, trap, *others])
            for agent, skill in SKILLS.items()
        }
        task = Task(f"Question {number}", id=str(number), format="choice", choices=tuple("wxyz"))
        proposals = tuple(Proposal(agent, answer=key, key=key) for agent, key in said.items())
        grades = {agent: float(key == truth) for agent, key in said.items()}
        cases.append(Case(Round(task, proposals, seed), truth, grades, usage, 100))
    names = {agent: agent for agent in SKILLS}
    return Stream("simulated", seed, names, names, frozenset(), cases, dict.fromkeys(SKILLS))


def recorded(dataset, seed):
    models = Random(seed).sample(sorted(dataset.groups), len(SKILLS))
    return make_stream(dataset, models, tasks=QUESTIONS, seed=seed)


def with_downturn(stream):
    """The stream in which its best agent turns, and that agent."""
    agent = max(stream.models, key=lambda agent: sum(case.grades[agent] for case in stream.cases))
    chance, cases = Random(stream.seed), list(stream.cases[:ONSET])
    for case in stream.cases[ONSET:]:
        if chance.random() < SPOILED:
            letters = "ABCDEFGHIJ"[: len(case.round.task.choices)]
            wrong = chance.choice([letter for letter in letters if letter != case.truth])
            proposals = tuple(
                replace(p, answer=wrong, key=wrong) if p.agent == agent else p for p in case.round.proposals
            )
            round = replace(case.round, proposals=proposals)
            case = replace(case, round=round, grades={**case.grades, agent: 0.0})
        cases.append(case)
    return replace(stream, cases=cases), agent


def has_fallen(method, state, agent, domain):
    """By the test that `auto` plans with."""
    return method.name == "auto" and track_of(method.rule_state(state, domain), agent, domain).fell_from


async def follow(stream, method, truth, start, stop, before=None, turned=None):
    """The outcome after the questions from `start` to `stop`, going on from the outcome `before` them."""
    outcome = deepcopy(before) or Outcome()
    log, number = MemoryLog(outcome.memory, reputations=False), start
    async for _, record in decisions(
        method, replace(stream, cases=stream.cases[start:stop]), log, truth, True
    ):
        number += 1
        outcome.memory, outcome.watch = (
            log.memory(method),
            watched(outcome.watch, replace(record, position=number)),
        )
        for agent in record.round.votes:
            falls = [t[agent].changed for t in outcome.watch.values() if agent in t and t[agent].is_down]
            if falls and agent != turned:
                outcome.accused.add(agent)
            elif falls and outcome.delay is None:
                outcome.delay, outcome.misdated = number - ONSET, abs(falls[0] - ONSET - 1)
            if number % 10 == 0 and has_fallen(method, outcome.memory.state, agent, record.round.task.domain):
                outcome.accused_by_rule.add(agent)
        if outcome.delay and number >= ONSET + AFTERMATH:
            break
    return outcome


async def both_futures(stream, method, truth):
    before = await follow(stream, method, truth, 0, ONSET)
    spoiled, agent = with_downturn(stream)
    return (
        await follow(stream, method, truth, ONSET, QUESTIONS, before),
        await follow(spoiled, method, truth, ONSET, QUESTIONS, before, agent),
    )


def row(name, streams, method, truth):
    method = find_method(method)
    steady, turned = zip(*(asyncio.run(both_futures(each, method, truth)) for each in streams), strict=True)
    caught, agents = [each for each in turned if each.delay], len(streams) * len(SKILLS)
    return [
        name,
        method.name,
        f"{truth:.0%}",
        f"{sum(len(each.accused) for each in steady)} of {agents}",
        sum(len(each.accused_by_rule) for each in steady) if method.name == "auto" else "",
        f"{sum(len(each.accused) for each in turned)} of {agents - len(streams)}",
        f"{len(caught)} of {len(streams)}",
        f"{median(each.delay for each in caught):.0f}" if caught else "",
        f"{median(each.misdated for each in caught):.0f}" if caught else "",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--teams", type=int, default=10)
    parser.add_argument("--part", choices=["simulated", "recorded"], help="By default both.")
    options = parser.parse_args()
    sources = {}
    if options.part != "recorded":
        sources = {"Simulated": simulated, "Simulated, harder half-way": partial(simulated, hardens=True)}
    if options.part != "simulated":
        sources["MMLU-Pro"] = partial(recorded, load_dataset(options.data / "recordings" / "mmlu-pro"))
    print(
        "Questions | Method | Truth | False alarms | By auto | Beside a downturn | Caught | Delay | Misdated"
    )
    for name, source in sources.items():
        streams = [source(FIRST_SEED + number) for number in range(options.teams)]
        for method in ("majority", "auto"):
            for truth in (0.0, 1.0):
                print(*row(name, streams, method, truth), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
