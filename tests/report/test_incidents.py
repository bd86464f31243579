"""Downturns and outages."""

from dataclasses import replace
from random import Random

import pytest

from tests.support.paid import ask, paid
from weighin import Agent, Team
from weighin.core import CallError, Proposal, Round, Task
from weighin.core.record import Feedback, Record, TeamAnswer
from weighin.engine.downturns import ALL_DOMAINS, last_change, watched

AGENTS = "abcde"


def watch_over(questions):
    """Each question is a domain, and the agents that got it right."""
    watch = {}
    for position, (domain, right) in enumerate(questions, 1):
        proposals = tuple(Proposal(agent, key="yes" if agent in right else "no") for agent in AGENTS)
        record = Record("", "", "", Round(Task("?", domain=domain), proposals), TeamAnswer())
        watch = watched(watch, replace(record, feedback=Feedback({"yes": 1, "no": 0}), position=position))
    return watch


def down(watch):
    return {(domain, agent) for domain, each in watch.items() for agent in each if each[agent].is_down}


def test_harder_questions_and_a_new_weak_domain_are_no_downturn():
    chance = Random(0)

    def questions(hard_share):
        for _ in range(300):
            skill = 0.15 if chance.random() < hard_share else 0.9
            yield "sums", {agent for agent in AGENTS if chance.random() < skill}

    assert not down(watch_over([*questions(0.1), *questions(0.8), *[("law", "bcde")] * 200]))


def test_a_downturn_in_one_domain_is_found_there():
    good, bad = [("sums", AGENTS)] * 9 + [("law", AGENTS)], [("sums", AGENTS)] * 9 + [("law", "bcde")]
    watch = watch_over(good * 40 + bad * 15)
    assert down(watch) == {("law", "a")}
    assert (last_change(watch, AGENTS, "law"), last_change(watch, AGENTS, "sums")) == (410, 0)


def test_a_recovery_ends_the_downturn_in_every_domain():
    fallen = [("law", AGENTS)] * 50 + [("sums", AGENTS)] * 50 + [("law", "bcde")] * 20
    assert down(watch_over(fallen)) == {(ALL_DOMAINS, "a"), ("law", "a")}
    recovered = watch_over(fallen + [("sums", AGENTS)] * 30)
    assert not down(recovered)
    assert last_change(recovered, AGENTS, None) == len(fallen) + 1


def test_a_downturn_needs_no_feedback_outlasts_a_restart_and_yields_to_late_feedback(tmp_path):
    store = str(tmp_path / "weighin.db")
    with Team(store=store, method="majority") as team:
        for n in range(112):  # past a snapshot
            answers = {"a": n if n < 100 else -1, "b": n, "c": n}
            team.decide(f"Sum {n}?", answers, format="literal", id=str(n))
    with Team(store=store, method="majority") as team:
        [(name, warning)] = [(each.name, warning) for each in team.agents() for warning in each.warnings]
        assert (name, type(warning), warning[:10]) == ("a", str, "turned bad")
        for n in range(100, 112):
            team.feedback(str(n), truth=-1)
        assert not next(each for each in team.agents() if each.name == "a").downturn


def test_an_outage_keeps_its_cause_after_forgetting_and_ends_under_another_method():
    def answer(number):
        if number < 3:
            raise CallError(f"HTTP 402: no credit for Number {number}", status=402)
        return number

    with Team([paid("a", 0), paid("c", 0, answer)], store="sqlite://", method="majority") as team:

        def report():
            return next(each for each in team.agents() if each.name == "c")

        ask(team, [0, 1])
        assert not report().warnings
        [last] = ask(team, [2])
        assert "no credit for Number 2" in report().outage.message
        team.forget(id=last.id)
        [warning] = report().warnings
        assert (report().outage.message, report().advice.action) == (None, "repair")
        assert "out of credit (HTTP 402)" in warning
        ask(team, [3], method="beta")
        assert not report().warnings


def test_an_agent_that_the_budget_passes_over_is_not_down():
    with Team([paid("a", 0), paid("dear", 1)], store="sqlite://", method="majority") as team:
        decisions = ask(team, range(6), budget_per_question=0.01)
        assert all(each.status == "degraded" for each in decisions)
        assert [(each.asked, each.outage) for each in team.agents() if each.name == "dear"] == [(0, None)]


def test_an_outage_that_ended_under_another_method_stays_ended(store):
    def answer(number):
        if not 3 <= number < 5:
            raise CallError("HTTP 401", status=401)
        return number

    with Team([paid("a", 0), paid("c", 0, answer)], store=store, method="majority") as team:
        ask(team, range(3))
        ask(team, [3], method="beta")
        for number in range(60):
            team.decide(f"Number {number}?", {"a": number}, format="literal", method="beta", truth=number)
        assert not any(each.outage for each in team.agents())
        team.rename("c", "d")
    with Team([paid("a", 0), paid("d", 0)], store=store, method="majority") as team:
        assert {each.name: (each.asked, each.outage) for each in team.agents()}["d"] == (3, None)


@pytest.mark.parametrize("method", ["auto", "minirep"])
def test_an_agent_that_a_budget_leaves_out_is_not_blamed_like_one_that_says_nothing(method):
    replies = {"cheap": ("4", 0.001), "mute": ("", 0.001), "dear": ("4", 1.0)}
    agents = [Agent(lambda _, text=text: text, name=name, bid=bid) for name, (text, bid) in replies.items()]
    with Team(agents, method=method, care=1, budget_per_question=0.1) as team:
        for _ in range(10):
            team.ask("What is 2 + 2?", format="math")
        assert [each.name for each in team.agents() if each.warnings] == ["mute"]
