"""What a team has spent."""

import json

import pytest
from typer.testing import CliRunner

from tests.support.paid import ask, paid
from tests.support.provider import FakeProvider
from weighin import Agent, BudgetError, Team
from weighin.cli import app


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
