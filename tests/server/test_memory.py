"""What requests leave behind in a server's memory."""

import gc
import sys
from contextlib import contextmanager
from types import FrameType

import pytest

from tests.support.provider import DROP, FakeProvider, Stream, failure
from tests.support.server import server_thread, wait_until
from weighin import Agent
from weighin.formats.math.equality import keys_of

_CALLING = ("weighin.engine.", "weighin.providers.")  # whose frames hold a question and its calls


@contextmanager
def frames_left_in_cycles():
    """The names of the functions whose frames only the collector could free."""
    found = set()
    gc.collect()
    gc.disable()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        yield found
        gc.collect()
        frames = (each for each in gc.garbage if isinstance(each, FrameType))
        found |= {each.f_code.co_name for each in frames if each.f_globals["__name__"].startswith(_CALLING)}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()


@pytest.mark.parametrize(
    ("script", "budget"),
    [
        pytest.param(["Oslo"], 0, id="refused"),
        pytest.param([failure(401)], 1, id="failed"),
        pytest.param([failure(500), DROP, "Oslo"], 1, id="retried"),
        pytest.param([Stream("Os", DROP)], 1, id="broken off"),
    ],
)
def test_a_request_that_goes_wrong_leaves_no_cycle(script, budget):
    """In one, it would stay until a full collection, and so would hundreds after it."""
    with FakeProvider(*script) as provider:
        agents = [Agent(name, base_url=provider.url, price={"input": 1, "output": 1}) for name in "ab"]
        with server_thread(agents, budget=budget) as server, frames_left_in_cycles() as frames:
            server.chat()
            server.chat(model="route", stream=True)
            wait_until(lambda: not server.team.background)
            server.http.get("/healthz")  # by its end, the server has let go of the last chat
    assert not frames


def test_ever_new_numbers_soon_stop_taking_memory():
    def blocks_after(numbers):
        for number in numbers:
            keys_of([str(number)])
        return sys.getallocatedblocks()

    first = blocks_after(range(5000))
    assert blocks_after(range(5000, 10_000)) - first < 2500
