import anthropic
import pytest
from anthropic.types import ErrorResponse, Message, ModelInfo

from tests.server.protocols import (
    ANSWER,
    CITY,
    QUESTION,
    body_for,
    calling,
    events_of,
    script,
    sent,
    team_of,
)
from tests.support.provider import completion, failure
from weighin.server import guard

PATH = "/v1/messages"
TOOLS = [{"name": name, "input_schema": CITY} for name in ("weather", "time")]
ASKED = body_for(PATH, max_tokens=30)


@pytest.fixture(scope="module")
def shared():
    with team_of(2) as server:
        yield server


@pytest.fixture
def server(shared):
    return script(shared)


def create(server, **fields):
    reply = server.http.post(f"{PATH}?beta=true", json=ASKED | fields)
    assert reply.status_code == 200, reply.text
    return Message.model_validate_json(reply.content, strict=True)


def text(words):
    return {"type": "text", "text": words, "cache_control": {"type": "ephemeral"}}


def test_a_coding_assistants_request_reaches_the_agents_as_they_take_it(server):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "x"}
    use = {"type": "tool_use", "id": "toolu_1", "name": "weather", "input": {"city": "Oslo"}}
    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": [text("No sky.")], "is_error": True}
    message = create(
        server,
        system=[text("Be brief."), text("Be kind.")],
        messages=[
            {"role": "user", "content": [text(QUESTION)]},
            {"role": "system", "content": "Be quick."},
            {"role": "assistant", "content": [thought, text("Let me see."), use]},
            {"role": "user", "content": [result, text("Go on.")]},
        ],
        stop_sequences=["END"],
        thinking={"type": "adaptive"},
        output_config={"effort": "max"},
        context_management={"edits": []},
        metadata={"user_id": "ann"},
        weighin={"domain": "maps"},
    )
    call = {
        "id": "toolu_1",
        "type": "function",
        "function": {"name": "weather", "arguments": '{"city": "Oslo"}'},
    }
    messages = [
        {"role": "system", "content": "Be brief.\n\nBe kind.\n\nBe quick."},
        {"role": "user", "content": QUESTION},
        {"role": "assistant", "content": "Let me see.", "tool_calls": [call]},
        {"role": "tool", "content": "The tool failed.\nNo sky.", "tool_call_id": "toolu_1"},
        {"role": "user", "content": "Go on."},
    ]
    assert sent(server) == {"model": "a", "messages": messages, "max_tokens": 30, "stop": ["END"]}
    assert (message.stop_reason, message.weighin["user"], message.weighin["domain"]) == (
        "end_turn",
        "ann",
        "maps",
    )
    assert server.http.post("/v1/feedback", json={"id": message.id, "correct": True}).is_success
    assert server.http.post("/v1/explain", json={"id": message.id}).is_success


def test_cached_tokens_are_counted_apart(server):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 4}}
    usage = create(script(server, completion(ANSWER, usage=usage))).usage
    assert (usage.input_tokens, usage.cache_read_input_tokens, usage.output_tokens) == (12, 8, 10)


def test_output_is_structured_by_a_format_or_a_forced_tool(server):
    wanted = {"type": "json_schema", "schema": CITY}
    for fields in ({"output_format": wanted}, {"output_config": {"format": wanted}}):
        assert create(server, **fields).content[0].text == '{"city": "Oslo"}'
    for choice, expected in [
        ({"type": "any"}, "required"),
        ({"type": "tool", "name": "weather"}, {"type": "function", "function": {"name": "weather"}}),
    ]:
        (use,) = create(server, tools=TOOLS, tool_choice=choice | {"disable_parallel_tool_use": True}).content
        assert use.input == {"city": "Oslo"}
        assert (sent(server)["tool_choice"], sent(server)["parallel_tool_calls"]) == (expected, False)

    refused = create(script(server, "No JSON."), output_format=wanted)
    assert (refused.stop_reason, refused.content) == ("refusal", [])
    assert "json format" in refused.stop_details.explanation


def test_a_stream_has_every_event_in_order(server):
    events = events_of(script(server, calling("weather", text="Let me see.")), PATH, tools=TOOLS)
    blocks = [(f"content_block_{step}", index) for index in (0, 1) for step in ("start", "delta", "stop")]
    assert [(event["type"], event["index"]) for event in events[1:-2]] == blocks
    start, *_, end, stop = events
    assert (start["message"]["id"], end["delta"]["stop_reason"]) == (end["weighin"]["id"], "tool_use")
    assert stop == {"type": "message_stop"}


def test_a_reply_may_be_cut_off_or_refused(server):
    assert create(script(server, completion("Once upon", finish="length"))).stop_reason == "max_tokens"
    script(server, completion(None, refusal="I will not."))
    with server.anthropic.messages.stream(**ASKED) as stream:
        message = stream.get_final_message()
    assert (message.stop_reason, message.content[0].text) == ("refusal", "I will not.")


def test_tokens_are_counted_and_models_listed_without_a_call(server):
    count = server.anthropic.messages.count_tokens
    assert 5 < count(**body_for(PATH)).input_tokens < count(**body_for(PATH), tools=TOOLS).input_tokens
    assert next(iter(models := list(server.anthropic.models.list()))).id == "weighin" and len(models) > 1
    ModelInfo.model_validate_json(server.http.get("/v1/models/weighin").content, strict=True)
    assert not server.provider.requests


def test_every_error_has_anthropics_shape(server, monkeypatch):
    def raises(kind, type, call, **fields):
        with pytest.raises(kind) as raised:
            call(**fields)
        assert raised.value.body["type"] == "error" and raised.value.body["error"]["type"] == type
        if type != "request_too_large":  # documented, but not among the client's types
            ErrorResponse.model_validate({"request_id": None} | raised.value.body)
        return str(raised.value)

    client = server.anthropic.with_options(max_retries=0)
    ask = client.messages.create
    stranger = client.with_options(api_key="guess")
    raises(anthropic.AuthenticationError, "authentication_error", stranger.messages.create, **ASKED)
    raises(anthropic.AuthenticationError, "authentication_error", stranger.models.list)
    raises(anthropic.NotFoundError, "not_found_error", ask, **ASKED | {"model": "other"})
    raises(anthropic.NotFoundError, "not_found_error", client.messages.batches.list)
    for fields, named in [
        ({"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, "web_search_20250305"),
        ({"extra_body": {"mcp_servers": [{"name": "x"}]}}, "mcp_servers is not supported"),
        ({"messages": [{"role": "user", "content": [{"type": "document"}]}]}, "messages[0].content[0]"),
        ({"messages": [*ASKED["messages"], {"role": "assistant", "content": "{"}]}, "cannot continue"),
    ]:
        assert named in raises(anthropic.BadRequestError, "invalid_request_error", ask, **ASKED | fields)
    script(server, failure(401, "bad key"))
    raises(anthropic.InternalServerError, "api_error", ask, **ASKED, stream=True)
    monkeypatch.setattr(guard, "MAX_CHAT_BYTES", 10)
    raises(anthropic.RequestTooLargeError, "request_too_large", ask, **ASKED)
    with team_of(1, concurrency=0) as busy:
        ask = busy.anthropic.with_options(max_retries=0).messages.create
        raises(anthropic.RateLimitError, "rate_limit_error", ask, **ASKED)
