"""A model's thoughts go back only to the chat that led to them."""

import pytest

from tests.support.calls import member, reply_of
from tests.support.provider import completion
from weighin import Agent, Team
from weighin.core import Request

CALL = {"id": "1", "type": "function", "function": {"name": "look_up", "arguments": "{}"}}
TURN = {"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "tool_call_id": "1", "content": "ok"}


def chat(*later, image="a", tool="a", aside="a"):
    content = [
        {"type": "text", "text": "Check"},
        {"type": "image_url", "image_url": {"url": f"data:{image}"}},
    ]
    tools = [{"type": "function", "function": {"name": "look_up", "description": tool}}]
    return Request(
        ({"role": "user", "content": content}, TURN[0] | {"content": aside}, TURN[1], *later),
        {"tools": tools},
    )


def thinking(thought):
    return completion(None, tool_calls=[CALL], reasoning_details=[thought])


def given_back(provider):
    return provider.requests[-1].body["messages"][-2].get("reasoning_details")


@pytest.mark.parametrize("difference", ["image", "tool", "aside"])
async def test_chats_with_the_same_question_keep_their_own(provider, difference):
    provider.script = [thinking("mine"), thinking("theirs"), "Done"]
    agent = member(base_url=provider.url)
    for request in (chat(), chat(**{difference: "b"}), chat(*TURN)):
        await reply_of(agent, request)
    assert given_back(provider) == ["mine"]


async def test_forgetting_drops_them(provider, tmp_path):
    provider.script = [thinking("mine"), "Done"]
    with Team([Agent("a", base_url=provider.url)], store=str(tmp_path / "store.db")) as team:
        agent = team._team.members["a"]
        await reply_of(agent, chat())
        team.forget(user="someone")
        await reply_of(agent, chat(*TURN))
    assert given_back(provider) is None
