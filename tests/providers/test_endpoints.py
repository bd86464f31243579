import asyncio
import logging
import subprocess
import sys
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.calls import error_of, member, question, reply_of
from tests.support.provider import DROP, HANG, FakeProvider, Response, completion, failure
from weighin.core import Agent, CallError, Request, Usage
from weighin.providers import connection, enlist
from weighin.providers.attempts import ATTEMPTS
from weighin.providers.completion import read_completion

KEY = "sk-not-a-real-key-123"
PRICE = {"input": 1, "output": 10, "cached": 0.5}


@pytest.fixture
def agent(provider, monkeypatch):
    monkeypatch.setenv("FAKE_KEY", KEY)
    return member("org/fake:1b", base_url=provider.url, api_key_env="FAKE_KEY", price=PRICE)


async def test_a_reply_is_read_whole(provider, agent):
    usage = {"prompt_tokens": 100, "completion_tokens": 8, "total_tokens": 110}
    usage["prompt_tokens_details"] = {"cached_tokens": 40}
    parts = [
        {"type": "thinking", "text": "hm"},
        {"type": "text", "text": "Y"},
        {"type": "text", "text": "es"},
    ]
    provider.script = [completion(parts, usage=usage, finish="length", logprobs={"Yes": -0.1, "No": -2.4})]
    reply = await reply_of(agent, question(top_logprobs=2))
    assert (reply.text, reply.truncated, reply.logprobs) == ("Yes", True, {"Yes": -0.1, "No": -2.4})
    assert reply.usage == Usage(1, 100, 10, pytest.approx(180e-6), 40)
    sent = provider.requests[0]
    assert sent.headers["Authorization"] == f"Bearer {KEY}"
    assert sent.body == {
        "model": "org/fake:1b",
        "messages": list(question().messages),
        "logprobs": True,
        "top_logprobs": 2,
    }


async def test_a_tool_call_needs_no_text(provider, agent):
    provider.script = [completion(None, tool_calls=[{"function": {"name": "add", "arguments": {"a": 1}}}])]
    call = {"id": "call_0", "type": "function", "function": {"name": "add", "arguments": '{"a": 1}'}}
    assert (await reply_of(agent)).tool_calls == (call,)


async def test_a_requests_settings_win_over_the_agents(provider):
    agent = member(
        base_url=provider.url, system="Be kind.", temperature=1, max_tokens=9, settings={"seed": 1}
    )
    messages = ({"role": "system", "content": "Be brief."}, *question().messages)
    await reply_of(agent, Request(messages, {"temperature": 0, "max_completion_tokens": 20, "seed": None}))
    body = provider.requests[0].body
    assert (body["temperature"], body["max_tokens"], body["seed"]) == (0, 20, 1)
    assert [message["content"] for message in body["messages"]] == ["Be kind.\n\nBe brief.", "What is 2 + 2?"]


async def test_tokens_spent_on_reasoning_are_charged_and_not_retried(provider, agent):
    provider.script = [completion(None, usage=(10, 500), finish="length")]
    error = await error_of(agent)
    assert "500 tokens went on reasoning" in str(error)
    assert error.usage.cost == pytest.approx(5010e-6)
    assert len(provider.requests) == 1


def fussy(body):
    if "temperature" in body:
        return failure(400, "Unsupported value: 'temperature' does not support 0.2 with this model.")
    if "max_tokens" in body:
        return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    return "4"


async def test_refused_settings_are_adapted_and_remembered(provider, agent):
    provider.script = [fussy]
    request = question(temperature=0.2, max_tokens=50)
    replies = await asyncio.gather(*(reply_of(agent, request) for _ in range(3)))
    assert [reply.text for reply in replies] == ["4"] * 3
    provider.requests.clear()
    await reply_of(agent, request)
    assert [sent.body["max_completion_tokens"] for sent in provider.requests] == [50]


@pytest.mark.parametrize("message", ["max_tokens is too large: 9999", "Invalid max_tokens value", "bad role"])
async def test_the_token_cap_is_never_given_up(provider, agent, message):
    provider.script = [failure(400, message)]
    assert message in str(await error_of(agent, question(max_tokens=9999)))
    assert [sent.body["max_tokens"] for sent in provider.requests] == [9999]


@pytest.mark.parametrize(
    "first",
    [
        {"choices": None, "error": {"code": 429, "message": "slow down"}},
        failure(429, headers={"Retry-After": "0.01"}),
        failure(429, headers={"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
        Response(b"<html>Bad gateway</html>", 502),
        Response(b'{"choices": [{"mess'),
        DROP,
    ],
)
async def test_a_passing_failure_is_retried(provider, agent, first):
    provider.script = [first, "4"]
    assert (await reply_of(agent)).text == "4"
    assert len(provider.requests) == 2


async def test_a_connection_that_drops_late_is_charged_and_one_that_never_opens_is_not(
    provider, agent, monkeypatch
):
    monkeypatch.setattr(connection, "WORKING_SECONDS", 0)
    provider.script = [DROP]
    assert (await error_of(agent, question(max_tokens=50))).usage.output_tokens == 50
    assert len(provider.requests) == 1
    with FakeProvider() as gone:
        pass
    assert (await error_of(member(base_url=gone.url))).usage is None


async def test_retries_are_bounded(provider, agent):
    provider.script = [failure(503)]
    assert (await error_of(agent)).status == 503
    assert len(provider.requests) == ATTEMPTS


async def test_a_wait_that_would_pass_the_deadline_is_not_begun(provider, agent):
    provider.script = [failure(429, headers={"Retry-After": "30"})]
    assert (await error_of(agent, timeout=20)).retry_after == 30
    assert len(provider.requests) == 1


@pytest.mark.parametrize("status", [401, 402, 404])
async def test_a_lasting_failure_is_shown_once_without_the_key(provider, agent, status, caplog):
    caplog.set_level(logging.DEBUG)
    provider.script = [failure(status, f"No use:\n\x1b{KEY}")]
    error = await error_of(agent)
    assert str(error) == f"HTTP {status}: No use: [hidden]"
    assert KEY not in "".join(traceback.format_exception(error)) + caplog.text
    assert len(provider.requests) == 1


async def test_a_key_echoed_in_a_reply_is_hidden(provider, agent):
    provider.script = [f"Your key is {KEY}"]
    assert (await reply_of(agent)).text == "Your key is [hidden]"


async def test_credentials_in_a_url_are_sent_and_never_shown(provider, caplog):
    caplog.set_level(logging.DEBUG)
    provider.script = [failure(401, "hunter2 and opensesame are wrong")]
    url = provider.url.replace("//", "//me:hunter2@") + "?key=opensesame"
    shown = str(await error_of(member(base_url=url))) + caplog.text
    assert "hunter2" not in shown and "opensesame" not in shown
    assert provider.requests[0].path == "/v1/chat/completions?key=opensesame"
    assert provider.requests[0].headers["Authorization"].startswith("Basic ")


@pytest.mark.parametrize("model", ["gpt-4o-mini", "openai:gpt-4o-mini"])
async def test_openai_variables_do_not_reach_another_endpoint(provider, monkeypatch, model):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Secret: {KEY}")
    await reply_of(member(model, base_url=provider.url))
    assert KEY not in str(provider.requests[0].headers)


async def test_a_redirect_is_not_followed(provider, agent):
    with FakeProvider() as other:
        provider.script = [Response({}, 307, {"Location": f"{other.url}/chat/completions"})]
        assert "redirect" in str(await error_of(agent))
        assert not other.requests


async def test_missing_usage_is_estimated_and_marked(provider, agent):
    provider.script = [completion("four " * 8, usage=None)]
    usage = (await reply_of(agent)).usage
    assert usage.estimated and usage.output_tokens == 10 and usage.cost > 0


async def test_a_silent_provider_times_out_and_is_hung_up_on(provider, agent):
    provider.script = [HANG]
    assert str(await error_of(agent, timeout=0.1)) == "timed out after 0.1 s"
    while provider.in_flight:
        await asyncio.sleep(0.01)


async def test_an_oversized_reply_is_refused(provider, agent, monkeypatch):
    monkeypatch.setattr(connection, "LARGEST_REPLY", 2**20)
    provider.script = ["a" * 2**21]
    assert "larger than 1 MiB" in str(await error_of(agent))


async def test_agents_at_one_endpoint_share_its_limit(provider):
    provider.latency = 0.02
    team = enlist([Agent("a", base_url=provider.url, concurrency=2), Agent("b", base_url=provider.url + "/")])
    await asyncio.gather(*(reply_of(agent) for agent in team * 5))
    assert provider.most_in_flight <= 2 and len(provider.requests) == 10


def test_loops_come_and_go_without_warnings(provider):
    code = f"""
import asyncio, gc, threading
from tests.support.calls import member, reply_of
agent = member(base_url="{provider.url}")
async def ask_and_close():
    await reply_of(agent)
    agent.close()
async def ask_and_forget():
    await reply_of(member(base_url="{provider.url}"))
for ask in (lambda: reply_of(agent), ask_and_close, ask_and_forget) * 2:
    asyncio.run(ask())
    gc.collect()
background = asyncio.new_event_loop()
threading.Thread(target=background.run_forever, daemon=True).start()
asyncio.run_coroutine_threadsafe(reply_of(agent), background).result()
"""
    result = subprocess.run([sys.executable, "-Wdefault", "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr, len(provider.requests)) == (0, "", 7)


FIELDS = "choices message content usage error code tool_calls function name logprobs prompt_tokens text type"
JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS.split()), inner),
    max_leaves=6,
)


@given(JUNK, JUNK, JUNK)
def test_any_body_gives_a_reply_or_a_call_error(junk, calls, usage):
    for body in (junk, {"choices": [junk]}, completion(junk, tool_calls=calls, usage=usage)):
        try:
            assert isinstance(read_completion(body, question()).text, str)
        except CallError as error:
            assert "\n" not in str(error)


async def test_one_bad_value_does_not_cost_later_calls_the_setting(provider, agent):
    provider.script = [failure(400, "temperature must be between 0 and 1"), "4"]
    for temperature in (2, 2, 0.5):
        await reply_of(agent, question(temperature=temperature))
    assert [sent.body.get("temperature") for sent in provider.requests] == [2, None, None, 0.5]


async def test_a_reply_can_always_be_printed(provider, agent):
    provider.script = ["é\ud83d"]
    assert (await reply_of(agent)).text == "é?"
