import json
import logging
import subprocess
import sys
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from standardwebhooks import Webhook as Verifier
from typer.testing import CliRunner

from tests.support.cli import write_config, write_rows
from tests.support.provider import FakeProvider
from tests.support.receiver import receiving
from tests.support.server import server_thread, wait_until
from weighin import Agent, BudgetError, InputError, Team
from weighin.alerts import messages, watcher, webhook
from weighin.cli import app
from weighin.config import Config
from weighin.methods import find_method
from weighin.options import Options
from weighin.report import report_agents
from weighin.store import alerts
from weighin.store.alerts import QUIET_SECONDS, AlertBook
from weighin.store.commits import CommitQueue
from weighin.store.database import Database

SECRET = "whsec_" + b64encode(bytes(range(32))).decode()


@pytest.fixture(autouse=True)
def _no_long_waits(monkeypatch):
    monkeypatch.setattr(watcher, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(watcher, "FIRST_RETRY_SECONDS", 0.01)


def sent(receiver):
    return [json.loads(post.body) for post in receiver.posts]


def fails(prompt):
    raise ValueError(f"cannot answer {prompt}")


def ask_with_a_broken_agent(questions=12, **settings):
    with Team([Agent(lambda prompt: "4", name="good"), fails], method="minirep", **settings) as team:
        return [team.ask(f"private {n}", format="choice", choices=["4", "5"]) for n in range(questions)]


def paid(bid=1):
    return Agent(lambda prompt: "Oslo", name="paid", bid=bid)


def spend(budget, bid=1, **settings):
    with Team([paid(bid)], method="majority", budget=budget, **settings) as team, pytest.raises(BudgetError):
        for _ in range(10):
            team.ask("Capital?")


def test_a_warning_is_sent_signed_and_once_across_restarts(tmp_path, monkeypatch):
    with receiving() as receiver:
        monkeypatch.setenv("HOOK", f"{receiver.url.replace('//', '//me:p%40ss@')}/hook?token=é")
        monkeypatch.setenv("HOOK_SECRET", SECRET)
        settings = {
            "store": tmp_path / "weighin.db",
            "name": "support",
            "webhook_env": "HOOK",
            "webhook_secret_env": "HOOK_SECRET",
        }
        ask_with_a_broken_agent(**settings)
        first = sent(receiver)
        ask_with_a_broken_agent(3, **settings)
    assert sent(receiver) == first and len({each["data"]["kind"] for each in first}) == len(first)
    post = receiver.posts[0]
    body = Verifier(SECRET).verify(post.body, post.headers)
    assert (post.path, post.headers["authorization"]) == ("/hook?token=%C3%A9", "Basic bWU6cEBzcw==")
    assert (body["type"], body["data"]["team"], body["data"]["agent"]) == (
        "agent.warning",
        "support",
        "fails",
    )
    assert body["text"].startswith("weighin: Warning about agent fails of team support, under minirep: ")
    assert "private" not in json.dumps(first)


def test_an_outage_is_told_of_once_and_its_end_raises_nothing(tmp_path):
    with receiving() as receiver:
        settings = {"store": tmp_path / "weighin.db", "method": "minirep"}
        for work, url, questions in ((fails, None, 7), (fails, receiver.url, 1), (str, receiver.url, 1)):
            with Team([Agent(str, name="a"), Agent(work, name="b")], webhook=url, **settings) as team:
                team.run(["Hello?"] * questions, batch=f"{work} {url}", concurrency=1)
                reports = report_agents(team._team, find_method("minirep"))
    kinds = {each.key for report in reports for each in report.warnings}
    assert "silent" in kinds and [each["data"]["kind"] for each in sent(receiver)] == ["outage"]


def test_a_process_with_other_agents_clears_no_warning(tmp_path, monkeypatch):
    monkeypatch.setattr(alerts, "QUIET_SECONDS", 0)
    with receiving() as receiver:
        settings = {"store": tmp_path / "weighin.db", "webhook": receiver.url}
        ref, first = ask_with_a_broken_agent(**settings)[0].ref, sent(receiver)
        for stranger in (paid(), Agent("another-model", name="fails", base_url=receiver.url)):
            with Team([stranger], method="minirep", **settings) as team:
                team.feedback(ref, "4")
        ask_with_a_broken_agent(1, **settings)
    assert first and sent(receiver) == first


def test_a_rule_that_raises_holds_back_no_other_alert_and_is_not_quoted(monkeypatch, caplog):
    monkeypatch.setattr(watcher, "report_agents", lambda *_, **__: fails("private"))
    with receiving() as receiver:
        spend(1, webhook=receiver.url)
    assert [each["type"] for each in sent(receiver)] == ["budget.spent"]
    assert "failed with ValueError" in caplog.text and "private" not in caplog.text


def test_a_server_that_ends_waits_for_all_its_teams_alerts_at_once(monkeypatch):
    monkeypatch.setattr(watcher, "LOOK_SECONDS", 600)  # so only the end makes a team look again
    monkeypatch.setattr(watcher, "_CLOSE_SECONDS", 600)
    monkeypatch.setattr(webhook, "_TIMEOUT_SECONDS", 600)
    with receiving() as receiver, ThreadPoolExecutor(1) as pool:
        receiver.may_reply.clear()
        with server_thread([paid()], webhook=receiver.url) as server:
            for team in "ab":
                server.use(server.add_key(team, team=team, budget=0)).http.get("/v1/models")
                assert server.chat().status_code == 429
            both = pool.submit(wait_until, lambda: len(receiver.posts) == 2)
            both.add_done_callback(lambda _: receiver.may_reply.set())
        both.result()


def test_a_budget_is_told_of_once_for_each_limit_and_a_dear_call_does_not_use_that_up(tmp_path):
    with receiving() as receiver:
        for budget, bid in ((2, 5), (2, 1), (2, 1), (3, 1)):
            spend(budget, bid, store=tmp_path / "weighin.db", webhook=receiver.url)
        with suppress(BudgetError), Team([paid()], budget_per_question=0.5, webhook=receiver.url) as team:
            team.ask("Capital?")
    assert [(each["type"], each["data"]["limit"], each["data"]["left"]) for each in sent(receiver)] == [
        ("budget.short", 2, 2),
        ("budget.spent", 2, 0),
        ("budget.spent", 3, 0),
    ]
    assert sent(receiver)[1]["text"] == "weighin: The budget of team default is spent: $0 of $2.00 is left."


def test_the_server_tells_of_a_keys_budget_and_of_one_that_teams_share():
    guest = Config((paid(),), Options("majority"), name="guest")
    with (
        receiving() as receiver,
        server_thread([paid()], key="k", budget=2, webhook=receiver.url, teams=[guest]) as server,
    ):
        server.use(server.add_key("bot", team="guest", budget=1))
        assert [server.chat().is_success for _ in range(3)] == [True, False, False]
        wait_until(lambda: receiver.posts)
        server.use(server.add_key("other", team="guest"))
        assert [server.chat().is_success for _ in range(2)] == [True, False]
        assert not server.use("k").chat().is_success
    assert [each["data"] for each in sent(receiver)] == [
        {"team": "guest", "key": "bot", "limit": 1, "left": 0},
        {"team": "default", "key": None, "limit": 2, "left": 0},
    ]


def test_it_is_tried_again_under_one_id_and_the_address_is_never_shown(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with receiving(503, 302, 200) as receiver:
        spend(1, store=tmp_path / "weighin.db", webhook=f"{receiver.url}/hidden")
    assert [post.path for post in receiver.posts] == ["/hidden"] * 3
    assert len({post.headers["webhook-id"] for post in receiver.posts}) == 1
    assert caplog.text.count("did not take an alert: HTTP 503") == 1 and "hidden" not in caplog.text
    assert not any(b"hidden" in file.read_bytes() for file in tmp_path.iterdir())


def test_what_a_run_could_not_send_the_next_server_does(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "LAST_RETRY_SECONDS", 0)
    monkeypatch.setattr(watcher, "FIRST_RETRY_SECONDS", 0.2)
    with receiving(500) as receiver:
        settings = {"store": str(tmp_path / "weighin.db"), "webhook": receiver.url}
        spend(1, **settings)
        failed, receiver.statuses = len(receiver.posts), [200]
        with server_thread([paid()], **settings):
            wait_until(lambda: len(receiver.posts) > failed)
    assert failed and len({post.body for post in receiver.posts}) == 1


def test_a_receiver_that_hangs_holds_up_no_question():
    with receiving() as receiver, Team([paid()], method="majority", budget=0, webhook=receiver.url) as team:
        receiver.may_reply.clear()
        with pytest.raises(BudgetError):
            team.ask("Capital?")
        wait_until(lambda: receiver.posts)
        assert team.decide("Capital?", {"a": "Oslo"}).text == "Oslo"
        receiver.may_reply.set()
    assert len(receiver.posts) == 1


def test_a_program_that_never_closes_its_team_still_sends():
    program = """
import sys, weighin
team = weighin.Team([weighin.Agent(str, bid=1)], method="majority", budget=0, webhook=sys.argv[1])
team.ask("Capital?")
"""
    with receiving(503, 200) as receiver:
        done = subprocess.run([sys.executable, "-c", program, receiver.url], capture_output=True, text=True)
    assert "BudgetError" in done.stderr and [each["type"] for each in sent(receiver)] == ["budget.spent"] * 2


def test_a_run_sends_before_it_ends_and_doctor_tries_the_webhook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with receiving(200, 200, 404) as receiver, FakeProvider() as provider:
        settings = f'method = "majority"\nbudget = 0\nwebhook = "{receiver.url}/hidden"'
        write_config(Path(), provider.url, "a", settings, "price = {input = 1, output = 1}")
        write_rows(Path("rows.jsonl"), [{"prompt": "One?"}])
        assert isinstance(CliRunner().invoke(app, ["run", "rows.jsonl"]).exception, BudgetError)
        good, bad = (CliRunner().invoke(app, ["doctor", "--webhook"]) for _ in range(2))
    assert [each["type"] for each in sent(receiver)] == ["budget.spent", "test", "test"]
    assert (good.exit_code, bad.exit_code, provider.requests) == (0, 1, [])
    assert "HTTP 404" in bad.output and "hidden" not in bad.output


@contextmanager
def book_in(store):
    with closing(Database(store)) as database:
        yield AlertBook(commits := CommitQueue(database), "hook")
        commits.drain()


def send_all(book):
    bodies = []
    while alert := book.claim():
        bodies.append(alert.body)
        book.settle(alert)
    return bodies


def test_trouble_that_comes_back_is_told_of_again_unless_it_flaps(store, monkeypatch):
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(alerts, "time", SimpleNamespace(time=lambda: clock.now))

    def after(seconds, stands, scope="auto", began=0):
        clock.now += seconds
        book.observe(scope, {"outage": "down"} if stands else {}, clock.now - began)
        return send_all(book)

    with book_in(store) as book:
        assert after(0, True) == ["down"]
        assert after(1, True, "route") == []
        assert (
            after(1, False, began=10) == after(QUIET_SECONDS + 1, True) == []
        )  # a stale look clears nothing
        assert after(2 * QUIET_SECONDS, True) == []
        assert not any(after(60, stands) for stands in [False, True] * 20)
        assert after(QUIET_SECONDS, True) == ["down"]  # it has lasted
        assert after(1, False) == []
        assert after(QUIET_SECONDS + 1, True) == ["down"]


def test_of_several_senders_one_takes_each_alert_and_a_dead_ones_comes_due_again(store, monkeypatch):
    troubles = {str(n): str(n) for n in range(8)}

    def work(book):
        book.observe("auto", troubles, time.time())
        return send_all(book)

    with book_in(store) as one, book_in(store) as other, ThreadPoolExecutor(2) as threads:
        assert sorted(body for bodies in threads.map(work, [one, other]) for body in bodies) == list(troubles)
        one.observe("budget", {"spent": "spent"}, time.time())
        taken = one.claim()
        assert other.claim() is None
        monkeypatch.setattr(alerts, "time", SimpleNamespace(time=lambda: time.time() + 60))
        assert other.claim().id == taken.id


@pytest.mark.parametrize(
    "name",
    [
        "<!channel> <@U1>",
        "@everyone #general",
        "[a](https://b.example)",
        "www.b.example",
        "10.0.0.1",
        "&lt;`",
    ],
)
def test_a_name_cannot_mention_or_link(name):
    body = json.loads(messages.of_warning(name, "auto", name, "lockstep", f"moves with {name}"))
    assert not any(each in body["text"] for each in (*"<>@#[]&`", "://", ".example", "0.0.0"))
    assert body["data"]["agent"] == name
    assert "gpt-6.1-sol" in json.loads(messages.of_trial("gpt-6.1-sol"))["text"]


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"webhook": "file:///hidden"}, "starts with https://"),
        ({"webhook_env": "https://hooks.example/hidden"}, "name of an environment variable"),
        ({"webhook_env": "UNSET_HOOK"}, "UNSET_HOOK is not set"),
        ({"webhook_env": "ODD"}, "ODD must hold a URL"),
        ({"webhook": "http://127.0.0.1/hidden", "webhook_env": "ODD"}, "exactly one"),
        ({"webhook_secret_env": "ODD"}, "exactly one"),
        ({"webhook": "http://127.0.0.1/hidden", "webhook_secret_env": "ODD"}, "at least 24 bytes"),
    ],
)
def test_bad_settings_are_refused_at_once_and_not_repeated(settings, fix, monkeypatch):
    monkeypatch.setenv("ODD", "hidden")
    with pytest.raises(InputError, match=fix) as raised:
        Team([paid()], **settings)
    assert "hidden" not in str(raised.value)
