"""Failures that providers word in their own ways, and rate limits."""

import asyncio

import pytest

from tests.support.batches import echo, numbered_rows
from tests.support.calls import error_of, member, question, reply_of
from tests.support.provider import Response, completion, failure
from weighin import Agent, Team
from weighin.providers import admission, enlist


def from_gemini(delay, quota="GenerateRequestsPerMinutePerProjectPerModel"):
    details = [{"violations": [{"quotaId": quota}]}, {"@type": "google.rpc.RetryInfo", "retryDelay": delay}]
    return Response([{"error": {"code": 429, "message": "Quota exceeded.", "details": details}}], 429)


def in_a_choice(usage, **error):
    body = completion("Answer: 3", usage=usage, finish="error")
    body["choices"][0]["error"] = {"message": "slow down", **error}
    return body


@pytest.mark.parametrize(
    "step",
    [
        from_gemini("30s"),
        failure(429, headers={"retry-after-ms": "30000"}),
        failure(429, "Rate limit reached. Please try again in 0m30.0s."),
        failure(429, metadata={"raw": '{"error": {"details": [{"retryDelay": "30s"}]}}'}),
    ],
)
async def test_a_wait_that_one_call_is_told_holds_for_every_call_to_that_model(provider, step):
    provider.script = [step, "4"]
    told, clone, other = enlist([Agent(model, base_url=provider.url) for model in "aab"])
    assert (await error_of(told, timeout=20)).retry_after == 30
    error = await error_of(clone, timeout=20)
    assert str(error).startswith("rate-limited") and not error.usage.calls
    assert (await reply_of(other)).text == "4"
    assert [sent.body["model"] for sent in provider.requests] == ["a", "b"]


def test_a_batch_loses_no_vote_to_a_rate_limit(provider):
    allowed = 0

    def refill():
        nonlocal allowed
        allowed = 5

    def five_at_a_time(body):
        nonlocal allowed
        if allowed == 0:
            asyncio.get_running_loop().call_later(0.05, refill)
        allowed -= 1
        return echo(body) if allowed >= 0 else from_gemini("0.05s")

    provider.script = [five_at_a_time]
    decisions = Team([Agent("a", base_url=provider.url)]).run(numbered_rows(range(40)), concurrency=40)
    assert {decision.status for decision in decisions} == {"ok"}


async def test_a_patient_call_waits_outside_its_timeout_and_beyond_its_attempts(provider):
    provider.script = [from_gemini("0s")] * 5 + [from_gemini("2.1s"), "4"]
    reply = await member(base_url=provider.url).complete(question(), timeout=2, patient=True)
    assert (reply.text, reply.usage.calls) == ("4", 1)


def test_a_rate_limit_that_never_lifts_does_not_hold_a_batch(provider):
    provider.script = [from_gemini("0s")]
    [decision] = Team([Agent("a", base_url=provider.url)]).run(["What is 2 + 2?"])
    assert "Quota exceeded" in decision.agents[0].error
    assert len(provider.requests) == admission.FUTILE_HOLDS


@pytest.mark.parametrize(
    "step, named",
    [
        (failure(429, type="insufficient_quota", code="credit_balance_exhausted"), "check its billing"),
        (failure(429, type="insufficient_quota", code=None), "check its billing"),
        ({"error": {"type": "insufficient_quota", "message": "none left"}}, "check its billing"),
        (from_gemini("1s", "GenerateRequestsPerDayPerProjectPerModel"), "day's quota"),
        (failure(429, "Request too large for fake on tokens per min"), "shorten it"),
        ({"choices": [{"finish_reason": "length"}]}, "raise max_tokens"),
        ({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}, "content filter"),
        (completion("Answer: 3, unless", finish="content_filter"), "content filter"),
        (completion("Answer: 3, unless", finish="insufficient_system_resource"), "broke off"),
        (failure(400, "Provider returned error", metadata={"raw": "no such role"}), "no such role"),
    ],
)
async def test_a_failure_that_waiting_would_not_mend_is_named_and_not_retried(provider, step, named):
    provider.script = [step]
    assert named in str(await error_of(member(base_url=provider.url)))
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    "step, cap, calls",
    [
        (in_a_choice((10, 0), code=429), 50, 1),
        (in_a_choice((10, 0), code="rate_limit_exceeded"), 50, 1),
        (in_a_choice((10, 5), code=429), None, 2),
    ],
)
async def test_a_rate_limit_inside_a_choice_is_retried(provider, step, cap, calls):
    provider.script = [step, "4"]
    reply = await reply_of(member(base_url=provider.url), question(max_tokens=cap))
    assert (reply.text, reply.usage.calls) == ("4", calls)
