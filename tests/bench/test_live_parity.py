"""A replay and a live team, on the same recording, do the same."""

import asyncio
import json
from dataclasses import replace
from random import Random

import pytest

from tests.support.recordings import write_recording
from weighin import Agent, Team
from weighin.bench.datasets.graded import load_dataset
from weighin.bench.replay import decisions, replay
from weighin.bench.streams import make_stream
from weighin.engine.memory import MemoryLog
from weighin.methods import find_method

TASKS = 30
PRICE = {"input": 1, "output": 3}
TOKENS = {f"{kind}-{n}": tokens for n in range(3) for kind, tokens in (("short", 50), ("long", 8000))}
LABELS = ["joy", "fear", "grief", "pride", "anger", "hope"]
SCHEMA = {"type": "object", "properties": {name: {"type": "integer"} for name in "abc"}}


def slipped(right, wrong, chance):
    return right if chance.random() < 0.75 else chance.choice(wrong)


def a_sum(number, chance):
    return {"gold": str(number)}, lambda: f"Answer: {slipped(number, [number + 1, number + 2], chance)}"


def some_labels(number, chance):
    gold = chance.sample(LABELS, 3)
    return (
        {"choices": LABELS, "gold": gold},
        lambda: "Answer: " + ", ".join({slipped(each, LABELS, chance): 0 for each in gold}),
    )


def an_object(number, chance):
    gold = dict.fromkeys("abc", number)
    return (
        {"schema": SCHEMA, "gold": gold},
        lambda: json.dumps({name: slipped(number, range(100, 200), chance) for name in gold}),
    )


def recording(folder, format, measured):
    """The long replies are long in their text; or, where usage was `measured`, in hidden reasoning."""
    chance, tasks, responses = Random(0), [], []
    for number in range(TASKS):
        fields, say = {"math": a_sum, "labels": some_labels, "json": an_object}[format](number, chance)
        tasks.append({"id": number, "prompt": f"Question {number}?", "format": format, **fields})
        for model, usual in TOKENS.items():
            tokens = round(usual * chance.uniform(0.5, 1.5))
            row = {"task": number, "model": model, "price": PRICE, "text": say()}
            if measured:
                cost = (20 * PRICE["input"] + tokens * PRICE["output"]) / 1e6
                row["usage"] = {"calls": 1, "input_tokens": 20, "output_tokens": tokens, "cost": cost}
            else:
                row["text"] = "Hmm " * tokens + "\n\n" + row["text"]
            responses.append(row)
    return write_recording(folder, tasks, responses)


def replayed(method, stream):
    async def records():
        found = decisions(find_method(method), stream, MemoryLog(), truth=0.4, live=True)
        return [record async for _, record in found]

    return asyncio.run(records())


@pytest.mark.parametrize(
    ("method", "format", "measured"),
    [
        ("auto", "math", False),
        ("auto", "labels", True),
        ("auto", "json", True),
        ("drf", "math", True),
        ("drf", "labels", False),
        ("beta", "json", True),
    ],
)
def test_they_ask_the_same_agents_and_give_the_same_answers_at_the_same_cost(
    tmp_path, method, format, measured
):
    stream = make_stream(load_dataset(recording(tmp_path, format, measured)), list(TOKENS), seed=1)
    records = replayed(method, stream)
    agents = [
        Agent(f"recording:{tmp_path}#{model}", name=name, group=stream.groups[name], price=PRICE)
        for name, model in stream.models.items()
    ]
    with Team(agents, method=method, seed=stream.seed) as team:
        for record in records:
            task, again = record.round.task, record.decision
            live = team.ask(
                task.prompt,
                id=task.id,
                format=task.format,
                choices=task.choices,
                schema=task.schema,
                truth=record.feedback and record.feedback.truth,
            )
            assert [(v.name, v.answer) for v in live.agents] == [(v.name, v.answer) for v in again.agents]
            assert (live.answer, live.text) == (again.answer, again.text)
            assert live.confidence == pytest.approx(again.confidence)
            assert live.usage.cost == pytest.approx(again.usage.cost)
    assert 0 < sum(record.feedback is not None for record in records) < TASKS
    assert any(record.answer.composed for record in records) == (format != "math")


def test_a_replay_is_not_told_what_replies_cost_but_learns_it(tmp_path):
    class AskAll:
        def next_wave(self, rule, state, round, seats):
            seen.append({stream.models[seat.name]: seat.cost for seat in seats})
            return [seat.name for seat in seats]

    seen, stream = [], make_stream(load_dataset(recording(tmp_path, "math", measured=True)), list(TOKENS))
    replay(replace(find_method("majority"), selector=AskAll()), stream, live=True)
    assert len(set(seen[0].values())) == 1
    assert seen[-1] == pytest.approx({model: 3e-6 * n + 2e-5 for model, n in TOKENS.items()}, rel=0.25)
