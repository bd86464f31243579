import asyncio
import json
import threading

import pytest

from tests.providers.listener import Listener
from tests.support.calls import member, question
from tests.support.provider import DONE, DROP, HANG, Response, Stream, chunk, completion, failure
from weighin.core import CallError, Request
from weighin.providers import relay
from weighin.providers.base import RefusedError
from weighin.providers.sse import Events

END = chunk(finish="stop"), DONE
TOOLS = [{"type": "function", "function": {"name": "add"}}]
PRICE = {"input": 1, "output": 2}


@pytest.fixture
def agent(provider):
    return member(base_url=provider.url, price=PRICE)


async def test_each_piece_comes_before_the_next_is_written(provider, agent):
    heard = Listener()
    usage = {"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}
    thought = chunk(reasoning_content="Hm.")
    provider.script = [Stream(thought, "\n", " ", "It", heard.began, " is", " ", "4", END[0], usage, DONE)]
    reply = await heard.reply(agent)
    assert heard.pieces == ["\n It", " is", " ", "4"] and reply.text == "\n It is 4"
    assert (reply.usage.input_tokens, reply.usage.output_tokens, reply.usage.estimated) == (7, 3, False)
    assert provider.requests[0].body["stream_options"] == {"include_usage": True}


async def test_a_finished_stream_leaves_its_connection_for_the_next(provider, agent):
    for _ in range(3):
        await Listener().reply(agent)
    assert len({request.port for request in provider.requests}) == 1


@pytest.mark.parametrize(
    "events",
    [("a", DONE, HANG), ("a", END[0], DROP), ("a", b"data: [DONE]"), (b"\n\n", 0.01, "a", END[0])],
)
async def test_any_sign_of_the_end_will_do(provider, agent, events):
    provider.script = [Stream(*events, content_type="application/json")]
    assert (await Listener().reply(agent)).text == "a"


@pytest.mark.parametrize("size", [1, 2, 7, 1000])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_events_are_read_however_they_are_divided(size, end):
    lines = [
        ": hi",
        "",
        "id: 1",
        'data:{"a":',
        'data: "é\u2028😀"}',
        "",
        "data: ping",
        "",
        "data: [DONE]",
        "",
        "",
    ]
    data, values = end.join(lines).encode(), []
    events = Events(values.append)
    for start in range(0, len(data), size):
        events.feed(data[start : start + size])
    assert values == [{"a": "é\u2028😀"}] and events.is_done


async def test_long_lines_and_halves_of_characters_arrive_whole(provider, agent):
    provider.script = [Stream("x" * 2_000_000, "\ud83d", "\ude00", "\udc00", "\ud83d", *END)]
    heard = Listener()
    await heard.reply(agent)
    assert heard.pieces == ["x" * 2_000_000, "😀", "?", "?"]


@pytest.mark.parametrize("size", [1, 3, 5, 100])
async def test_a_key_is_hidden_across_pieces(provider, monkeypatch, size):
    monkeypatch.setenv("KEY", "sk-sk-0123456789")
    text = "Yes sk-sk-sk-0123456789 and sk-sk-01"
    provider.script = [Stream(*(text[at : at + size] for at in range(0, len(text), size)), *END)]
    reply = await Listener().reply(member(base_url=provider.url, api_key_env="KEY"))
    assert reply.text.startswith("Yes sk-") and reply.text.endswith("[hidden] and sk-sk-01")


@pytest.mark.parametrize(
    "pieces",
    [
        [(0, "a", "add", ""), (1, "b", "add", '{"x"'), (0, None, None, "{}"), (1, None, "", ":1}")],
        [(None, "a", "add", "{}"), (None, "b", "add", '{"x"'), (None, None, None, ":1}")],  # Gemini
        [(0, "a", "add", "{}"), (0, "b", "add", '{"x":1}')],  # Ollama
    ],
)
async def test_tool_calls_are_put_together(provider, agent, pieces):
    calls = [{"index": i, "id": id, "function": {"name": n, "arguments": a}} for i, id, n, a in pieces]
    provider.script = [Stream("\n", *(chunk(tool_calls=[call]) for call in calls), *END)]
    reply = await Listener().reply(agent)
    found = [(call["id"], *call["function"].values()) for call in reply.tool_calls]
    assert found == [("a", "add", "{}"), ("b", "add", '{"x":1}')] and reply.text == ""


async def test_streamed_thoughts_are_handed_back(provider):
    call = {"id": "a", "function": {"name": "add", "arguments": "{}"}}
    details = [{"type": "reasoning.text", "index": 0, **more} for more in ({"text": "A"}, {"text": "B"})]
    provider.script = [
        Stream(
            *(chunk(reasoning_content=each["text"], reasoning_details=[each]) for each in details),
            chunk(reasoning_details=[details[0] | {"text": "", "signature": "s"}]),
            chunk(tool_calls=[call]),
            chunk(tool_calls=[{"extra_content": {"google": 1}}]),
            *END,
        ),
        "4",
    ]
    agent, first = member("deepseek:any", base_url=provider.url), question(tools=TOOLS)
    await Listener().reply(agent, first)
    turns = {"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "a", "content": "4"}
    await Listener().reply(agent, Request((*first.messages, *turns), first.settings))
    sent = provider.requests[1].body["messages"][1]
    assert sent["reasoning_content"] == "AB" and sent["tool_calls"][0]["extra_content"] == {"google": 1}
    assert sent["reasoning_details"] == [details[0] | {"text": "AB", "signature": "s"}]


async def test_retries_and_adaptations_come_before_the_first_piece(provider, agent):
    provider.script = [
        failure(503),
        Stream({"error": {"message": "slow down", "code": 429}}),
        Stream(" ", DROP),
        failure(400, "Unsupported parameter: temperature"),
        "It is 4",
    ]
    reply = await Listener().reply(agent, question(temperature=0))
    assert reply.text == "It is 4" and "temperature" in reply.notes[0]


async def test_a_refusal_of_usage_is_remembered_and_the_tokens_estimated(provider, agent):
    provider.script = [
        failure(400, "Unknown parameter: 'stream_options'."),
        completion("a b", reasoning="x" * 400),
    ]
    for _ in range(2):
        heard = Listener()
        usage = (await heard.reply(agent)).usage
        assert heard.pieces == ["a", " b"] and usage.estimated and usage.output_tokens == 101
    assert len(provider.requests) == 3


async def test_a_model_that_will_not_stream_is_called_whole(provider, agent):
    provider.script = [failure(400, "Your organization must be verified to stream this model."), "a b"]
    for _ in range(2):
        heard = Listener()
        await heard.reply(agent)
        assert heard.pieces == ["a b"]
    assert ["stream" in request.body for request in provider.requests] == [True, False, False]


async def test_a_refusal_to_stream_tools_leaves_plain_chat_streaming(provider, agent):
    provider.script = [failure(400, "Cannot use tools with stream"), "a b"]
    for request in (question(tools=TOOLS), question(), question(tools=TOOLS)):
        await Listener().reply(agent, request)
    assert ["stream" in request.body for request in provider.requests] == [True, False, True, False]


async def test_plain_json_in_place_of_a_stream_is_read(provider, agent):
    provider.script = [Stream(b"\n", 0.01, json.dumps(completion("a b")).encode()), Response(completion("c"))]
    assert [(await Listener().reply(agent)).text for _ in range(2)] == ["a b", "c"]


@pytest.mark.parametrize(
    "events, cause",
    [
        ((), "broke off"),
        ((DROP,), "broke off"),
        ((b'data: {"choices": [{"del',), "broke off"),
        ((b'data: {"choices\n\n', *END), "not JSON"),
        (({"error": {"message": "overloaded", "code": 503}}, HANG), "overloaded"),
        (({"error": {"message": "no temperature", "code": 400}},), "temperature"),
        ((b"event: error\ndata: it burned\n\n",), "it burned"),
        ((chunk(finish="content_filter"), DONE), "content filter"),
        (("x" * 2000, *END), "larger than"),
    ],
)
async def test_a_stream_that_breaks_off_is_charged_and_not_repeated(
    provider, agent, monkeypatch, events, cause
):
    monkeypatch.setattr(relay, "LONGEST_TEXT", 1000)
    heard = Listener()
    provider.script = [Stream("four", "more", heard.began, *events), "never"]
    with pytest.raises(CallError, match=cause) as caught:
        await heard.reply(agent, question(temperature=0))
    usage = caught.value.usage
    assert heard.pieces == ["four", "more"] and len(provider.requests) == 1 and not caught.value.retryable
    assert usage.cost > 0 and (usage.output_tokens == 2 or cause == "larger than")
    assert isinstance(caught.value, RefusedError) == (cause == "content filter")


async def test_an_empty_reply_gives_no_piece(provider, agent):
    provider.script, heard = [Stream("\n", " ", *END)], Listener()
    with pytest.raises(CallError, match="empty reply"):
        await heard.reply(agent)
    assert not heard.pieces


async def test_leaving_hangs_up_and_costs_what_was_written(provider, agent):
    provider.script = [Stream(chunk(reasoning="x" * 40), "four", HANG)]
    usage = await Listener().leave(agent, question(max_tokens=5000))
    assert usage.output_tokens == 11 and usage.input_tokens and usage.estimated and usage.cost > 0
    assert await asyncio.to_thread(provider.left.wait, 30)


async def test_the_timeout_is_the_longest_silence(provider, agent):
    await agent.prepare()
    thinking = [chunk(reasoning="."), 0.05] * 12
    provider.script = [Stream(*thinking, *["four", 0.05] * 12, *[b": alive\n\n", 0.05] * 1000)]
    heard = Listener()
    with pytest.raises(CallError, match="of silence") as caught:
        await heard.reply(agent, question(max_tokens=5000), timeout=0.5)
    assert len(heard.pieces) == 12 and caught.value.usage.output_tokens == 15


def plain(prompt):
    yield from (" ", "It", None, " is 4")


async def awaited(prompt):
    for piece in plain(prompt):
        yield piece


@pytest.mark.parametrize("function", [plain, awaited, lambda prompt: plain(prompt)])
async def test_a_generator_streams_or_is_joined(function):
    heard, agent = Listener(), member(function)
    assert (await heard.reply(agent)).text == (await agent.complete(question(), timeout=60)).text
    assert heard.pieces == [" It", " is 4"] and heard.threads == {threading.current_thread()}


@pytest.mark.parametrize("is_async", [False, True])
async def test_leaving_closes_a_generator(is_async):
    closed = threading.Event()

    def endless(prompt):
        try:
            while True:
                yield "four"
        finally:
            closed.set()

    async def endless_too(prompt):
        try:
            while True:
                yield "four"
        finally:
            closed.set()

    heard = Listener()
    usage = await heard.leave(member(endless_too if is_async else endless))
    assert await asyncio.to_thread(closed.wait, 30) and usage.output_tokens == len(heard.pieces)


@pytest.mark.parametrize("last, cause", [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: 5, "yield strings")])
async def test_a_generator_that_fails_is_charged(last, cause):
    def failing(prompt):
        yield "four"
        yield last()

    with pytest.raises(CallError, match=cause) as caught:
        await Listener().reply(member(failing))
    assert caught.value.usage.output_tokens == 1


async def test_a_plain_function_gives_one_piece():
    heard = Listener()
    await heard.reply(member(lambda prompt: " It is 4"))
    assert heard.pieces == [" It is 4"]
