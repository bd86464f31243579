from math import log

import pytest

from tests.support.rounds import make_round
from weighin.core import Agent, CallError, Reply
from weighin.engine.caller import Caller
from weighin.methods.steps import verify as step
from weighin.methods.steps.judging import read_verdict
from weighin.providers import enlist

ROUND = make_round({"a": "Oslo", "b": "Oslo", "c": "Bern", "d": None}, prompt="Capital of Norway?")


def panel_with(verifier):
    return Caller(verifier=enlist([Agent(verifier)])[0])


def knows_oslo(prompt):
    assert prompt.startswith("Question: Capital of Norway?")
    return "Yes." if "Oslo" in prompt else "No, it is not."


async def test_each_distinct_answer_is_checked_once_and_remembered():
    caller = panel_with(knows_oslo)
    for _ in range(2):
        assert (await step.verify(ROUND, caller)).signals == {"verifier": {"a": 1, "b": 1, "c": 0}}
    assert caller.usage.calls == 2


async def test_verifiers_do_not_share_verdicts():
    await step.verify(ROUND, panel_with(knows_oslo))
    assert (await step.verify(ROUND, panel_with(lambda prompt: "No"))).signals["verifier"]["a"] == 0


async def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(step, "CACHE_SIZE", 1)
    caller = panel_with(knows_oslo)
    await step.verify(ROUND, caller)
    await step.verify(ROUND, caller)
    assert caller.usage.calls == 3


async def test_without_a_verifier_nothing_changes():
    assert await step.verify(ROUND, Caller()) == ROUND


async def test_a_failed_check_costs_only_its_own_answer():
    def flaky(prompt):
        if "Bern" in prompt:
            raise CallError("down")
        return "Yes"

    round = await step.verify(ROUND, panel_with(flaky))
    assert round.signals == {"verifier": {"a": 1, "b": 1}}
    assert round.notes == ("the verifier checked 1 of 2 answers: down",)


@pytest.mark.parametrize(
    ("text", "chances", "verdict"),
    [
        ("Yes", {"Yes": 0.5, " yes": 0.1, "No": 0.2, "The": 0.2}, 0.75),
        ("<think>Yes.</think>**No**", {"<think>": 0.99, "Yes": 0.01}, 0),
        ("There is no slip in it.\nAnswer: Yes", {}, 1),
        ("Incorrect.", {}, 0),
        ("No doubt about it", {}, None),
        ("Yes.\nNo.", {}, None),
        ("", {}, None),
    ],
)
def test_verdicts(text, chances, verdict):
    reply = Reply(text, logprobs={token: log(chance) for token, chance in chances.items()})
    assert read_verdict(reply) == pytest.approx(verdict)
