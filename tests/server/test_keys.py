"""Several keys on one server: their roles, their teams, their budgets and their end."""

import asyncio
import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import httpx
import pytest
from fastapi.routing import iter_route_contexts
from typer.testing import CliRunner

from tests.server.protocols import PATHS, body_for
from tests.server.test_mcp import connect
from tests.support.advisers import FINE, TIDY, Adviser, seated
from tests.support.provider import HANG, FakeProvider
from tests.support.server import server_process, server_thread, wait_until, write_config
from weighin import Agent, Team
from weighin.cli import app as cli
from weighin.config import Config
from weighin.core import InputError, StoreError, Usage
from weighin.options import Options
from weighin.orchestrator import Orchestrator
from weighin.plugins import variant
from weighin.providers import admission
from weighin.server import access
from weighin.server.app import create_app
from weighin.server.mcp.tools import TOOLS
from weighin.server.roles import NEEDS_NO_KEY, ROUTES
from weighin.server.service import Service
from weighin.server.settings import Settings
from weighin.server.teams import Teams
from weighin.store.keys import ROLES, KeyBook

PRICE = {"input": 0, "output": 1000}  # so a reply of 5 tokens costs $0.005
ROW = {"prompt": "Is the merger secret?", "answers": {"insider": "Yes", "outsider": "No"}}


@pytest.fixture
def at_once(monkeypatch):
    """A server sees a change to its keys with the next request, and not a second later."""
    monkeypatch.setattr(access, "FRESH_SECONDS", 0)


def error_of(reply):
    return reply.status_code, reply.json()["error"]["code"]


def spent(server, name):
    [key] = [key for key in server.keys.all() if key.name == name]
    server.team.log.commits.submit(lambda _: None).result()
    return server.keys.spent(key)


def call_tool(server, key, name, **arguments):
    async def call():
        async with connect(server.url, key=key) as client:
            return await client.call_tool(name, arguments)

    with ThreadPoolExecutor(1) as apart:  # from any event loop that a browser's tests leave running
        return apart.submit(asyncio.run, call()).result()


def test_every_route_has_roles_and_refuses_the_others(serve, monkeypatch):
    server = serve("Oslo", key="owner")
    with closing(Service(server.team, Settings(None, 1, False, ()))) as service:
        routes = iter_route_contexts(create_app(service).routes)
    served = {
        f"{verb} {route.path_format}"
        for route in routes
        for verb in route.methods or ()
        if route.path_format not in (*NEEDS_NO_KEY, "/openapi.json")
    }
    assert served == set(ROUTES), "give each route its roles in server/roles.py"

    keys, refused = {role: server.add_key(role, role) for role in ROLES}, {role: set() for role in ROLES}
    for route in served:
        verb, path = route.split()
        assert server.use("a-guess").http.request(verb, path).status_code == 401
        for role, key in keys.items():
            reply = server.use(key).http.request(verb, path, json={})
            assert (reply.status_code == 403) == (role not in ROUTES[route]), (role, route)
            refused[role] |= {path} if reply.status_code == 403 else set()
    assert not refused["admin"]
    assert refused["ask"] & refused["review"] == {"/v1/forget", "/metrics"}
    assert {"/v1/decisions", "/v1/export", "/v1/audit", "/v1/agents"} < refused["ask"]
    assert {*PATHS, "/v1/decide", "/dashboard/ask"} < refused["review"]

    monkeypatch.delitem(ROUTES, "GET /v1/models")
    reply = server.use(keys["ask"]).http.get("/v1/models")
    assert error_of(reply) == (403, "role_not_allowed")
    assert re.search("key 'ask' has the role ask.*use a key with the role admin", reply.text)


def test_a_reviewer_labels_and_explains_but_calls_no_model():
    models = [Adviser(TIDY), Adviser(FINE), Adviser("Fine.")]
    with server_thread(seated(*models), options={"method": "council"}) as server:
        ref = server.chat("Review this.").json()["weighin"]["ref"]
        calls, key = sum(len(model.requests) for model in models), server.add_key("rita", "review")
        http = server.use(key).http
        for by, status in [(None, 403), ("exact", 403), ("introspec", 403), ("vote", 200), ("shapley", 200)]:
            assert http.post("/v1/explain", json={"id": ref, "by": by}).status_code == status, by
        listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        listed = http.post("/mcp", json=listing, headers={"accept": "application/json, text/event-stream"})
        assert [name for name in TOOLS if f'"name":"{name}"' in listed.text] == ["feedback"]
        for name, tool in TOOLS.items():
            result = call_tool(server, key, name, id=ref, correct=True)
            assert result.is_error == tool.calls_models == ("has the role review" in result.content[0].text)
        assert sum(len(model.requests) for model in models) == calls


def test_a_key_sees_only_its_team(serve, store):
    server = serve("Oslo", "Oslo", key="owner", store=store)
    legal, sales = (server.add_key(team, "admin", team) for team in ("legal", "sales"))
    http = server.use(legal).http
    ref = http.post("/v1/decide", json=ROW | {"id": "row", "user": "ann", "domain": "merger"}).json()["ref"]
    response = http.post("/v1/responses", json=body_for("/v1/responses", "The merger")).json()
    http.post("/v1/audit", json={"sample": 1}).raise_for_status()
    turn = {"reviewer": "me", "queue": "doubtful"}
    assert http.post("/dashboard/review/next", json=turn).json()["card"]

    item = {"type": "item_reference", "id": response["output"][0]["id"]}
    by_name = [
        *(("GET", f"/v1/decisions/{name}", None) for name in (ref, "row")),
        ("GET", f"/v1/responses/{response['id']}", None),
        ("POST", "/v1/responses", body_for("/v1/responses", previous_response_id=response["id"])),
        ("POST", "/v1/responses", {"model": "weighin", "input": [item, {"role": "user", "content": "Why?"}]}),
        ("POST", "/v1/explain", {"id": ref}),
        ("POST", "/dashboard/review/label", {"id": ref, "truth": "No", "queue": "doubtful", "seen": ""}),
        ("POST", "/v1/feedback", {"id": "row", "truth": "Yes"}),
    ]
    listings = ["/v1/decisions?search=merger", f"/v1/decisions?search={ref}", "/v1/export", "/v1/agents"]
    listings += ["/dashboard/overview"]
    for key in (sales, "owner"):
        server.use(key)
        for verb, path, body in by_name:
            reply = http.request(verb, path, json=body)
            assert error_of(reply)[1].endswith("not_found") and "legal" not in reply.text, path
        for path in (*listings, "/v1/audit", "/metrics"):
            assert not re.search("legal|insider|secret|decisions_total{", http.get(path).text), path
        assert http.post("/v1/audit", json={"sample": 1}).status_code == 400
        assert http.post("/dashboard/review/next", json=turn | {"ref": ref}).json()["card"] is None
        for whose in ({"id": ref}, {"user": "ann"}, {"before": "2999-01-01"}):
            assert http.post("/v1/forget", json=whose).json() == {"forgotten": 0}
        assert call_tool(server, key, "feedback", id=ref, correct=True).is_error
        # All teams' requests are counted together, so only the server's own team is told of them.
        assert ("weighin_requests_total" in http.get("/metrics").text) == (key == "owner")

    server.use(legal)
    assert http.post("/dashboard/review/next", json=turn | {"reviewer": "you"}).json()["elsewhere"] == 1
    assert all("insider" in http.get(path).text for path in listings)
    assert "weighin_decisions_total{" in http.get("/metrics").text
    assert all(http.request(verb, path, json=body).is_success for verb, path, body in by_name)
    assert not call_tool(server, legal, "feedback", id=ref, correct=True).is_error


def test_a_failure_that_quotes_one_teams_prompt_is_not_told_to_another():
    def fragile(prompt):
        if "merger" in prompt:
            raise ValueError(prompt)
        return "Oslo"

    with server_thread([Agent(fragile, name="a", price=0)]) as server:
        legal, sales = (server.add_key(team, team=team) for team in ("legal", "sales"))
        for _ in range(admission.FAILURES):
            assert "merger" in server.use(legal).chat("The merger").text
        assert server.use(sales).chat().json()["weighin"]["answer"] == "Oslo"


def test_teams_share_the_servers_budget_unless_their_config_has_one(serve):
    def team(name, **settings):
        agent = Agent(lambda _: f"Said by {name}", name=name, bid=0.005)
        return Config((agent,), Options(method="majority"), name, **settings)

    server = serve("Oslo", price=PRICE, budget=0.015, teams=[team("legal", budget=0.01), team("tax")])
    keys = {name: server.add_key(name, team=name) for name in ("default", "sales", "legal", "tax")}

    def answers():
        replies = [server.use(key).chat(max_tokens=5).json() for key in keys.values()]
        return [each["error"]["code"] if "error" in each else each["weighin"]["answer"] for each in replies]

    quota = "insufficient_quota"
    assert answers() == ["Oslo", "Oslo", "Said by legal", "Said by tax"]
    assert answers() == [quota, quota, "Said by legal", quota]
    assert answers() == [quota] * 4
    assert len({request.port for request in server.provider.requests}) == 1  # one connection for two teams


def test_a_teams_config_needs_a_name_of_its_own_and_no_other_store(tmp_path):
    own = Config(store=str(tmp_path / "weighin.db"))
    with closing(Orchestrator(own)) as team, closing(Service(team, Settings(None, 1, False, ()))) as service:
        Teams(service, [Config(name="legal", store=f"sqlite:///{own.store}")])
        for configs, fix in [
            ([Config()], "its own `name`"),
            ([Config(name="legal")] * 2, "its own `name`"),
            ([Config(name="legal", store="other.db")], "remove `store`"),
        ]:
            with pytest.raises(InputError, match=fix):
                Teams(service, configs)


def test_a_forgotten_team_config_loses_nothing_and_sends_no_prompt(serve, store, caplog):
    def config(name):
        return Config((Agent(lambda _: "Bergen", name="own"),), Options("majority"), name)

    with Team(config("app").agents, name="app", store=store) as app:
        app.ask("The merger?")
    first = serve("Oslo", store=store, teams=[config("legal")])
    keys = {team: first.add_key(team, "admin", team) for team in ("app", "legal", "tax", "sales")}
    assert all(first.use(keys[team]).chat("The merger?").is_success for team in ("legal", "tax", "sales"))
    serve("Oslo", store=store, teams=[config("tax")])  # it had none at first

    forgetful = serve("Oslo", store=store, retain_days=1e-9)
    assert forgetful.use(keys["sales"]).http.get("/v1/decisions").json()["total"] == 0
    for team in ("app", "legal", "tax"):
        refusal = forgetful.use(keys[team]).chat()
        assert error_of(refusal) == (503, "team_not_served") and "--team-config" in refusal.text
        assert f"team '{team}' has a config of its own" in caplog.text
        shown = CliRunner().invoke(cli, ["agents", "--team", team, "--store", store, "--json"]).stdout
        assert len(shown.splitlines()) == 1
        with Team(name=team, store=store) as its_own:
            assert "The merger?" in str(its_own.export())
    assert not forgetful.provider.requests


def test_the_owner_signs_in_while_the_store_is_busy(serve, tmp_path, monkeypatch):
    server = serve("Oslo", key="owner", store=str(tmp_path / "weighin.db"))
    key = server.add_key("app")
    with closing(sqlite3.connect(tmp_path / "weighin.db")) as another_process:
        another_process.execute("BEGIN IMMEDIATE")
        cookie = server.http.post("/dashboard/session").headers["set-cookie"].partition(";")[0]
        del server.http.headers["authorization"]
        assert server.http.get("/v1/decisions", headers={"cookie": cookie}).is_success
        assert (
            server.http.get("/v1/decisions", headers={"cookie": cookie.replace("=", "=9")}).status_code == 401
        )
        assert server.use(key).http.get("/v1/models").is_success
        monkeypatch.setattr(access, "STORE_SECONDS", 0.1)
        assert error_of(server.http.post("/dashboard/session")) == (503, "store_unavailable")


def test_a_chair_is_paid_its_bid_wherever_it_writes_and_may_decline():
    chair = Agent(Adviser("Fine."), name="chair", bid=lambda task: None if "dull" in task.prompt else 0.01)
    with server_thread(seated(Adviser(TIDY), Adviser(FINE), price=0), chair=chair, budget=1) as server:
        row = {"prompt": "Review.", "answers": {"x": TIDY, "y": FINE}, "method": "council"}
        decided = server.http.post("/v1/decide", json=row).json()
        asked, dull = (
            server.chat(text, model="council").json()["weighin"] for text in ("Review.", "A dull one.")
        )
        assert [each["usage"]["cost"] for each in (decided, asked, dull)] == [0.01, 0.01, 0]
        assert "chair declined the task" in dull["notes"]
        assert server.team.total_budget.spent() == pytest.approx(0.02)
        server.http.post("/v1/explain", json={"id": asked["ref"], "by": "exact"}).raise_for_status()


def test_a_keys_budget_holds_on_all_that_it_can_pay_for(at_once):
    class Billed(Adviser):
        async def complete(self, request):
            return replace(await super().complete(request), usage=Usage(1, 1, 10))

    models = [Billed(TIDY), Billed(FINE), Billed("Fine.")]
    routed = {"method": variant("route", "audited", audits=100)}

    def paid():
        return pytest.approx(0.01 * sum(len(model.requests) for model in models))

    with server_thread(seated(*models, price=PRICE), options=routed, chair="alder") as server:
        key = server.add_key("app")
        http, council = server.use(key).http, {"method": "council"}
        for budget in (None, 100):  # with a limit or without, all is counted: here a reply and its audit
            server.keys.set_budget("app", budget)
            before = spent(server, "app")
            server.chat("Write a note.").raise_for_status()
            wait_until(lambda: not server.team.background)
            assert before + 0.02 < spent(server, "app") == paid()
        ref = server.chat("Review this.", weighin=council).json()["weighin"]["ref"]

        server.keys.set_budget("app", limit := spent(server, "app"))
        asked = [(path, body_for(path, stream=stream)) for path in PATHS for stream in (False, True)]
        asked += [("/v1/explain", {"id": ref}), ("/dashboard/ask", {"prompt": "Why?"})]
        asked += [("/v1/decide", {"prompt": "Review.", "answers": {"x": TIDY, "y": FINE}} | council)]
        said = [http.post(path, json=body).text for path, body in asked]
        said += [call_tool(server, key, "ask", prompt="Why?").content[0].text]
        for text in said:
            assert re.search("of the key 'app' has \\$0 left.*`weighin keys budget app USD`", text), text
        assert error_of(server.chat()) == (429, "insufficient_quota")
        assert spent(server, "app") == limit == paid()
        assert server.use(server.add_key("other", budget=100)).chat().is_success


def test_a_keys_budget_holds_across_servers(serve, store):
    servers = [serve("Oslo", price=PRICE, store=store, latency=0.01) for _ in range(2)]
    key = servers[0].add_key("app", team="sales", budget=0.05)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: servers[n % 2].use(key).chat(max_tokens=5), range(16)))
    assert sorted(reply.status_code for reply in replies) == [200] * 10 + [429] * 6
    assert sum(len(server.provider.requests) for server in servers) == 10


def test_a_first_key_closes_an_open_server_and_revoking_it_opens_none(serve, store):
    first, second, unrelated = (serve("Oslo", store=store, name=name) for name in ("acme", "acme", "other"))
    assert all(server.http.get("/v1/models").is_success for server in (first, second))
    key = first.add_key("app", team="sales")
    assert second.use(key).http.get("/dashboard/team").json()["name"] == "sales"
    assert second.http.get("/v1/models", headers={"host": "team.example"}).is_success
    wait_until(lambda: first.http.get("/v1/models").status_code == 401)
    assert unrelated.use(key).http.get("/dashboard/team").json()["name"] == "other"

    cookie = second.http.post("/dashboard/session").cookies[access.SESSION_COOKIE]
    with first.team.log.database.read() as connection:
        rows = [
            connection.exec_driver_sql(f"SELECT * FROM {name}").one() for name in ("api_keys", "sign_ins")
        ]
    assert key.removeprefix("weighin_") not in str(rows) and cookie not in str(rows)
    first.http.cookies.set(access.SESSION_COOKIE, cookie)
    assert first.http.get("/v1/models").is_success

    first.keys.revoke("app")
    for server in (first, second):
        wait_until(lambda server=server: server.http.get("/v1/models").status_code == 401)
    assert error_of(serve("Oslo", store=store, name="acme").chat()) == (401, "invalid_api_key")


@pytest.mark.parametrize("stream", [False, True])
def test_only_the_owner_is_told_where_a_failing_store_is(serve, monkeypatch, caplog, stream):
    server = serve("Oslo", key="owner")
    key = server.add_key("app", role="admin")

    def full(*_):
        raise StoreError("store db.internal: the disk is full")

    monkeypatch.setattr(server.team.log.writer, "add_decision", full)
    reply = server.use(key).chat(stream=stream).text
    assert "store_unavailable" in reply and "db.internal" not in reply and "db.internal" in caplog.text
    assert "db.internal" in server.use("owner").chat(stream=stream).text


def test_keys_are_seldom_read_and_fail_closed_but_the_owners_needs_no_store(serve, monkeypatch):
    server, keyless = serve("Oslo", key="owner"), serve("Oslo")
    key, reads, read_all = server.add_key("app"), [], KeyBook.all
    cookie = server.http.post("/dashboard/session").headers["set-cookie"].partition(";")[0]
    monkeypatch.setattr(KeyBook, "all", lambda *given: reads.append(given) or read_all(*given))
    monkeypatch.setattr(access, "FRESH_SECONDS", 3600)
    assert all(server.use(key).http.get("/v1/models").is_success for _ in range(5)) and len(reads) == 1

    monkeypatch.setattr(access, "FRESH_SECONDS", 0)
    for each in (server, keyless):
        with each.team.log.database.write() as transaction:
            transaction.connection.exec_driver_sql("DROP TABLE api_keys")
            transaction.connection.exec_driver_sql("DROP TABLE sign_outs")
    down = server.http.get("/v1/models")
    assert error_of(down) == (503, "store_unavailable") and "memory" not in down.text
    reads.clear()
    assert [server.use(each).http.get("/v1/models").status_code for each in ("owner", "guess")] == [200, 401]
    assert not reads
    del server.http.headers["authorization"]
    assert server.http.get("/v1/models", headers={"cookie": cookie}).status_code == 503
    assert keyless.http.get("/v1/models").is_success


def test_the_commands_manage_keys_and_reach_their_teams_after_a_kill(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def weighin(line):
        return CliRunner().invoke(cli, line, catch_exceptions=False).stdout

    with FakeProvider("Oslo", "Oslo", HANG) as provider:
        agents = [{"model": "a", "base_url": provider.url, "price": PRICE}]
        own = write_config(tmp_path, agents, method="majority")
        Path("legal.toml").write_text(f'name = "legal"\n{own.read_text()}'.replace('"a"', '"lawyer"'))
        keys = [weighin(f"keys add {team} --team {team} --budget 1").strip() for team in ("legal", "sales")]
        with server_process(own, "--team-config", "legal.toml") as process, ThreadPoolExecutor(1) as pool:

            def ask(key):
                body, url = body_for(PATHS[0], max_tokens=100), process.url + PATHS[0]
                return httpx.post(url, json=body, headers={"x-api-key": key}, trust_env=False, timeout=60)

            assert [ask(key).json()["weighin"]["agent"] for key in keys] == ["lawyer", "a"]
            pool.submit(ask, keys[1])
            wait_until(lambda: len(provider.requests) == 3)
            process.kill()

    legal, sales = map(json.loads, weighin("keys list --json").splitlines())
    assert (legal["team"], legal["role"], legal["budget"], legal["spent"]) == ("legal", "ask", 1, 0.005)
    assert 0.105 <= sales["spent"] < 0.2  # the call in flight may have been billed
    own.write_text(f"retain_days = 1e-9\n{own.read_text()}")  # which a look at another team must not apply
    assert "Oslo" in weighin("export --team sales") and not weighin("export")
    assert weighin("keys budget legal 25") == "The key 'legal' has spent $0.005 of $25.00.\n"
    weighin("keys revoke sales")
    for line, fix in [
        ("keys add legal", "choose another name"),
        ("keys add 'a b'", "letters, digits"),
        ("keys add x --team ''", "one line"),
        ("keys add x --role reviewer", "did you mean 'review'"),
        ("keys add x --role review --budget 5", "spends nothing"),
        ("keys add x --budget nan", "from 0 up"),
        ("keys add x --store sqlite://", "in memory"),
        ("keys budget legal lots", "US dollars"),
        ("keys revoke sales", "revoked already"),
        ("keys revoke legl", "did you mean 'legal'"),
        ("forget --user ann --team sails", "did you mean 'sales'"),
        ("keys list --store other.db", "there is no store"),
    ]:
        with pytest.raises(InputError, match=fix):
            weighin(line)
    assert weighin("keys add sales --team sales").strip() not in keys
    assert [line.split()[0] for line in weighin("keys list").splitlines()] == [
        "name",
        "legal",
        "sales",
        "sales",
    ]
