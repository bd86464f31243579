"""One server for a module's tests of the chat protocols, and strict readers of their streams."""

import json
from contextlib import contextmanager

import anthropic
from openai.types.chat import ChatCompletionChunk
from openai.types.responses import ResponseStreamEvent
from pydantic import BaseModel, TypeAdapter

from tests.support.provider import FakeProvider, completion
from tests.support.server import server_thread
from weighin import Agent

KEY = "secret"
QUESTION = "What is the capital of Norway?"
ANSWER = "It is Oslo, by the fjord."
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
PATHS = ("/v1/chat/completions", "/v1/responses", "/v1/messages")

_EVENTS = dict(
    zip(
        PATHS,
        map(TypeAdapter, (ChatCompletionChunk, ResponseStreamEvent, anthropic.types.RawMessageStreamEvent)),
        strict=True,
    )
)


class Capital(BaseModel):
    city: str


def calling(*names, text=None):
    functions = [{"name": name, "arguments": '{"city": "Oslo"}'} for name in names]
    calls = [{"id": "call_0", "type": "function", "function": function} for function in functions]
    return completion(text, finish="tool_calls", tool_calls=calls)


def member(body):
    """Calls the first tool, then says what that gave."""
    if results := [each["content"] for each in body["messages"] if each["role"] == "tool"]:
        return f"The tool says {results[-1]}."
    if "tools" in body:
        return calling(body["tools"][0]["function"]["name"])
    return '{"city": "Oslo"}' if "response_format" in body else ANSWER


@contextmanager
def team_of(size, **settings):
    with FakeProvider(member) as provider:
        agents = [Agent(name, base_url=provider.url, price=0) for name in "abc"[:size]]
        with (
            server_thread(agents, key=KEY, **settings) as server,
            anthropic.Anthropic(base_url=server.url, api_key=KEY) as server.anthropic,
        ):
            server.provider = provider
            yield server


def script(server, step=member):
    server.provider.script[:] = [step]
    server.provider.requests.clear()
    return server


def sent(server):
    """The latest that agent a was sent."""
    return [each.body for each in server.provider.requests if each.body["model"] == "a"][-1]


def body_for(path, content=QUESTION, **fields):
    chat = "input" if path == "/v1/responses" else "messages"
    return {"model": "weighin", chat: [{"role": "user", "content": content}], **fields}


def events_of(server, path, **fields):
    """Each is valid under its maker's own type, but for the pings and errors that have none."""
    reply = server.http.post(path, json=body_for(path, stream=True, **fields))
    assert reply.status_code == 200, reply.text
    events = []
    for block in reply.text.split("\n\n"):
        lines = dict(line.split(": ", 1) for line in block.splitlines())
        if lines.get("data", "[DONE]") != "[DONE]":
            events.append(event := json.loads(lines["data"]))
            assert lines.get("event") == event.get("type")
            if path == "/v1/responses" or not ("error" in event or event.get("type") == "ping"):
                _EVENTS[path].validate_json(lines["data"], strict=True)
    if path == "/v1/responses":
        assert [event["sequence_number"] for event in events] == list(range(len(events)))
    return events


def pieces_of(events):
    def piece(event):
        match event:
            case {"choices": [{"delta": {"content": text}}]} | {"delta": {"text": text}}:
                return text
            case {"type": "response.output_text.delta", "delta": text}:
                return text

    return list(filter(None, map(piece, events)))
