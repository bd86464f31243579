"""Rows that an agent failed are filled in later, and count once."""

import pytest

from tests.support.batches import FEE, PRICED, calls, echo, number_in, numbered_rows
from tests.support.cli import weighin, write_config, write_rows
from tests.support.provider import FakeProvider, failure
from weighin import Agent, BudgetError, Team

ROWS = [row | {"truth": row["id"]} for row in numbered_rows(range(6))]


def c_fails_odd_rows(body):
    return failure(400) if body["model"] == "c" and number_in(body) % 2 else echo(body)


@pytest.fixture
def provider():
    with FakeProvider(c_fails_odd_rows) as running:
        yield running


def team_in(folder, provider, **options):
    price = {"input": 0, "output": 1000}
    agents = [Agent(name, base_url=provider.url, price=price, max_tokens=10) for name in "abc"]
    return Team(agents, store=str(folder / "weighin.db"), method="majority", **options)


def recover(provider):
    provider.script = [echo]
    provider.requests.clear()


def test_only_the_failed_calls_are_made_again_and_each_row_counts_once(tmp_path, provider):
    write_rows(tmp_path / "rows.jsonl", ROWS)
    write_config(tmp_path, provider.url, agent=PRICED)

    def run(*flags):
        return weighin("run", "rows.jsonl", "--json", *flags, cwd=tmp_path)

    assert "In 3 rows a call failed; --fill-in" in run().err
    recover(provider)
    assert [row["status"] for row in run().rows] == ["ok", "degraded"] * 3
    for filled in (run("--fill-in"), run("--fill-in")):
        assert [row["status"] for row in filled.rows] == ["ok"] * 6 and "--fill-in" not in filled.err
    assert calls(provider) == {("c", 1): 1, ("c", 3): 1, ("c", 5): 1}
    assert [row["status"] for row in weighin("export", "--json", cwd=tmp_path).rows] == ["ok"] * 6
    agents = {agent["name"]: agent for agent in weighin("agents", "--json", cwd=tmp_path).rows}
    assert [agent["reputation"] for agent in agents.values()] == [pytest.approx(7 / 8)] * 3
    assert (agents["a"]["asked"], agents["c"]["asked"]) == (6, 9)


def test_a_fill_in_that_fails_or_stops_loses_nothing(tmp_path, provider):
    with team_in(tmp_path, provider) as team:
        team.run(ROWS)
        assert [each.answer for each in team.run(ROWS, fill_in=True)] == [row["id"] for row in ROWS]
    recover(provider)
    with team_in(tmp_path, provider, budget=1.5 * FEE) as team, pytest.raises(BudgetError):
        team.run(ROWS, fill_in=True)
    with team_in(tmp_path, provider) as team:
        assert {each.status for each in team.run(ROWS)} == {"ok"}
    assert calls(provider) == {("c", 1): 1, ("c", 3): 1, ("c", 5): 1}


def test_rows_that_a_person_settled_or_an_audit_holds_are_left(tmp_path, provider):
    with team_in(tmp_path, provider) as team:
        team.run(numbered_rows([1]), batch="audited")
        team.audit(sample=1)
        team.run(numbered_rows([3, 5]))
        team.feedback("3", truth="3")
        recover(provider)
        team.run(numbered_rows([1]), batch="audited", fill_in=True)
        team.run(numbered_rows([3, 5]), fill_in=True)
    assert calls(provider) == {("c", 5): 1}
