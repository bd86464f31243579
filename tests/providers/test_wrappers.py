import asyncio
import random

import pytest

from tests.support.calls import error_of, member, question, reply_of
from weighin.core import CallError, InputError, Reply, Usage
from weighin.providers.admission import FAILURES, CircuitBreaker, Limit
from weighin.providers.caps import BUDGET_MAX_TOKENS

PRICE = {"input": 1, "output": 10}


def test_a_list_price_is_looked_up():
    agent = member("gpt-4o-mini")
    assert (agent.price.input, agent.price.output, agent.price.cached) == (0.15, 0.6, 0.075)
    assert agent.context_tokens == 128_000


def test_a_long_prompt_is_priced_at_its_tier():
    from genai_prices import Usage, calc_price

    for tokens in (200_000, 200_001):
        usage = Usage(input_tokens=tokens, output_tokens=50, cache_read_tokens=1000)
        expected = calc_price(usage, "gemini-2.5-pro", provider_id="google").total_price
        assert member("gemini-2.5-pro").price.cost(tokens, 50, 1000) == pytest.approx(float(expected))


def test_a_budget_refuses_an_unknown_price_and_takes_a_declared_zero():
    unknown = member("openai:made-up")
    with pytest.raises(InputError, match="'made-up'"):
        unknown.bounded(question())
    assert member("openai:made-up", price=0).bounded(question()) == (question(), 0)


@pytest.mark.parametrize(
    "of_agent, of_request, cap",
    [
        ({}, {}, BUDGET_MAX_TOKENS),
        ({"max_completion_tokens": 9000, "n": 5}, {}, 9000),
        ({"max_completion_tokens": 9000}, {"max_tokens": 7}, 7),
        ({"max_tokens": 50}, {"n": 8, "n_predict": -1}, 50),
        ({}, {"max_tokens": 30, "max_completion_tokens": 9000}, 30),
    ],
)
async def test_the_bound_holds_for_the_dearest_possible_reply(of_agent, of_request, cap):
    def dearest(request):
        assert request.settings == {"max_tokens": cap}
        return Reply("a", Usage(1, sum(len(m["content"].encode()) + 8 for m in request.messages), cap))

    agent = member(dearest, price=PRICE, system="語" * 100, settings=of_agent)
    request, most = agent.bounded(question("🙂" * 100, **of_request))
    cost = (await reply_of(agent, request)).usage.cost
    assert agent.price.cost(agent.prompt_tokens(request), 0) <= cost <= most < 1.2 * cost


def test_the_bound_counts_tools():
    agent, tools = member(str, price=PRICE), [{"function": {"description": "a" * 5000}}]
    assert agent.bounded(question(tools=tools))[1] > agent.bounded(question())[1] + 5000e-6


async def test_queueing_is_outside_the_timeout():
    release = asyncio.Event()

    async def first_is_slow(prompt):
        await release.wait()
        return "a"

    agent = member(first_is_slow, concurrency=1)
    await agent.prepare()
    calls = asyncio.gather(reply_of(agent), reply_of(agent, timeout=0.01))
    await asyncio.sleep(0.05)
    release.set()
    assert [reply.text for reply in await calls] == ["a", "a"]


@pytest.mark.parametrize("before_its_turn", [True, False])
async def test_a_cancelled_wait_gives_its_turn_back(before_its_turn):
    limit = Limit(1)
    async with limit:
        waiter = asyncio.create_task(limit.__aenter__())
        await asyncio.sleep(0)
        if before_its_turn:
            waiter.cancel()
            await asyncio.wait([waiter])
    waiter.cancel()
    async with asyncio.timeout(30), limit:
        assert waiter.cancelled()


async def test_an_agent_that_keeps_failing_is_rested():
    calls = []
    agent = member(lambda prompt: calls.append(prompt) or 1 / 0)
    errors = [await error_of(agent) for _ in range(FAILURES + 1)]
    assert len(calls) == FAILURES
    assert "resting" in str(errors[-1]) and "ZeroDivisionError" in str(errors[-1])


class Clock:
    now = 0.0

    def __call__(self):
        self.now += 1e-6
        return self.now


def test_rests_grow_until_a_probe_succeeds():
    breaker = CircuitBreaker(clock := Clock())
    for _ in range(FAILURES):
        breaker.failed(CallError("down"), breaker.admit())
    for seconds in (1, 2, 4, 8, 16, 32, 60, 60):
        with pytest.raises(CallError) as caught:
            breaker.admit()
        assert caught.value.retry_after == pytest.approx(seconds, abs=0.01)
        clock.now += seconds
        probe = breaker.admit()
        with pytest.raises(CallError):
            breaker.admit()
        breaker.failed(CallError("down"), probe)
    breaker.succeeded()
    breaker.failed(CallError("down"), breaker.admit())
    assert breaker.admit()


def test_scattered_failures_bunched_timeouts_and_bad_requests_bring_no_rest():
    breaker, chance = CircuitBreaker(Clock()), random.Random(0)
    for _ in range(20_000):
        started = breaker.admit()
        breaker.failed(CallError("down"), started) if chance.random() < 0.2 else breaker.succeeded()
    hung = [breaker.admit() for _ in range(64)]
    breaker.succeeded()
    for started in hung:
        breaker.failed(CallError("timed out"), started)
        breaker.failed(CallError("too long", status=400), breaker.admit())
    assert breaker.admit()
