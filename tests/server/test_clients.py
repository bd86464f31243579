"""Other people's clients, unchanged."""

import json
from pathlib import Path
from typing import Literal

import openai
import pytest
from pydantic import BaseModel

from tests.support.llama import llama_server
from tests.support.provider import completion
from tests.support.server import server_thread
from weighin import Agent

QUESTION = "What is the capital of Norway?"
# A model this small calls a tool only once it has seen that done.
EARLIER_CALL = [
    {"role": "user", "content": "What is the capital of Switzerland?"},
    {
        "role": "assistant",
        "tool_calls": [{"id": "1", "function": {"name": "Capital", "arguments": '{"city": "Bern"}'}}],
    },
    {"role": "tool", "tool_call_id": "1", "content": "Noted."},
]


class Capital(BaseModel):
    """Note a country's capital."""

    city: Literal["Oslo", "Bern"]


def langchain(server, **settings):
    chat_model = pytest.importorskip("langchain_openai").ChatOpenAI
    return chat_model(model="weighin", base_url=f"{server.url}/v1", api_key="none", **settings)


@pytest.fixture(autouse=True)
def _no_tracing(monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING_V2", "false")


def test_langchain_chats_streams_parses_and_calls_tools(serve):
    def agent(city):
        def reply(body):
            arguments = json.dumps({"city": city})
            if body["messages"][-1]["role"] == "tool":
                return "Noted."
            if "tools" in body:
                call = {"id": "1", "function": {"name": "Capital", "arguments": arguments}}
                return completion(None, tool_calls=[call])
            return arguments if "response_format" in body else city

        return reply

    model = langchain(serve(agent("Bern"), agent("Oslo"), agent("Oslo")), stream_usage=True)
    plain = model.invoke(QUESTION)
    assert (plain.content, plain.usage_metadata["total_tokens"]) == ("Oslo", 45)
    assert "".join(chunk.content for chunk in model.stream(QUESTION)) == "Oslo"
    for method in ("json_schema", "function_calling"):
        assert model.with_structured_output(Capital, method=method).invoke(QUESTION) == Capital(city="Oslo")

    with_tools = model.bind_tools([Capital])
    called = with_tools.invoke(QUESTION)
    (call,) = called.tool_calls
    assert (call["name"], call["args"]) == ("Capital", {"city": "Oslo"})
    result = {"role": "tool", "tool_call_id": call["id"], "content": "done"}
    assert with_tools.invoke([("user", QUESTION), called, result]).content == "Noted."


@pytest.mark.real_model
def test_both_clients_against_a_real_llama_server():
    messages = [{"role": "user", "content": QUESTION}]
    with llama_server("--chat-template-file", Path(__file__).with_name("with_tools.jinja")) as url:
        agents = [Agent("smol", name=name, base_url=url, price=0, temperature=0) for name in "ab"]
        with server_thread(agents, timeout=240) as server:
            chats = server.openai.with_options(timeout=240).chat.completions
            plain = chats.create(model="weighin", messages=messages, max_tokens=10)
            assert "Oslo" in plain.choices[0].message.content
            assert plain.weighin["usage"]["calls"] == 2 and not plain.weighin["usage"]["estimated"]

            chunks = chats.create(model="weighin", messages=messages, max_tokens=10, stream=True)
            assert "Oslo" in "".join(chunk.choices[0].delta.content or "" for chunk in chunks)

            parsed = chats.parse(model="weighin", messages=messages, response_format=Capital, max_tokens=40)
            assert isinstance(parsed.choices[0].message.parsed, Capital)

            tools = [openai.pydantic_function_tool(Capital)]
            called = chats.create(
                model="weighin",
                messages=[*EARLIER_CALL, *messages],
                tools=tools,
                tool_choice="required",
                max_tokens=60,
            )
            assert called.choices[0].message.tool_calls[0].function.name == "Capital"

            model = langchain(server, max_tokens=40)
            assert "Oslo" in model.invoke(QUESTION, max_tokens=10).content
            assert isinstance(model.with_structured_output(Capital).invoke(QUESTION), Capital)
