"""A request's shape, offered as structured output."""

from dataclasses import replace

import pytest

from tests.support.calls import member, question, reply_of
from tests.support.provider import failure
from weighin import Agent, Team
from weighin.core import Message, Task
from weighin.formats.prompting import answer_prompt
from weighin.formats.shapes import opening_shape
from weighin.providers import PROVIDERS

CHOICE = Task("Which is a fruit?", "choice", choices=("apple", "brick"))
OPEN = {"type": "object", "properties": {"city": {"type": "string"}}}
CLOSED = OPEN | {"required": ["city"], "additionalProperties": False}
OPEN_WITHIN = CLOSED | {"properties": {"city": {"type": "array", "items": OPEN}}}


def shaped(shape=CLOSED, **settings):
    return replace(question(**settings), shape=shape)


def test_only_providers_known_for_it_take_shapes(provider):
    assert {name for name in PROVIDERS if member(f"{name}:a").takes_shapes} == {"openai", "gemini"}
    assert not member("openai:a", base_url=provider.url).takes_shapes
    assert not member("openai:a", structured_output=False).takes_shapes


@pytest.mark.parametrize(
    "model, option, request_, strict",
    [
        ("a", True, shaped(), True),
        ("a", True, shaped(OPEN), False),
        ("a", True, shaped(OPEN_WITHIN), False),
        ("gemini:a", True, shaped(), True),
        ("gemini:a", True, shaped(OPEN), None),
        ("a", True, shaped({"type": "array"}), None),
        ("a", True, shaped(tools=[{"type": "function"}]), None),
        ("a", True, shaped(response_format={"type": "json_object"}), None),
        ("a", None, shaped(), None),
    ],
)
async def test_a_shape_is_sent_as_it_is_or_not_at_all(provider, model, option, request_, strict):
    await reply_of(member(model, base_url=provider.url, structured_output=option), request_)
    offer = {"name": "reply", "schema": request_.shape, "strict": strict}
    sent = provider.requests[0].body.get("response_format", {})
    assert sent.get("json_schema") == (None if strict is None else offer)


@pytest.mark.parametrize(
    "message, for_good",
    [
        ("'response_format' of type 'json_schema' is not supported with this model.", True),
        ("Invalid schema for response_format 'reply': that keyword is not permitted.", False),
        ("Request contains an invalid argument.", False),
    ],
)
async def test_a_refused_shape_falls_back_to_the_plain_prompt(provider, message, for_good):
    provider.script = [lambda body: failure(400, message) if "response_format" in body else "4"]
    agent = member(base_url=provider.url, structured_output=True)
    assert [(await reply_of(agent, shaped())).text for _ in range(2)] == ["4", "4"]
    plain = {"model": "fake", "messages": list(question().messages)}
    assert [sent.body for sent in provider.requests[1:]] == [plain, plain]
    assert agent.takes_shapes != for_good


def test_a_shaped_reply_is_read_as_an_answer(provider):
    provider.script = ['{"reasoning": "Not A.", "answer": "B"}']
    team = Team([Agent("a", base_url=provider.url, structured_output=True)])
    assert team.ask("Capital of Norway?", choices=["Bern", "Oslo"]).answer == "B"
    assert provider.requests[0].body["response_format"]["json_schema"]["strict"]


def test_the_bound_counts_a_shape_that_may_be_sent():
    request, price = shaped(CLOSED | {"description": "a" * 5000}), {"input": 1, "output": 0}
    on, off = (member("openai:a", price=price, structured_output=each) for each in (True, False))
    assert on.bounded(request)[1] > off.bounded(request)[1] + 5000e-6


@pytest.mark.parametrize(
    "task, cap, is_shaped",
    [
        (CHOICE, None, True),
        (CHOICE, 5, False),
        (replace(CHOICE, messages=(Message.user("Apple or brick? The letter only."),)), None, False),
        (replace(CHOICE, messages=(Message.user(answer_prompt(CHOICE)),)), None, True),
    ],
)
def test_reasons_are_not_forced_on_a_short_reply_or_on_a_clients_own_chat(task, cap, is_shaped):
    assert (opening_shape(task, True, cap) is not None) is is_shaped
