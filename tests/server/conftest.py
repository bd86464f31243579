from contextlib import ExitStack

import pytest

from tests.support.browser import chromium, chromium_program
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


@pytest.fixture(scope="module")
def browser():
    if chromium_program() is None:
        pytest.skip("needs Chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a breach of the content policy, or a request to another site."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        yield page
        assert not faults
