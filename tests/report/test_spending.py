"""What a team has spent."""

import json
from dataclasses import replace
from itertools import cycle

import pytest
from typer.testing import CliRunner

from tests.support.paid import ask, paid
from tests.support.provider import FakeProvider
from weighin import Agent, BudgetError, Team
from weighin.cli import app
from weighin.core import CallError, Usage
from weighin.core.record import new_ref
from weighin.methods import find_method
from weighin.store import commits


def test_unknown_prices_are_counted_and_never_taken_for_zero(tmp_path):
    store = str(tmp_path / "weighin.db")
    with FakeProvider("Answer: 1") as provider:
        agents = [paid("a", 0.5), Agent("no-such-model", base_url=provider.url, name="b")]
        with Team(agents, store=store, method="minirep", verifier=paid("judge", 0.25)) as team:
            [decision] = ask(team, [2])
            spent = team.spending()
            assert {each.name for each in team.agents()} == {"a", "b"}
    assert decision.usage.cost is None
    assert (spent.unpriced_calls, spent.saving.cost, spent.saving.everyone) == (1, None, None)
    assert spent.by_purpose == pytest.approx({"answers": 0.5, "roles": 0.5})

    printed = CliRunner().invoke(app, ["agents", "--store", store]).output
    assert "Verifiers, readers and chairs: $0.50" in printed
    assert "Left out: 1 call of unknown price" in printed
    printed = CliRunner().invoke(app, ["agents", "--store", store, "--spending", "--json"]).output
    assert json.loads(printed)["total"] == pytest.approx(1)


def test_replies_for_an_undecided_row_count_once_and_outlast_forgetting(tmp_path):
    store, agents = str(tmp_path / "weighin.db"), [paid("a", 0.01), paid("dear", 10)]
    rows = [{"id": str(n), "prompt": f"Number {n}?", "format": "math"} for n in (1, 2)]
    with Team(agents, store=store, method="majority", budget=5) as team:
        for row in rows:
            with pytest.raises(BudgetError):
                list(team.run([row]))
        assert team.spending().by_purpose == pytest.approx({"unfinished": 0.02})
        team.forget(id="2")
    with Team(agents, store=store, method="majority") as team:
        list(team.run(rows[:1]))
        assert team.spending().by_purpose == pytest.approx({"answers": 10.01, "unfinished": 0.01})


def test_a_resumed_row_still_counts_the_failures_and_the_replies_that_it_does_not_use(tmp_path):
    store, rows = str(tmp_path / "weighin.db"), [{"id": "1", "prompt": "Number 1?", "format": "math"}]

    def all_reasoning(messages):
        raise CallError("no answer within its token limit", usage=Usage(1, 10, 5, 0.5))

    agents = [paid("a", 0.01), Agent(all_reasoning, name="b", price=0), paid("dear", 10)]
    with Team(agents, store=store, method="majority", budget=5) as team:
        with pytest.raises(BudgetError):
            list(team.run(rows))
        assert team.spending().by_purpose == pytest.approx({"unfinished": 0.51})
    with Team([paid("b", 0.02), paid("dear", 10)], store=store, method="majority") as team:
        list(team.run(rows))
        assert team.spending().by_purpose == pytest.approx({"answers": 10.02, "unfinished": 0.51})


def test_a_question_that_ends_in_an_error_is_still_paid_for():
    async def faulty(round, caller):
        raise ZeroDivisionError

    method = replace(find_method("majority"), name="faulty", steps=(faulty,))
    with Team([paid("a", 0.25), paid("b", 0.25)], store="sqlite://", method=method) as team:
        with pytest.raises(ZeroDivisionError):
            ask(team, [1])
        assert team.spending().by_purpose == pytest.approx({"asides": 0.5})


def test_a_commit_whose_reply_is_lost_is_billed_once(postgres_url, monkeypatch):
    import psycopg

    commit, lose = psycopg.Connection.commit, cycle([True, False])

    def commit_unheard(connection):
        commit(connection)
        if next(lose):
            raise psycopg.OperationalError("server closed the connection unexpectedly")

    monkeypatch.setattr(commits, "_RETRY_SECONDS", 0)
    with Team([paid(name, 0.25) for name in "abc"], store=postgres_url, method="debate", rounds=1) as team:
        team.agents()
        monkeypatch.setattr(psycopg.Connection, "commit", commit_unheard)
        [decision] = ask(team, [1])
        explained = team.explain(decision.id, by="introspec").usage.cost
        log = team._team.log
        aside = replace(log.reader.find(decision.ref), ref=new_ref(), is_aside=True)
        log.add_aside(find_method("debate"), aside)
        paid_for = {"answers": decision.usage.cost, "asides": decision.usage.cost, "explanations": explained}
        assert team.spending().by_purpose == pytest.approx(paid_for)
