"""False alarms and delay of the warning that an agent has turned bad.

python -m benchmarks.turning DATA

Teams of five answer 1,000 questions through the engine, so `auto` asks whom it likes. In half of the runs one
agent turns after 500 questions: from then on three in four of its answers are a wrong option at random.
"""

import argparse
import asyncio
from dataclasses import dataclass, replace
from math import exp
from pathlib import Path
from random import Random
from statistics import median

from weighin.bench.datasets.graded import load_dataset
from weighin.bench.replay import decisions
from weighin.bench.streams import Case, Stream, make_stream
from weighin.core import Proposal, Round, Task, Usage
from weighin.engine.memory import MemoryLog
from weighin.engine.turning import watched
from weighin.methods import find_method

QUESTIONS, TURN, SPOILED = 1000, 500, 0.75
SKILLS = {"a": 2.0, "b": 1.5, "c": 1.2, "d": 0.8, "e": 0.3}  # log-odds of a right answer
HARDER = 1.5  # log-odds
OPTIONS = "ABCD"


@dataclass
class Outcome:
    accused: set[str]  # agents that were warned of while they had not turned
    accused_by_rule: set[str]  # the same, by the warning of `auto` itself
    delay: int | None = None  # questions from the turn to the warning
    misdated: int | None = None  # questions between the turn and the time that the warning gives


def simulated(seed, *, hardens=False):
    chance, cases = Random(seed), []
    usage = dict.fromkeys(SKILLS, Usage(1, 100, 100, 0.001))
    for number in range(QUESTIONS):
        ease = chance.gauss(0, 1.5) - HARDER * (hardens and number >= TURN)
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


def with_turn(stream):
    """The stream in which its best agent turns, and that agent."""
    agent = max(stream.models, key=lambda agent: sum(case.grades[agent] for case in stream.cases))
    chance, cases = Random(stream.seed), list(stream.cases[:TURN])
    for case in stream.cases[TURN:]:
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


async def run(stream, method, truth, turned=None):
    watch, log, outcome, number = {}, MemoryLog(reputations=False), Outcome(set(), set()), 0
    async for _, record in decisions(method, stream, log, truth, True):
        number += 1
        watch = watched(watch, replace(record, position=number))
        domain = record.round.task.domain
        for agent in record.round.votes:
            falls = [t[agent].changed for t in watch.values() if agent in t and t[agent].is_down]
            if agent == turned and number > TURN:
                if falls and outcome.delay is None:
                    outcome.delay, outcome.misdated = number - TURN, abs(falls[0] - TURN - 1)
                continue
            if falls:
                outcome.accused.add(agent)
            warnings = method.standing(log.memory(method).state, agent, domain).warnings
            if any(warning.key.startswith("turned") for warning in warnings):
                outcome.accused_by_rule.add(agent)
    return outcome


def row(name, streams, method, truth):
    method = find_method(method)
    steady = [asyncio.run(run(stream, method, truth)) for stream in streams]
    turned = [asyncio.run(run(each, method, truth, agent)) for each, agent in map(with_turn, streams)]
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
    parser.add_argument("--teams", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=100, help="Seeds under 100 were used to design it.")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.teams)
    dataset = load_dataset(options.data / "recordings" / "mmlu-pro")
    sources = {
        "Simulated": lambda seed: simulated(seed),
        "Simulated, harder half-way": lambda seed: simulated(seed, hardens=True),
        "MMLU-Pro": lambda seed: recorded(dataset, seed),
    }
    print(
        "Questions | Method | Truth | False alarms | By auto | Beside a turn | Caught | Delay | Date off by"
    )
    for name, source in sources.items():
        streams = list(map(source, seeds))
        for method in ("majority", "auto"):
            for truth in (0.0, 1.0):
                print(*row(name, streams, method, truth), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
