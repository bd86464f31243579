"""Calling one agent, in a line."""

import pytest

from weighin.core import Agent, CallError, Request
from weighin.providers import enlist


def member(model="fake", **options):
    return enlist([Agent(model, **options)])[0]


def question(text="What is 2 + 2?", **settings):
    return Request(({"role": "user", "content": text},), settings)


async def reply_of(agent, request=None, timeout=60):
    return await agent.complete(request or question(), timeout=timeout)


async def error_of(agent, request=None, timeout=60):
    with pytest.raises(CallError) as caught:
        await reply_of(agent, request, timeout)
    return caught.value
