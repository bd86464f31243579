from random import Random

import pytest

from tests.support.cli import weighin
from weighin import Agent, Team
from weighin.core import Reply, Usage
from weighin.plugins import Method


def agent(name, answer, dollars=0.001):
    """Answers question n with answer(n), at a fixed price."""

    def reply(messages):
        number = int(messages[-1 if len(messages) < 3 else -3]["content"].split()[1])
        return Reply(f"Answer: {answer(number, messages)}", Usage(1, 0, 1, None))

    return Agent(reply, name=name, price={"input": 0, "output": dollars * 1e6})


def expert(name, knows=lambda number: True, **options):
    return agent(name, lambda number, _: number if knows(number) else "Hard to tell.", **options)


def ask(team, count, truth=True):
    rows = [{"prompt": f"Say {n} now", "format": "math", "truth": n if truth else None} for n in range(count)]
    team.run(rows)
    return worth_of(team)


def worth_of(team, **options):
    return {report.name: report.worth for report in team.agents(**options)}


def to_drop(worth):
    return [name for name, each in worth.items() if each and each.droppable]


def specialists():
    """Only `odd` knows odd numbers. Either twin knows the even ones, and one is dearer."""
    twins = [
        expert(name, lambda n: n % 2 == 0, dollars=price) for name, price in (("twin", 0.001), ("dear", 0.01))
    ]
    return [expert("odd", lambda n: n % 2 == 1, dollars=0.002), *twins]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worth")
    with Team(specialists(), method="majority", store=folder / "weighin.db") as team:
        ask(team, 150)
    return folder


def test_contribution_per_dollar_has_an_interval(folder):
    with Team(specialists(), store=folder / "weighin.db") as team:
        odd = worth_of(team)["odd"]
    assert (odd.measure, odd.decisions, odd.effect.mean) == ("contribution", 150, 0.5)
    assert (odd.effect.low, odd.effect.high) == pytest.approx((0.41, 0.58), abs=0.01)
    assert (odd.cost, odd.per_dollar.mean) == pytest.approx((0.002, 250))
    assert odd.per_dollar.low == pytest.approx(odd.effect.low / 0.002)


def test_of_two_clones_only_the_dearer_is_dropped_and_then_the_other_is_needed(folder):
    with Team(specialists(), store=folder / "weighin.db") as team:
        assert to_drop(worth_of(team)) == ["dear"]
    with Team(specialists()[:2], store=folder / "weighin.db") as team:
        worth = worth_of(team)
    assert (to_drop(worth), worth["twin"].effect.mean, worth["dear"]) == ([], 0.5, None)


def test_the_command_says_it_plainly(folder):
    agents = (f'[[agents]]\nname = "{a.name}"\nmodel = "python:builtins:str"\n' for a in specialists())
    (folder / "weighin.toml").write_text("".join(agents))
    shown = weighin("agents", cwd=folder).out
    assert "Drop dear to save $10.00 on every 1,000 questions" in shown
    assert "50.0 [41." in shown


def test_few_decisions_are_no_ground_for_dropping():
    worth = ask(Team(specialists(), method="majority"), 40)
    assert worth["dear"].effect.mean == 0 < worth["dear"].effect.high
    assert not to_drop(worth)


def test_without_truth_it_is_influence():
    worth = ask(Team(specialists(), method="majority"), 150, truth=False)
    assert (worth["odd"].measure, worth["odd"].effect.mean, to_drop(worth)) == ("influence", 0.5, ["dear"])


def test_a_free_agent_has_no_worth_per_dollar_and_is_kept():
    worth = ask(Team([expert(name, dollars=0) for name in "ab"], method="majority"), 150)
    assert (worth["a"].per_dollar, to_drop(worth)) == (None, [])


def test_a_persuader_is_not_dropped_though_the_vote_scores_it_zero():
    def follow(number, messages):
        return number if len(messages) > 1 else -1

    agents = [expert("persuader", dollars=0.01), agent("f1", follow), agent("f2", follow)]
    worth = ask(Team(agents, method="debate", rounds=1), 150)
    assert (worth["persuader"].effect.mean, to_drop(worth)) == (0, [])


def test_few_truths_among_many_decisions_are_found_and_domains_kept_apart(store):
    team, chance = Team([lambda prompt: "unused"], method="majority", store=store), Random(0)
    for number in range(130):
        fields = {"truth": 7, "domain": "sums"} if number < 30 else {"domain": "other sums"}
        team.decide(f"Q{number}", {"a": "7", "b": chance.choice(["7", "No idea."])}, format="math", **fields)
    assert (worth_of(team)["a"].measure, worth_of(team)["a"].decisions) == ("contribution", 30)
    assert worth_of(team, domain="other sums")["a"].decisions == 100
    assert worth_of(team, domain="none")["a"] is None
    team.close()


def test_a_large_team_is_weighed_once_a_decision(monkeypatch):
    team, weighed, weigh = Team(method="majority"), [], Method.weigh
    tied = team.decide("q", {f"agent {n}": "red" if n % 2 else "blue" for n in range(400)})
    monkeypatch.setattr(Method, "weigh", lambda *given: weighed.append(1) or weigh(*given))
    effects = {report.name: report.worth.effect.mean for report in team.agents()}
    assert effects == {vote.name: float(vote.answer == tied.answer) for vote in tied.agents}
    assert len(weighed) == 1


def test_an_agent_that_is_asked_alone_has_no_worth(tmp_path):
    with Team([expert("a"), expert("b")], method="route", store=tmp_path / "weighin.db") as team:
        assert ask(team, 40, truth=False) == {"a": None, "b": None}
    shown = weighin("agents", "--method", "route", cwd=tmp_path).out
    assert "reputation" in shown and "per dollar" not in shown
