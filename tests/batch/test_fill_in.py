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


def team_in(folder, provider, models="abc", names="abc", method="majority", **options):
    price = {"input": 0, "output": 1000}
    agents = [
        Agent(model, name=name, base_url=provider.url, price=price, max_tokens=10)
        for model, name in zip(models, names, strict=True)
    ]
    return Team(agents, store=str(folder / "weighin.db"), method=method, **options)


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


def test_auto_asks_the_agents_that_failed(tmp_path, provider):
    provider.script = [lambda body: failure(400) if body["model"] == "c" else echo(body)]
    with team_in(tmp_path, provider, method="auto") as team:
        lacking = [int(each.id) for each in team.run(ROWS) if each.status == "degraded"]
        assert lacking == [int(each.id) for each in team.run(ROWS, fill_in=True) if each.status == "degraded"]
        recover(provider)
        assert {each.status for each in team.run(ROWS, fill_in=True)} == {"ok"}
    assert lacking and calls(provider) == {("c", number): 1 for number in lacking}


def test_a_reply_follows_a_rename_and_not_a_change_of_model(tmp_path, provider):
    with team_in(tmp_path, provider) as team:
        team.run(numbered_rows([1]))
        team.rename("b", "x")
    recover(provider)
    with team_in(tmp_path, provider, models="zbc", names="axc") as team:
        assert team.run(numbered_rows([1]), fill_in=True)[0].status == "ok"
    assert calls(provider) == {("z", 1): 1, ("c", 1): 1}


@pytest.mark.parametrize("second_reply, answer", [("Answer: 1", "1"), ("Hmm.", None)])
def test_a_reply_in_doubt_is_not_asked_about_again(tmp_path, provider, second_reply, answer):
    def reply(body):
        if body["model"] != "a":
            return c_fails_odd_rows(body)
        return second_reply if body["messages"][1:] else "One box holds 30. Another holds 45."

    provider.script = [reply]
    with team_in(tmp_path, provider) as team:
        team.run(numbered_rows([1]))
        assert len(provider.requests) == 4
        recover(provider)
        assert team.run(numbered_rows([1]), fill_in=True)[0].agents[0].answer == answer
    assert len(provider.requests) == 1


def test_all_tries_of_a_row_share_its_budget(tmp_path, provider):
    recover(provider)
    for fees, made in ((1.5, 1), (1.5, 1), (2.5, 2), (2.5, 2), (3.5, 3)):
        with team_in(tmp_path, provider, budget_per_question=fees * FEE) as team:
            team.run(numbered_rows([1]), fill_in=True)
        assert len(provider.requests) == made
