from contextlib import ExitStack

import pytest

from tests.support.provider import FakeProvider
from tests.support.server import server_thread
from weighin import Agent


@pytest.fixture
def serve():
    """Starts a server whose agents a, b, c ... each follow one of the provider's steps.

    The result has the `provider`, to see what the agents were sent.
    """
    with ExitStack() as stack:

        def start(*steps, price=0, latency=0.0, **settings):
            by_model = dict(zip("abcdefg", steps, strict=False))

            def reply(body):
                step = by_model[body["model"]]
                return step(body) if callable(step) else step

            provider = stack.enter_context(FakeProvider(reply, latency=latency))
            agents = [Agent(name, base_url=provider.url, price=price) for name in by_model]
            server = stack.enter_context(server_thread(agents, **settings))
            server.provider = provider
            return server

        yield start
