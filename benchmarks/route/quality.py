"""`route` beside its baselines, on recorded replies: python -m benchmarks.route.quality DATA

Each run is a real team from a cold start, whose agents give the recorded replies in a shuffled order. Thumbs
are simulated: up with the chance that the recording gives the reply.
"""

import argparse
import asyncio
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import weighin.formats.text
from benchmarks.reading import rows
from weighin import Agent, Team
from weighin.bench.datasets.labelled import load_labelled
from weighin.formats import find_format
from weighin.plugins import Reply

_SHOWN = re.compile(r"<Reply_(\d)>\n(.*?)\n</Reply_\1>", re.S)


@dataclass
class Case:
    prompt: str
    format: str
    texts: dict = field(default_factory=dict)  # by model
    quality: dict = field(default_factory=dict)
    ratings: dict = field(default_factory=dict)  # by rater and model


def essays(data):
    folder = data / "recordings" / "long-alpaca"
    cases = {task["id"]: Case(task["prompt"], "text") for task in rows(folder / "tasks.jsonl.gz")}
    for row in rows(folder / "responses.jsonl.gz"):
        case = cases[row["task"]]
        case.texts[row["model"]], case.quality[row["model"]] = row["text"], float(row["quality"])
    return list(cases.values())


def rated_sums(data, name):
    folder, math = data / "recordings" / name, find_format("math")
    recording, cases = load_labelled(folder), {}
    for id, example in recording.examples.items():
        case = cases[id] = Case(example.task.prompt, "math")
        for model, reply in recording.responses[id].items():
            answer = math.read(example.task, reply.text)
            case.texts[model] = reply.text
            case.quality[model] = (
                0 if answer is None else math.grade(example.task, [answer], example.truth)[0]
            )
    for row in rows(folder / "ratings.jsonl.gz"):
        if row["mode"] == "single" and row["task"] in cases:
            cases[row["task"]].ratings[row["rater"], row["model"]] = (row["score"] - 1) / (
                row["scale_max"] - 1
            )
    return list(cases.values())


@dataclass
class Stage:
    """What the agents of one run share."""

    chance: Random
    noise: float | None  # of a simulated rater, about a reply's quality; None uses recorded ratings, if any
    case: Case | None = None
    calls: int = 0


@dataclass
class Recorded:
    model: str
    stage: Stage

    async def complete(self, request):
        self.stage.calls += 1
        if request.purpose != "rate":
            return Reply(self.stage.case.texts[self.model])
        scores = {label: self._score(text) for label, text in _SHOWN.findall(request.messages[-1].text)}
        lines = [
            f"Reply {label}: {round(100 * score)}" for label, score in scores.items() if score is not None
        ]
        return Reply("\n".join(lines) or "No rating was recorded.")

    def _score(self, shown):
        case, stage, words = self.stage.case, self.stage, set(shown.split())
        author = max(case.texts, key=lambda model: _overlap(words, set(case.texts[model].split())))
        if stage.noise is None:
            return case.ratings.get((self.model, author))
        return min(1, max(0, stage.chance.gauss(0.5 + 0.3 * case.quality[author], stage.noise)))


def _overlap(one, other):
    return len(one & other) / (len(one | other) or 1)


async def run(cases, models, seed, thumbs, noise=None, **options):
    """The mean quality of the answers, and the calls for each question, audits included."""
    stage, earned = Stage(Random(seed), noise), []
    agents = [Agent(Recorded(model, stage), name=model) for model in models]
    with Team(agents, seed=seed, ask_again=False, **options) as team:
        for stage.case in Random(seed).sample(cases, len(cases)):
            decision = await team.aask(stage.case.prompt, format=stage.case.format)
            await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}))  # an audit
            earned.append(stage.case.quality.get(decision.agent, 0.0))
            is_told, draw = stage.chance.random() < thumbs, stage.chance.random()
            if is_told and decision.agent:
                await team.afeedback(decision.ref, correct=draw < earned[-1])
    return fmean(earned), stage.calls / len(cases)


def report(title, cases, models, settings):
    print(f"\n{title}: {len(cases)} tasks\n| Policy | Runs | Quality | Calls |\n|---|--:|--:|--:|")
    longest = fmean(case.quality[max(models, key=lambda model: len(case.texts[model]))] for case in cases)
    alone = [fmean(case.quality[model] for case in cases) for model in models]
    print(f"| A random member | | {fmean(alone):.3f} | 1 |")
    print(f"| The longest reply | | {longest:.3f} | {len(models)} |")
    print(f"| The best member, known in hindsight | | {max(alone):.3f} | 1 |")
    for name, (runs, options) in settings.items():
        quality, calls = zip(
            *(asyncio.run(run(cases, models, seed, **options)) for seed in range(runs)), strict=True
        )
        margin = 2 * stdev(quality) / runs**0.5
        print(f"| {name} | {runs} | {fmean(quality):.3f} ± {margin:.3f} | {fmean(calls):.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--only", default="", help="only the policies with this in their name")
    given = parser.parse_args()
    weighin.formats.text.embedding = cache(weighin.formats.text.embedding)  # the runs share their replies

    def chosen(settings):
        return {name: each for name, each in settings.items() if given.only in name}

    runs, few = given.runs, max(2, given.runs // 4)
    settings = chosen(
        {
            "`route`, thumbs on a third": (runs, {"method": "route", "thumbs": 1 / 3}),
            "`route`, the same, with simulated raters": (
                runs,
                {"method": "route", "thumbs": 1 / 3, "noise": 0.15},
            ),
            "`auto`, thumbs on a third": (few, {"thumbs": 1 / 3}),
        }
    )
    cases, totals = essays(given.data), defaultdict(float)
    for case in cases:
        for model, quality in case.quality.items():
            totals[model] += quality
    ranked = sorted(totals, key=totals.get, reverse=True)
    report("long-alpaca, the five best models", cases, sorted(ranked[:5]), settings)
    report("long-alpaca, all ten", cases, sorted(ranked), settings)
    for name in ("peer-gsm8k", "peer-math"):
        cases = rated_sums(given.data, name)
        audits = {
            f"`route`, thumbs on {n}": (few, {"method": "route", "thumbs": share}) for n, share in _THUMBS
        }
        report(f"{name}, with its recorded ratings", cases, sorted(cases[0].texts), chosen(audits))


_THUMBS = (("none", 0), ("a third", 1 / 3))

if __name__ == "__main__":
    main()
