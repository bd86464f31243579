"""Tokens, on their way from an agent to a client of each protocol."""

import threading

import anthropic
import openai
import pytest

from tests.server.protocols import (
    ANSWER,
    CITY,
    PATHS,
    QUESTION,
    body_for,
    calling,
    events_of,
    pieces_of,
    script,
    team_of,
)
from tests.support.provider import DONE, DROP, HANG, Stream, chunk, completion, words
from weighin.server import events

COMPLETIONS, RESPONSES, MESSAGES = PATHS
TOOL = {
    COMPLETIONS: {"type": "function", "function": {"name": "weather", "parameters": CITY}},
    RESPONSES: {"type": "function", "name": "weather", "parameters": CITY},
    MESSAGES: {"name": "weather", "input_schema": CITY},
}
CUT_OFF = {COMPLETIONS: "'length'", RESPONSES: "response.incomplete", MESSAGES: "'max_tokens'"}
each_protocol = pytest.mark.parametrize("path", PATHS)


@pytest.fixture(scope="module")
def shared():
    with team_of(2) as server:
        yield server


@pytest.fixture
def server(shared):
    return script(shared)


def from_client(server, path):
    create = {
        COMPLETIONS: server.openai.chat.completions.create,
        RESPONSES: server.openai.responses.create,
        MESSAGES: lambda **asked: server.anthropic.messages.create(max_tokens=30, **asked),
    }
    return create[path](**body_for(path, model="route", stream=True))


def read_to_first_token(stream):
    return next(piece for event in stream for piece in pieces_of([event.to_dict()]))


@each_protocol
@pytest.mark.parametrize("model", ["route", "council"])
def test_text_comes_once_in_pieces_under_the_decisions_id(server, path, model):
    first, *_ = heard = events_of(server, path, model=model)
    assert pieces_of(heard) == words(ANSWER)
    id = first.get("response", first.get("message", first))["id"]
    assert server.http.get(f"/v1/decisions/{id}").is_success


@each_protocol
def test_a_token_does_not_wait_for_the_next(server, path):
    go_on = threading.Event()
    script(server, Stream("It is", go_on, " Oslo.", chunk(finish="stop"), DONE))
    with from_client(server, path) as stream:
        assert read_to_first_token(stream) == "It is"
        go_on.set()
        assert pieces_of(event.to_dict() for event in stream) == [" Oslo."]


@each_protocol
def test_calls_follow_the_words_that_came_before_them(server, path):
    script(server, calling("weather", text="Let me see."))
    heard = events_of(server, path, model="route", tools=[TOOL[path]])
    assert pieces_of(heard) == words("Let me see.")
    call = next(place for place, event in enumerate(heard) if "Oslo" in str(event))
    assert "confidence" not in str(heard[call]) and not pieces_of(heard[call:])


@each_protocol
@pytest.mark.parametrize("model", ["route", "council"])
def test_a_streamed_reply_that_is_cut_off_says_so(server, path, model):
    script(server, lambda body: completion(ANSWER, finish="length" if body.get("stream") else "stop"))
    assert CUT_OFF[path] in str(events_of(server, path, model=model)[-2:])


@each_protocol
def test_a_reply_that_breaks_off_ends_in_an_error(path):
    with team_of(1) as server:
        script(server, Stream("It is", 0.02, DROP))
        heard = events_of(server, path, model="route")
        assert pieces_of(heard) == ["It is"]
        assert heard[-1].get("type") == {RESPONSES: "response.failed", MESSAGES: "error"}.get(path)
        with pytest.raises(anthropic.APIError if path == MESSAGES else openai.APIError, match="broke off"):
            list(from_client(server, path))


@each_protocol
def test_a_client_that_leaves_stops_the_call(server, path):
    script(server, Stream("It is", HANG)).provider.left.clear()
    with from_client(server, path) as stream:
        read_to_first_token(stream)
    assert server.provider.left.wait(10)


@each_protocol
def test_keep_alives_come_after_the_opening_event(server, path, monkeypatch):
    monkeypatch.setattr(events, "KEEP_ALIVE_SECONDS", 0.01)
    heard = events_of(script(server, Stream(0.1, "Oslo.", chunk(finish="stop"), DONE)), path, model="route")
    assert pieces_of(heard) == ["Oslo."]
    if path == MESSAGES:
        assert [event["type"] for event in heard[:2]] == ["message_start", "ping"]


def test_a_chat_goes_on_from_the_chairs_text(server):
    script(server, lambda body: "The chair says Oslo, by the fjord." if body.get("stream") else ANSWER)
    id = events_of(server, RESPONSES, model="council")[0]["response"]["id"]
    server.openai.responses.create(model="weighin", input=QUESTION, previous_response_id=id)
    said = {"role": "assistant", "content": "The chair says Oslo, by the fjord."}
    assert any(said in request.body["messages"] for request in server.provider.requests)
