"""A mistake's error names its fix."""

import pytest

from tests.support.server import chat_body, server_thread
from weighin import Agent

DECIDE = {"prompt": "2 + 2?", "answers": {"a": "4"}}


@pytest.fixture(scope="module")
def server():
    with server_thread([Agent(lambda _: "4", name="a")]) as running:
        yield running


@pytest.mark.parametrize(
    "path, body, fix",
    [
        ("/v1/decide", DECIDE | {"answers": ["4", "4", "5"]}, '[{"agent": "a", "text": "4"}'),
        ("/v1/decide", DECIDE | {"answers": "4"}, '{"a": "4", "b": "5"}'),
        ("/v1/decide", DECIDE | {"answers": [{"agent": "a", "txt": "4"}]}, "meant 'text'"),
        ("/v1/decide", DECIDE | {"ratings": [0.5]}, '{"rater": "b"'),
        ("/v1/decide", DECIDE | {"shema": {}}, "meant 'schema'"),
        ("/v1/decide", {"question": "?", "answers": {"a": "4"}}, "meant 'prompt'"),
        ("/v1/chat/completions", chat_body(weighin={"domian": "law"}), "meant 'domain'"),
        ("/v1/chat/completions", chat_body(weighin={"budget": 1}), "set its bid"),
        (
            "/v1/responses",
            {"model": "weighin", "input": "?", "weighin": {"cair": 1, "metod": ""}},
            "'method'",
        ),
        ("/chat/completions", chat_body(), "add /v1"),
        ("/responses", {}, "add /v1"),
        ("/v1/v1/messages", {}, "remove /v1"),
        ("/v1/nothing", {}, "/docs lists"),
        ("/v1/feedback", {"id": "lc_run--1", "correct": True}, "the `id` of the server's reply"),
    ],
)
def test_the_fix_is_named(server, path, body, fix):
    assert fix in server.http.post(path, json=body).json()["error"]["message"]


def test_the_schema_allows_a_flagged_dissent(server):
    decision = server.http.get("/openapi.json").json()["components"]["schemas"]["Decision"]
    entry = decision["properties"]["dissent"]["items"]
    assert entry.get("additionalProperties", True) or "flagged" in entry["properties"]
