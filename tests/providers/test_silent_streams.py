"""What a stream is charged when it ends before anything has come."""

import asyncio

import pytest

from tests.support.calls import member, question
from tests.support.provider import DROP, HANG, FakeProvider, Stream, chunk
from weighin import Agent
from weighin.config import Config
from weighin.core import CallError
from weighin.engine.question import question_from_row
from weighin.options import Options
from weighin.orchestrator import Orchestrator


@pytest.mark.parametrize("step", [HANG, Stream(chunk(), HANG), Stream(chunk(), 0.05, DROP)])
async def test_a_failure_in_silence_is_charged_as_a_whole_call(step):
    with FakeProvider(step) as provider, pytest.raises(CallError) as caught:
        await member(base_url=provider.url, price=0).complete(
            question(max_tokens=900), timeout=0.5, on_text=lambda _: None
        )
    assert caught.value.usage.output_tokens == 900


async def test_so_is_one_that_meets_the_deadline():
    with FakeProvider(HANG) as provider:
        agents = (Agent("m", base_url=provider.url, price=0, max_tokens=900),)
        team = Orchestrator(Config(agents, Options("route", deadline=1.5), store=None))
        record = await team.answer(
            question_from_row({"prompt": "Why?"}), listener=lambda _: None, stream=True
        )
        team.close()
    assert provider.requests[0].body["stream"] and record.decision.usage.output_tokens == 900


async def test_a_caller_that_leaves_pays_for_the_prompt():
    bills = []
    with FakeProvider(HANG) as provider:
        agent = member(base_url=provider.url, price=0)
        call = asyncio.create_task(
            agent.complete(question(), timeout=60, on_text=lambda _: None, on_cancel=bills.append)
        )
        while not provider.requests:
            await asyncio.sleep(0.01)
        call.cancel()
        await asyncio.wait([call])
    assert bills[0].input_tokens and not bills[0].output_tokens
