import asyncio
import subprocess
import sys
from collections import Counter
from contextlib import suppress

import pytest

from tests.support.advisers import FINE, TIDY, Adviser, seated
from tests.support.provider import DROP, HANG, FakeProvider, Stream, completion, failure
from tests.support.server import wait_until
from tests.support.stores import reputation_in, states_agree
from weighin import Agent, Team
from weighin.plugins import CallError, variant

PRICE = {"input": 0, "output": 1000}  # a tenth of a cent a token
ALWAYS, NEVER = variant("route", "audited", audits=100), variant("route", "unaudited", audits=0)


def cheap_then_dear(first, second, **settings):
    agents = [Agent("a", base_url=first.url, price=0), Agent("b", base_url=second.url, price=PRICE)]
    return Team(agents, method="route", care=0, **settings)


def test_it_asks_one_agent_and_passes_on_each_token():
    with FakeProvider(TIDY) as first, FakeProvider(FINE) as second:
        decision = cheap_then_dear(first, second).ask("Review this.", on_text=(pieces := []).append)
    assert len(pieces) > 20 and "".join(pieces) == decision.text == TIDY
    assert (decision.agent, decision.usage.calls, decision.confidence, second.requests) == ("a", 1, 0.5, [])


@pytest.mark.parametrize("fault", [failure(401), completion(" "), Stream(DROP), HANG])
def test_it_fails_over_before_the_first_token(fault):
    with FakeProvider(fault) as first, FakeProvider(FINE) as second:
        decision = cheap_then_dear(first, second, timeout=0.7).ask(
            "Review this.", on_text=(pieces := []).append
        )
    assert ("".join(pieces), decision.agent, decision.status) == (FINE, "b", "degraded")


def test_after_the_first_token_no_other_reply_is_spliced_on():
    with FakeProvider(Stream("Half a", " thought", DROP)) as first, FakeProvider(FINE) as second:
        decision = cheap_then_dear(first, second).ask("Review this.", on_text=(pieces := []).append)
    assert ("".join(pieces), decision.status, second.requests) == ("Half a thought", "no_answer", [])


def test_a_refusal_is_a_reply_but_an_unreadable_answer_is_passed_over():
    with FakeProvider("I can't help with that.") as first, FakeProvider("Answer: 4") as second:
        team = cheap_then_dear(first, second)
        refused = team.ask("Write something rude.")
        assert (refused.text, refused.usage.calls) == ("I can't help with that.", 1)
        assert team.ask("What is 2 + 2?", format="math").answer == "4"


def test_a_fault_in_on_text_is_raised_and_not_held_against_the_agent():
    team = Team(seated(Adviser(TIDY)), method="route")
    with pytest.raises(ZeroDivisionError):
        team.ask("Review this.", on_text=lambda text: 1 / 0)
    assert team.agents()[0].availability == 1


def test_thumbs_find_the_good_agent_and_leave_it_when_it_turns():
    team = Team(seated(*(Adviser(TIDY) for _ in range(4))), method=NEVER)

    def asked_while(good):
        for number in range(40):
            decision = team.ask(f"Write note {number}.")
            team.feedback(decision.ref, correct=decision.agent == good)
            yield decision.agent

    assert list(asked_while("cedar"))[5:] == ["cedar"] * 35
    assert list(asked_while("birch"))[-1] != "cedar"


def test_care_sets_quality_against_price():
    agents = [Agent(Adviser(TIDY), name="cheap", bid=0.001), Agent(Adviser(FINE), name="dear", bid=0.1)]
    team = Team(agents, method=NEVER)
    assert team.ask("Write a note.").agent == "cheap"
    for name, right in [("dear", True), ("cheap", False)] * 4:
        team.feedback(team.decide("Write a note.", {name: TIDY}).ref, correct=right)
    assert [team.ask("Write a note.", care=care).agent for care in (0, 0.5, 1)] == ["cheap", "dear", "dear"]


def test_an_agent_that_keeps_failing_is_no_longer_tried_first():
    broken = Adviser(CallError("it is down", status=404))
    team = Team(seated(broken, Adviser(FINE)), method=NEVER)
    assert {team.ask(f"Write note {number}.").agent for number in range(30)} == {"birch"}
    assert len(broken.requests) == 1


def test_a_reply_is_never_shortened_but_is_graded_by_its_answer():
    reply = "It is **not Bergen**, though many think so.\n\nThe seat moved long ago.\n\nAnswer: Oslo"
    team = Team(seated(model := Adviser(reply)), method="route")
    assert team.ask("What is the capital of Norway?", truth="Oslo").answer == reply
    assert model.prompts("answer") == ["What is the capital of Norway?"]
    assert team.agents()[0].reputation > 0.5


@pytest.mark.parametrize("who_gives_up", ["the deadline", "the asker"])
async def test_an_agent_that_hangs_is_passed_over_next_time(who_gives_up):
    with FakeProvider(HANG) as first, FakeProvider(FINE) as second:
        agents = [Agent("a", base_url=first.url, bid=0), Agent("b", base_url=second.url, bid=0.01)]
        with Team(agents, method=NEVER) as team:
            await team._team.members["a"].prepare()
            with suppress(TimeoutError):
                async with asyncio.timeout(1 if who_gives_up == "the asker" else None):
                    await team.aask("Write.", deadline=1 if who_gives_up == "the deadline" else None)
            team._team.log.commits.drain()
            assert not second.requests
            assert (await team.aask("Write on.", deadline=30)).agent == "b"
            assert states_agree(team, NEVER)


def test_an_agent_that_keeps_missing_a_short_deadline_loses_its_place():
    class Slow:
        async def complete(self, request):
            await asyncio.Event().wait()

    team = Team([Agent(Slow(), name="slow", bid=0), Agent(Adviser(FINE), name="quick", bid=1)], method=NEVER)
    asked = [team.ask("Write.", deadline=0.02).agents[0].name for _ in range(6)]
    assert asked[0] == "slow" and "quick" in asked


def test_one_askers_small_budget_is_not_held_against_a_dear_agent():
    agents = [Agent(Adviser(TIDY), name="cheap", bid=0.001), Agent(Adviser(FINE), name="dear", bid=0.002)]
    team = Team(agents, method=NEVER, care=1)
    team.feedback(team.decide("Write.", {"cheap": TIDY}).ref, correct=False)
    assert [team.ask("Write.", budget_per_question=most).agent for most in (1, 0.001, 1)] == [
        "dear",
        "cheap",
        "dear",
    ]


def test_a_program_that_ends_in_an_audit_is_charged_only_for_what_it_used(tmp_path):
    script = """
import sys, time
from weighin import Agent, Team
from weighin.plugins import variant
agents = [Agent(name, base_url=sys.argv[1], price={"input": 0, "output": 1000}) for name in "abc"]
team = Team(agents, method=variant("route", "audited", audits=100), budget=100, store="s.db")
team.ask("Write.")
sys.stdin.read()
"""
    with FakeProvider("Fine.", Stream(HANG), HANG) as provider:
        command = [sys.executable, "-c", script, provider.url]
        with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE):
            wait_until(lambda: len(provider.requests) == 2)
    with Team(
        [Agent("a", base_url=provider.url)], method=ALWAYS, budget=100, store=tmp_path / "s.db"
    ) as team:
        assert sum(report.cost for report in team.agents()) == pytest.approx(team._team.total_budget.spent())


@pytest.mark.parametrize("size", [2, 4])
def test_audits_alone_find_the_better_agent_and_keep_no_text(size, store):
    models = [Adviser(f"{TIDY} {number}", scores={"patch": 95}) for number in range(size)]
    models[1].reply = FINE
    with Team(seated(*models), method=ALWAYS, store=store) as team:
        decisions = team.run([f"Write note {number}." for number in range(15)], concurrency=1)
        assert {decision.usage.calls for decision in decisions} == {1}
        assert len(team.export()) == 15
        team._team.log.commits.drain()
        assert sum(each.asked for each in team.agents()) == sum(len(m.prompts("answer")) for m in models)
    with Team(seated(*models), method=ALWAYS, store=store) as team:
        assert team.agents()[0].name == team.ask("Write on.", care=0.4).agent == "birch"
        team.feedback(decisions[0].ref, correct=False)
    with Team(seated(*models), method=ALWAYS, store=store) as team:
        before = reputation_in(team, ALWAYS).exact().state
        team.forget(before="2999-01-01")
        assert reputation_in(team, ALWAYS).rebuild() == before and states_agree(team, ALWAYS)


async def test_an_audit_runs_after_the_reply_and_is_charged(tmp_path):
    release, purposes = asyncio.Event(), []

    class Slow(Adviser):
        async def complete(self, request):
            purposes.append(request.purpose)
            if len(purposes) > 1:
                await release.wait()
            return await super().complete(request)

    agents = seated(Slow(TIDY), Slow(FINE), Slow("Fine."), bid=0.01)
    with Team(agents, method=ALWAYS, budget=1, store=tmp_path / "s.db") as team:
        assert (await team.aask("Write a note.")).usage.cost == 0.01
        release.set()
        await team._team.background.finish()
        team._team.log.commits.drain()
    with Team(agents, method=ALWAYS, budget=1, store=tmp_path / "s.db") as team:
        assert purposes == ["answer", "answer", "rate"]
        assert [report.cost for report in team.agents()] == [0.01] * 3
        assert team._team.total_budget.spent() == pytest.approx(0.03)


@pytest.mark.parametrize("limit", ["budget", "budget_per_question"])
def test_no_audit_is_begun_that_a_budget_cannot_finish(limit):
    models = [Adviser(TIDY), Adviser(FINE), Adviser("Fine.")]
    with Team(seated(*models, bid=0.01), method=ALWAYS, **{limit: 0.025}) as team:
        team.ask("Write a note.")
    assert sum(len(model.requests) for model in models) == 1


@pytest.mark.parametrize("size", [2, 5])
def test_audits_are_occasional(size):
    models = [Adviser(f"Note {number}.") for number in range(size)]
    Team(seated(*models), method="route").run(
        [f"Write note {number}." for number in range(200)], concurrency=1
    )
    purposes = Counter(request.purpose for model in models for request in model.requests)
    assert purposes["rate"] and purposes.total() <= 1.5 * 200


async def test_an_asker_who_leaves_stops_the_call_and_pays_for_what_was_written(tmp_path):
    with FakeProvider(Stream("Some", " first", " words", HANG)) as provider:
        agents = [Agent("a", base_url=provider.url, price=PRICE)]
        with Team(agents, method="route", budget=10, store=tmp_path / "s.db") as team:
            asking = asyncio.create_task(
                team.aask("Write.", on_text=lambda text: "words" in text and asking.cancel())
            )
            await asyncio.wait([asking])
            assert await asyncio.to_thread(provider.left.wait, 30)
    with Team(agents, method="route", budget=10, store=tmp_path / "s.db") as team:
        [report] = team.agents()
        assert 0.003 <= report.cost == team._team.total_budget.spent() <= 0.008
        assert (report.availability, team.export()) == (None, [])
