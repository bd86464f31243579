import json
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from tests.support.provider import HANG, FakeProvider, failure
from tests.support.server import chat_body, serve_command, server_process, wait_until, write_config
from weighin import Agent, InputError, Team
from weighin.config import Config
from weighin.core import StoreError
from weighin.orchestrator import Orchestrator
from weighin.providers import admission
from weighin.server.run import Server
from weighin.server.settings import Settings
from weighin.store.tables import allowances

PRICE = {"input": 0, "output": 1000}  # so a reply costs $0.005


def metrics(server):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def held(server):
    with server.team.log.database.read() as connection:
        return sum(connection.scalars(select(allowances.c.held)))


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_cancels_its_calls_and_is_charged_their_estimate(serve, stream):
    server = serve(HANG, HANG, price=PRICE, budget=1)
    with closing(HTTPConnection(urlsplit(server.url).netloc)) as client:
        body = json.dumps(chat_body(max_tokens=100, stream=stream))
        client.request("POST", "/v1/chat/completions", body, {"content-type": "application/json"})
        wait_until(lambda: server.provider.in_flight == 2)
        assert held(server) >= 0.2
    wait_until(lambda: not server.provider.in_flight and not held(server))
    wait_until(lambda: ("weighin_requests_total", "/v1/chat/completions", "499") in metrics(server))
    assert server.team.total_budget.spent() == pytest.approx(0.2)
    assert server.http.get("/v1/decisions").json()["total"] == 0


@pytest.mark.parametrize("stream", [False, True])
def test_a_decision_that_cannot_be_stored_is_not_returned(serve, monkeypatch, stream):
    server = serve("Oslo")

    def full(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(server.team.log.writer, "add_decision", full)
    reply = server.chat(stream=stream)
    assert "store_unavailable" in reply.text and "Oslo" not in reply.text


def test_health_follows_the_store_and_hides_its_address(serve, monkeypatch):
    server = serve("Oslo")
    assert server.http.get("/healthz").json() == {"status": "ok"}

    def down():
        raise StoreError("store db.example: connection refused")

    monkeypatch.setattr(server.team.log.database, "read", down)
    reply = server.http.get("/healthz")
    assert reply.status_code == 503 and "db.example" not in reply.text
    assert metrics(server)["weighin_requests_total", "/healthz", "503"] == 1


def test_metrics_count_decisions_and_take_no_label_from_a_request(serve):
    server = serve("Oslo", failure(401), price=PRICE, budget=5)
    server.chat()
    server.http.post(
        "/v1/decide", json={"prompt": "Why?", "answers": {"made-up": "So."}, "domain": "made-up"}
    )
    server.http.get("/made-up")
    found = metrics(server)
    assert found["weighin_decisions_total", "majority", "degraded"] == 1
    assert found["weighin_agent_replies_total", "b", "failed"] == 1
    assert found["weighin_agent_cost_dollars_total", "a"] == found["weighin_budget_dollars", "spent"] == 0.005
    assert 0 < found["weighin_agent_reputation", "a"] <= 1
    assert "made-up" not in str(found)


def test_an_agent_that_keeps_failing_is_rested_and_tried_again(serve, monkeypatch):
    mended = threading.Event()
    server = serve("Oslo", lambda _: "Oslo" if mended.is_set() else failure(401))
    now = [0.0]
    monkeypatch.setattr(server.team.members["b"], "_breaker", admission.CircuitBreaker(lambda: now[0]))
    for _ in range(admission.FAILURES + 3):
        last = server.chat().json()["weighin"]
    assert sum(request.body["model"] == "b" for request in server.provider.requests) == admission.FAILURES
    assert "resting" in last["agents"][1]["error"]
    mended.set()
    now[0] += admission.FIRST_REST
    assert server.chat().json()["weighin"]["status"] == "ok"


def test_two_servers_share_reputation_and_budget(serve, store):
    settings = {"price": PRICE, "budget": 0.04, "store": store, "options": {"method": "beta"}}
    one, other = (serve("Bergen", "Oslo", **settings) for _ in range(2))
    id = one.chat(max_tokens=5).json()["id"]
    other.http.post("/v1/feedback", json={"id": id, "truth": "Oslo"}).raise_for_status()
    assert [agent["name"] for agent in one.http.get("/v1/agents").json()["data"]] == ["b", "a"]

    with ThreadPoolExecutor(8) as pool:
        statuses = set(pool.map(lambda server: server.chat(max_tokens=5).status_code, [one, other] * 6))
    assert statuses == {200, 429}
    assert len(one.provider.requests) + len(other.provider.requests) == 8
    assert one.http.get("/v1/agents").json() == other.http.get("/v1/agents").json()


def refuses_connections(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) != 0


def test_sigterm_finishes_and_stores_what_is_in_flight(tmp_path):
    asked, may_answer = threading.Event(), threading.Event()

    def slow(_):
        asked.set()
        may_answer.wait(60)
        return "Oslo"

    with FakeProvider(slow) as provider, ThreadPoolExecutor(1) as pool:
        agents = [{"model": "a", "base_url": provider.url, "price": 0}]
        config = write_config(tmp_path, agents, method="majority", store="weighin.db")
        with server_process(config) as process:
            assert urlsplit(process.url).hostname == "127.0.0.1"
            url = f"{process.url}/v1/chat/completions"
            reply = pool.submit(httpx.post, url, json=chat_body(), trust_env=False, timeout=60)
            assert asked.wait(60)
            process.send_signal(signal.SIGTERM)
            wait_until(lambda: refuses_connections(process.url))
            may_answer.set()
            assert reply.result().json()["weighin"]["answer"] == "Oslo"
            assert process.wait(60) == 0
    with Team.from_config(config) as team:
        assert team.agents()[0].asked == 1


def test_a_port_that_is_taken_during_the_start_is_not_announced():
    with closing(Orchestrator(Config((Agent(str),), store="sqlite://"))) as team:
        server = Server(team, Settings(None, 1, False, ()), "127.0.0.1", 0, pytest.fail)
        with socket.create_server(server._socket.getsockname()), pytest.raises(InputError, match="--port"):
            server.run()


def test_a_port_in_use_is_one_clear_line(serve, tmp_path):
    server = serve("Oslo")
    config = write_config(tmp_path, [{"model": "a", "base_url": server.provider.url}])
    command = serve_command(config, "--port", str(urlsplit(server.url).port))
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and "change --host or --port" in done.stderr and "Traceback" not in done.stderr
