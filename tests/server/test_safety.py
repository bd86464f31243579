import json
import socket
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import openai
import pytest

from tests.support.provider import HANG
from tests.support.sandbox import needs_sandbox
from tests.support.server import chat_body, wait_until
from weighin.cli.serve import _check_host, _read_key
from weighin.config import Config
from weighin.core import InputError
from weighin.orchestrator import Orchestrator
from weighin.server import access, guard
from weighin.server.settings import MAX_BODY_BYTES, MAX_CHAT_BYTES, MAX_MESSAGES
from weighin.store.keys import KeyBook

CHAT = "/v1/chat/completions"
JSON = {"content-type": "application/json"}
STUB = 'def double(x):\n    """Twice x.\n\n    >>> double(2)\n    4\n    """\n'
PROGRAM = "```python\ndef double(x):\n    return 2 * x\n```"


@contextmanager
def half_sent(server, length):
    """A request whose body never comes. Yields the reply's lines."""
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=30) as connection:
        head = f"POST {CHAT} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
        connection.sendall(head.encode())
        with connection.makefile() as reply:
            yield reply


def test_any_address_but_loopback_needs_a_key(monkeypatch, tmp_path):
    with closing(Orchestrator(Config(store=str(tmp_path / "weighin.db")))) as team:
        for host in ("127.0.0.1", "localhost", "::1"):
            _check_host(host, team)
        for host in ("0.0.0.0", "::", "", "192.0.2.1", "localhost.example"):
            with pytest.raises(InputError, match="WEIGHIN_API_KEY"):
                _check_host(host, team)
        assert not (tmp_path / "weighin.db").exists()
        KeyBook(team.log.commits).add("theirs", "another server", "default", "ask")
        with pytest.raises(InputError, match="weighin keys add"):
            _check_host("0.0.0.0", team)
        KeyBook(team.log.commits).add("ours", "default", "sales", "ask")
        _check_host("0.0.0.0", team)
    monkeypatch.setenv("WEIGHIN_API_KEY", "secret\n")
    assert _read_key() == "secret"


def test_the_key_guards_everything_but_the_health_check(serve):
    server = serve("Oslo", key="secret")
    assert server.chat().status_code == 200
    with pytest.raises(openai.AuthenticationError):
        server.openai.with_options(api_key="guess").models.list()

    described = server.http.get("/openapi.json").json()["paths"]
    del server.http.headers["authorization"]
    others = ["/", "/docs", "/openapi.json", "/dashboard/team", "/dashboard/overview", "/dashboard/ask"]
    statuses = {path: server.http.get(path).status_code for path in (*described, *others)}
    assert statuses == dict.fromkeys(statuses, 401) | {"/healthz": 200}
    assert server.chat().status_code == 401
    assert "secret" not in str(server.provider.requests[0].headers)


def test_a_session_holds_no_key_and_ends(serve, monkeypatch, tmp_path):
    server, other = (serve("Oslo", key=key, store=str(tmp_path / "db")) for key in ("secret", "another"))
    cookie = server.http.post("/dashboard/session").headers["set-cookie"]
    assert "secret" not in cookie and "HttpOnly" in cookie and "SameSite=strict" in cookie
    del server.http.headers["authorization"]
    assert server.chat().status_code == 200
    assert "set-cookie" not in server.http.post("/dashboard/session").headers

    of_another_key = other.http.post("/dashboard/session").cookies[access.SESSION_COOKIE]
    monkeypatch.setattr(access, "SESSION_SECONDS", -1)
    expired = server.http.post("/dashboard/session", headers={"x-api-key": "secret"})
    server.http.cookies.clear()
    for session in (of_another_key, expired.cookies[access.SESSION_COOKIE], "soon.abc", ""):
        headers = {"cookie": f"{access.SESSION_COOKIE}={session}"}
        assert server.http.get("/v1/models", headers=headers).status_code == 401


def test_other_sites_pages_cannot_spend_money(serve):
    server = serve("Oslo")
    for headers, status in [
        ({"origin": "https://other.example"}, 403),
        ({"origin": "http://127.0.0.1", "sec-fetch-site": "same-site"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "other.example", "origin": "http://other.example", "sec-fetch-site": "same-origin"}, 403),
        ({"host": "localhost.other.example"}, 403),
        ({"content-type": "text/plain"}, 415),
    ]:
        reply = server.http.post(CHAT, content=json.dumps(chat_body()), headers=JSON | headers)
        assert reply.status_code == status, headers
        assert "access-control-allow-origin" not in reply.headers
    assert not server.provider.requests
    assert server.http.post(CHAT, json=chat_body(), headers={"origin": server.url}).status_code == 200


def test_with_a_key_the_server_may_have_any_name_but_still_no_other_origin(serve):
    server = serve("Oslo", key="secret")
    for origin, status in [("https://team.example", 200), ("https://other.example", 403)]:
        headers = {"host": "team.example", "origin": origin}
        assert server.http.post(CHAT, json=chat_body(), headers=headers).status_code == status


def test_a_request_cannot_choose_an_endpoint_a_key_or_a_file(serve, tmp_path):
    server = serve("Oslo")
    file = str(tmp_path / "other.db")
    for name in ("base_url", "api_key", "api_key_env", "agents", "verifier", "unconfined_code", "allow_code"):
        for fields in ({name: server.provider.url}, {"weighin": {name: server.provider.url}}):
            assert server.chat(**fields).json()["error"]["code"] == "unsupported_parameter"
    assert server.chat(weighin={"store": file}).status_code == 400
    assert server.chat(model=f"recording:{file}").status_code == 404
    assert server.chat(weighin={"method": "python:os:getcwd"}).status_code == 400
    assert server.chat(weighin={"schema": {"$ref": f"{server.provider.url}/schema"}}).status_code == 400
    assert not server.provider.requests


def test_a_request_cannot_switch_on_code(serve):
    server = serve(PROGRAM)
    for path, body in [
        (CHAT, chat_body(STUB, weighin={"format": "CODE"})),
        ("/v1/decide", {"prompt": STUB, "answers": {"x": PROGRAM}}),
        ("/dashboard/ask", {"prompt": STUB}),
    ]:
        assert server.http.post(path, json=body).json()["error"]["code"] == "code_not_allowed", path
    assert not server.provider.requests
    assert server.chat(STUB, model="codet").json()["weighin"]["format"] == "text"


@needs_sandbox
def test_the_owner_can_allow_code_but_stored_code_is_not_run_without_that(serve, tmp_path):
    store = str(tmp_path / "weighin.db")
    decision = serve(PROGRAM, PROGRAM, allow_code=True, store=store).chat(STUB).json()["weighin"]
    assert (decision["format"], decision["status"]) == ("code", "ok")
    strict = serve(PROGRAM, store=store).http
    for path, more in [("/v1/feedback", {"truth": "assert double(1) == 2"}), ("/v1/explain", {})]:
        assert strict.post(path, json={"id": decision["id"], **more}).status_code == 403


def test_a_request_can_lower_the_owners_budget_but_not_raise_it(serve):
    price = {"input": 0, "output": 1000}
    server = serve("Oslo", price=price, options={"budget_per_question": 0.05})
    assert server.chat(max_tokens=10).status_code == 200
    for fields in (
        {"max_tokens": 10, "weighin": {"budget": 0.001}},
        {"max_tokens": 99, "weighin": {"budget": 9}},
    ):
        reply = server.chat(**fields)
        assert (reply.status_code, reply.json()["error"]["code"]) == (429, "insufficient_quota")
    assert len(server.provider.requests) == 1


def test_too_much_is_refused_at_once(serve):
    server = serve("Oslo")
    with half_sent(server, MAX_CHAT_BYTES + 1) as reply:
        assert "413" in reply.readline()
    of_unstated_length = iter([b" " * MAX_BODY_BYTES, b"{}"])
    assert server.http.post("/v1/decide", content=of_unstated_length, headers=JSON).status_code == 413
    assert server.chat("a" * (MAX_BODY_BYTES + 1)).status_code == 413
    messages = [{"role": "user", "content": "Hello"}] * (MAX_MESSAGES + 1)
    assert server.chat(messages=messages).status_code == 413
    assert server.chat(messages=messages[1:]).status_code == 200


def test_a_stalled_upload_gives_up_its_place(serve, monkeypatch):
    monkeypatch.setattr(guard, "BODY_SECONDS", 0.05)
    server = serve("Oslo", concurrency=1)
    with half_sent(server, 10) as reply:
        assert "408" in reply.readline()
    assert server.http.get("/v1/models").status_code == 200


def test_beyond_the_limit_in_flight_comes_a_429_but_monitoring_still_answers(serve):
    server = serve(HANG, concurrency=1)
    with half_sent(server, 10):
        wait_until(lambda: "weighin_requests_in_flight 1.0" in server.http.get("/metrics").text)
        refused = server.chat()
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        assert server.http.get("/healthz").status_code == 200
    wait_until(lambda: server.http.get("/v1/models").status_code == 200)


def test_a_broken_body_is_a_400_and_broken_text_is_mended(serve):
    server = serve("Oslo")
    for body in (b"", b"{", b"\xff\xfe", b"[]", b'{"temperature": NaN}', b"[1e999]", b"[" * 100_000):
        assert server.http.post(CHAT, content=body, headers=JSON).status_code == 400, body[:20]
    reply = server.http.post(CHAT, content=json.dumps(chat_body("half \ud83d and \0")), headers=JSON)
    assert server.http.get(f"/v1/decisions/{reply.json()['id']}").json()["prompt"] == "half \ufffd and \0"
