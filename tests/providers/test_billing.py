"""What a call that brings no reply costs."""

import asyncio
import json
from contextlib import suppress

import pytest

from tests.support.calls import error_of, member, question, reply_of
from tests.support.provider import HANG, Response, completion, failure
from weighin import Agent, BudgetError, Team
from weighin.core import CallError, Usage
from weighin.providers import connection
from weighin.providers.admission import FAILURES

PRICE = {"input": 1, "output": 10}
USED = {"prompt_tokens": 40, "completion_tokens": 100}
CUT_OFF = Response(b'{"choices": [{"mess')
OVERLOADED = {"code": 503, "message": "overloaded"}

# A response, and the tokens charged for it when the prompt is estimated at 8 and the cap is 100.
BILLED = {
    "no choices": ({"usage": USED}, (40, 100)),
    "empty choices": ({"choices": [], "usage": USED}, (40, 100)),
    "no words": (completion("", usage=USED), (40, 100)),
    "prompt only": ({"usage": {"prompt_tokens": 40}}, (40, 0)),
    "output only": ({"usage": {"completion_tokens": 100}}, (8, 100)),
    "total only": ({"usage": {"total_tokens": 108}}, (8, 100)),
    "another API's words": ({"usage": {"input_tokens": 40, "output_tokens": 100}}, (40, 100)),
    "error in a 200": ({"error": OVERLOADED, "usage": {"prompt_tokens": 40}}, (40, 0)),
    "error in a choice": ({"choices": [{"error": OVERLOADED}], "usage": USED}, (40, 100)),
    "usage in the error": (failure(429, usage=USED), (40, 100)),
    "500": (Response({"error": "oops", "usage": USED}, 500), (40, 100)),
    "cut off": (CUT_OFF, (8, 100)),
    "cut off after its usage": (Response(json.dumps({"usage": USED, "id": "a"})[:-3].encode()), (40, 100)),
    "a stream": (Response(f"data: {json.dumps({'usage': USED})}\n\ndata: [DONE]".encode()), (40, 100)),
    "oversized": ("a" * 2**19, (8, 100)),
}


@pytest.fixture
def agent(provider, monkeypatch):
    monkeypatch.setattr(connection, "LARGEST_REPLY", 2**16)
    return member(base_url=provider.url, price=PRICE)


@pytest.mark.parametrize("step, tokens", BILLED.values(), ids=BILLED)
async def test_a_billed_failure_is_charged_once_and_trips_the_breaker(provider, agent, step, tokens):
    provider.script = [step]
    for _ in range(FAILURES):
        usage = (await error_of(agent, question(max_tokens=100))).usage
        assert usage.calls == 1 and (usage.input_tokens, usage.output_tokens) == tokens
        assert usage.cost == pytest.approx((tokens[0] + 10 * tokens[1]) / 1e6)
    assert (await error_of(agent)).usage == Usage()
    assert len(provider.requests) == FAILURES


@pytest.mark.parametrize("step", [{"usage": USED}, Response({"usage": USED}, 503), CUT_OFF, HANG])
def test_a_budget_stops_a_provider_that_bills_and_never_answers(provider, monkeypatch, step):
    monkeypatch.setattr("weighin.providers.admission.FAILURES", 1000)
    provider.script = [step]
    agent = Agent("fake", base_url=provider.url, price={"input": 0, "output": 10}, max_tokens=100)
    team = Team([agent], budget=0.01, timeout=0.05 if step is HANG else 60)
    for number in range(24):
        with suppress(BudgetError):
            team.ask(f"What is {number} + 2?")
    with pytest.raises(BudgetError):
        team.ask("What is 2 + 2?")
    assert len(provider.requests) == 10 or (step is HANG and len(provider.requests) < 10)


async def test_an_earlier_attempts_bill_is_added_to_the_reply(provider, agent):
    provider.script = [CUT_OFF, completion("4", usage=USED)]
    assert (await reply_of(agent)).usage == Usage(2, 48, 400, pytest.approx(4048e-6), estimated=True)


async def test_an_earlier_attempts_bill_is_added_to_the_failure(provider, agent):
    provider.script = [CUT_OFF, failure(401)]
    assert (await error_of(agent)).usage == Usage(1, 8, 300, pytest.approx(3008e-6), estimated=True)


async def test_a_billed_refusal_of_a_setting_is_learned_from_but_not_retried(provider, agent):
    provider.script = [failure(400, "seed is not supported", usage=USED), "4"]
    assert (await error_of(agent, question(seed=1))).usage.output_tokens == 100
    await reply_of(agent, question(seed=1))
    assert [sent.body.get("seed") for sent in provider.requests] == [1, None]


@pytest.mark.parametrize("step", [Response(b"<html>"), {"usage": {"prompt_tokens": 0}}, failure(503)])
async def test_a_failure_with_no_bill_is_free(provider, agent, step):
    provider.script = [step]
    assert (await error_of(agent)).usage is None


@pytest.mark.parametrize("step", [completion("", finish="length"), completion(None, refusal="No.")])
async def test_a_failure_that_is_the_requests_does_not_trip_the_breaker(provider, agent, step):
    provider.script = [step] * FAILURES + ["4"]
    for _ in range(FAILURES):
        assert (await error_of(agent)).usage.cost > 0
    assert (await reply_of(agent)).text == "4"


async def hang(prompt):
    await asyncio.Event().wait()


@pytest.mark.parametrize("settings, written", [({}, 300), ({"max_tokens": 7}, 7)])
async def test_a_timeout_is_charged_an_estimate_and_trips_the_breaker(settings, written):
    agent, request = member(hang, price=PRICE, system="Be kind."), question(**settings)
    assert (agent.prompt_tokens(request), agent.max_tokens(request)) == (14, settings.get("max_tokens"))
    for _ in range(FAILURES):
        usage = (await error_of(agent, request, timeout=0.001)).usage
        assert usage == Usage(1, 14, written, pytest.approx((14 + 10 * written) / 1e6), estimated=True)
        assert usage.cost <= agent.bounded(request)[1]
    assert agent.resting[0] > 0


async def test_a_cancelled_call_is_charged_only_if_it_was_sent(provider):
    provider.script = [HANG]
    agent, sent, queued = member(base_url=provider.url, price=PRICE, concurrency=1), [], []
    calls = [
        asyncio.create_task(agent.complete(question(), timeout=60, on_cancel=bill.append))
        for bill in (sent, queued)
    ]
    while not provider.requests:
        await asyncio.sleep(0.01)
    for call in calls:
        call.cancel()
    await asyncio.wait(calls)
    assert all(call.cancelled() for call in calls)
    assert (sent, queued) == ([Usage(1, 8, 300, pytest.approx(3008e-6), estimated=True)], [])


async def test_a_call_cancelled_between_attempts_is_free():
    failed, bill = asyncio.Event(), []

    async def busy(prompt):
        failed.set()
        raise CallError("busy", retryable=True, retry_after=30)

    call = asyncio.create_task(member(busy).complete(question(), timeout=60, on_cancel=bill.append))
    await failed.wait()
    call.cancel()
    await asyncio.wait([call])
    assert call.cancelled() and not bill
