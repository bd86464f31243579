"""A client that leaves in the middle of a stream."""

import pytest

from tests.support.provider import HANG, Stream
from tests.support.server import chat_body, wait_until

PRICE = {"input": 0, "output": 1000}  # a tenth of a cent a token
BODIES = {
    "/v1/chat/completions": chat_body("Write.", model="route"),
    "/v1/responses": {"model": "route", "input": "Write."},
    "/v1/messages": chat_body("Write.", model="route", max_tokens=2000),
}


@pytest.mark.parametrize("path", BODIES)
def test_it_stops_the_call_and_is_charged_for_what_was_written(serve, path):
    server = serve(
        Stream("Some", " first", " words", HANG), price=PRICE, budget=10, options={"method": "route"}
    )
    with server.http.stream("POST", path, json=BODIES[path] | {"stream": True}) as response:
        next(line for line in response.iter_lines() if " words" in line)
    assert server.provider.left.wait(30)

    def cost():
        return server.http.get("/v1/agents").json()["data"][0]["cost"]

    wait_until(cost)
    assert 0.003 <= cost() == server.team.total_budget.spent() <= 0.008
    assert f'weighin_agent_cost_dollars_total{{agent="a"}} {cost()}' in server.http.get("/metrics").text
