"""What is read on the event loop, and what in a thread."""

import asyncio

import pytest

from weighin.core import Proposal, Round, Task
from weighin.formats import read_round, read_round_soon

CALL = {"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}
ESSAY = "The sky is blue because air scatters short waves of light more than long ones. " * 3


def round_of(task, *texts):
    return Round(task, tuple(Proposal(f"agent{i}", text) for i, text in enumerate(texts)))


@pytest.mark.parametrize(
    ("round", "threads"),
    [
        (round_of(Task("Sum?", "math"), "Answer: 391", "It is 391.", "Answer: 7/2"), 0),
        (round_of(Task("Which?", "choice", choices=("x", "y")), "A", "Answer: B"), 0),
        (round_of(Task("What is the capital of France?"), "Paris", "Lyon"), 0),
        (round_of(Task("Fill in.", "json"), '{"a": 1}', '{"a": 2}'), 0),
        (round_of(Task("Root?", "math"), r"\boxed{\sqrt{7308}}", r"\boxed{6\sqrt{203}}"), 1),
        (round_of(Task("Sum?", "math"), "Let us see. " * 5000 + "Answer: 4"), 1),
        (round_of(Task("Explain the sky."), ESSAY, ESSAY + "So it is."), 1),
        (round_of(Task("Fill in.", "json", schema={"type": "object"}), '{"a": 1}'), 1),
        (round_of(Task("Tag.", "labels", choices=tuple(f"t{i}" for i in range(2000))), "t1, " * 200), 1),
        (Round(Task("Look."), (Proposal("a", tool_calls=(CALL,)),)), 1),
    ],
)
async def test_only_what_may_be_slow_is_read_in_a_thread(round, threads, monkeypatch):
    used, to_thread = [], asyncio.to_thread
    monkeypatch.setattr(asyncio, "to_thread", lambda *work: used.append(work) or to_thread(*work))
    read = await read_round_soon(round)
    assert len(used) == threads
    assert read == read_round(round) and len(read.votes) == len(round.proposals)


def test_reading_again_keeps_the_proposals_that_did_not_change():
    first = read_round(round_of(Task("Sum?", "math"), "Answer: 391", "It is 391.", "No idea."))
    second = read_round(Round(first.task, (*first.proposals, Proposal("late", "Answer: 391"))))
    assert all(old is new for old, new in zip(first.proposals, second.proposals, strict=False))
    assert second.votes["late"] == "391"
