import asyncio
import json
import threading
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.provider import HANG, FakeProvider, completion, failure
from weighin import Agent, BudgetError, InputError, Team, WeighinError
from weighin.methods import PRESETS
from weighin.plugins import Method, Standing, Weighing

PRICE = {"input": 0, "output": 1000}  # a tenth of a cent a token


def saying(text, name, **settings):
    return Agent(lambda prompt: text, name=name, **settings)


def three(method="majority", **settings):
    return Team([saying("42", "a"), saying("It is 42.", "b"), saying("41", "c")], method=method, **settings)


def test_a_decision_says_who_said_what():
    decision = three().ask("What is 12 + 30?", format="math", id="7")
    assert (decision.id, decision.answer, decision.status) == ("7", "42", "ok")
    assert decision.confidence == pytest.approx(2 / 3)
    assert decision.text == {"a": "42", "b": "It is 42."}[decision.agent]
    assert [(vote.name, vote.answer) for vote in decision.agents] == [("a", "42"), ("b", "42"), ("c", "41")]
    assert (decision.usage.calls, decision.usage.cost) == (3, None)
    assert json.loads(json.dumps(decision.to_dict())) == decision.to_dict()


@pytest.mark.parametrize("method", [name for name in PRESETS if name != "codet"])
def test_every_method_answers_live(method):
    team = Team([saying("Answer: 42", name) for name in "abc"], method=method)
    assert team.ask("What is 12 + 30?", format="math").answer == "42"


async def test_sync_and_async_calls_work_inside_a_running_loop():
    team = three()
    assert team.ask("12 + 30?", format="math").answer == (await team.aask("12 + 30?", format="math")).answer


def test_an_async_agent_may_itself_ask_a_team():
    async def delegate(prompt):
        return three().ask("12 + 30?", format="math").answer

    assert Team([delegate]).ask("12 + 30?", format="math").answer == "42"


def test_agents_are_called_at_the_same_time():
    meeting = threading.Barrier(3, timeout=20)
    agents = [Agent(lambda prompt: (meeting.wait(), "yes")[1], name=name) for name in "abc"]
    assert Team(agents, method="majority").ask("All here?").status == "ok"


def test_an_agent_that_hangs_or_fails_costs_only_its_vote():
    with FakeProvider(HANG) as hung, FakeProvider(failure(404, "model retired")) as gone:
        agents = [saying("4", "a"), *(Agent(n, base_url=p.url) for n, p in [("hung", hung), ("gone", gone)])]
        decision = Team(agents, method="majority", timeout=2).ask("2 + 2?", format="math")
    notes = {vote.name: " ".join(vote.notes) for vote in decision.agents}
    assert (decision.answer, decision.status) == ("4", "degraded")
    assert "timed out" in notes["hung"]
    assert "404" in notes["gone"]
    assert "model retired" in notes["gone"]


@pytest.mark.parametrize("method", PRESETS)
def test_unreadable_replies_are_kept_and_teach_nothing(method):
    team = Team(method=method)
    decision = team.decide("Capital?", dict.fromkeys("abc", "Hard to tell."), choices=["Oslo", "Bern"])
    assert (decision.status, decision.answer, decision.agent, decision.confidence) == (
        "no_answer",
        None,
        None,
        0,
    )
    assert [vote.text for vote in decision.agents] == ["Hard to tell."] * 3
    fresh = PRESETS[method].standing({}, "a", "general").reputation
    assert {vote.reputation for vote in decision.agents} == {fresh}


def test_it_abstains_below_the_minimum_confidence():
    decision = three().ask("12 + 30?", format="math", min_confidence=0.9)
    assert (decision.status, decision.answer) == ("no_answer", None)
    assert "abstained" in decision.notes[-1]


answer_rows = st.lists(st.lists(st.sampled_from("ABC"), min_size=4, max_size=4), min_size=1, max_size=5)


@given(answer_rows, st.sampled_from(sorted(PRESETS)), st.permutations(range(4)), st.sampled_from("ABC"))
def test_neither_agent_order_nor_a_rows_own_truth_changes_its_decision(rows, method, order, truth):
    def last_decision(order, truth):
        with Team(method=method) as team:
            for number, row in enumerate(rows, 1):
                answers = {f"agent{place}": row[place] for place in order}
                told = truth if number == len(rows) else "A"
                decision = team.decide(f"q{number}", answers, choices=["x", "y", "z"], truth=told)
        weights = {vote.name: round(vote.weight, 9) for vote in decision.agents}
        return decision.answer, decision.agent, round(decision.confidence, 9), weights

    assert last_decision(order, truth) == last_decision(range(4), None)


def test_thumbs_down_blames_only_those_behind_the_answer():
    team = three("beta")
    team.feedback(team.ask("12 + 30?", format="math").id, correct=False)
    assert {r.name: r.reputation for r in team.agents()} == pytest.approx({"a": 1 / 3, "b": 1 / 3, "c": 0.5})


@pytest.mark.parametrize(
    ("format", "reply", "truth"),
    [("literal", "(1, 2)", (1, 2)), ("math", "7", 7), ("labels", "x, y", {"y", "x"})],
)
def test_a_truth_may_be_a_python_value(format, reply, truth):
    team = Team(method="beta")
    choices = ["x", "y", "z"] if format == "labels" else None
    team.feedback(team.decide("q", {"a": reply}, format=format, choices=choices).id, truth)
    assert team.agents()[0].reputation == pytest.approx(2 / 3)


def test_the_total_budget_holds_under_concurrency(store):
    with FakeProvider(completion("4", usage=(5, 10)), latency=0.01) as provider:
        agents = [Agent(name, base_url=provider.url, price=PRICE, max_tokens=20) for name in "abc"]

        async def crowd(teams):
            asks = (team.aask("2 + 2?", format="math") for team in teams for _ in range(10))
            return await asyncio.gather(*asks, return_exceptions=True)

        with (
            Team(agents, method="majority", store=store, budget=0.2) as one,
            Team(agents, method="majority", store=store, budget=0.2) as other,
        ):
            results = asyncio.run(crowd([one, other]))
    # Each call costs a cent and may cost two, so the twentieth is the first that cannot be covered.
    assert len(provider.requests) == 19
    assert sum(r.usage.cost for r in results if not isinstance(r, BudgetError)) == pytest.approx(0.19)


def test_a_questions_budget_leaves_out_the_agents_it_cannot_pay():
    with FakeProvider(completion("4", usage=(5, 20))) as provider:
        agents = [Agent(name, base_url=provider.url, price=PRICE, max_tokens=20) for name in "abc"]
        team = Team(agents, method="majority", budget_per_question=0.05)
        decision = team.ask("2 + 2?", format="math")
        with pytest.raises(BudgetError, match="raise the budget"):
            team.ask("2 + 2?", budget_per_question=0.001)
    assert (decision.answer, decision.status, len(provider.requests)) == ("4", "degraded", 2)


async def test_a_cancelled_question_is_charged_for_what_it_sent():
    with FakeProvider(HANG, completion("4", usage=(5, 1))) as provider:
        team = Team([Agent("a", base_url=provider.url, price=PRICE, max_tokens=20)], budget=0.04)
        asking = asyncio.create_task(team.aask("2 + 2?"))
        while not provider.requests:
            await asyncio.sleep(0.01)
        asking.cancel()
        assert (await team.aask("2 + 2?")).answer == "4"
        with pytest.raises(BudgetError, match=r"\$0.019 left"):
            await team.aask("2 + 2?")


def test_a_budget_refuses_an_unknown_price_before_paying_anyone():
    with FakeProvider() as provider:
        agents = [Agent("a", base_url=provider.url, price=PRICE), Agent("mystery-9", base_url=provider.url)]
        with pytest.raises(InputError, match="mystery-9"):
            Team(agents, budget=100).ask("Hello?")
    assert not provider.requests
    assert Team([saying("hi", "a", price=0)], budget=0).ask("Hello?").answer == "hi"


def test_an_agent_may_bid_or_decline():
    picky = saying("no", "picky", bid=lambda task: None if task.domain == "law" else 0.5)
    team = Team([saying("yes", "a", bid=0.25), picky], method="majority", budget=10)
    assert team.ask("Well?").usage.cost == 0.75
    decision = team.ask("Well?", domain="law")
    assert (decision.usage.cost, decision.notes) == (0.25, ("picky declined the task",))


def test_a_method_of_ones_own():
    @dataclass(frozen=True)
    class Longest:
        def weigh(self, state, round):
            return Weighing({p.agent: len(p.text) for p in round.proposals})

        def learn(self, state, round, truth):
            return state

        def standing(self, state, agent, domain):
            return Standing(0.5)

    team = Team(method=Method(Longest(), name="longest"))
    assert team.decide("q", {"a": "red", "b": "red", "c": "ultramarine"}).answer == "ultramarine"


def test_run_keeps_order_and_checks_every_row_first():
    calls = []
    team = Team([lambda prompt: calls.append(prompt) or prompt.split()[0]])
    with pytest.raises(InputError, match="row 2: prompt is missing"):
        team.run(["one", {"id": "x"}])
    assert not calls
    assert [decision.answer for decision in team.run(["one", {"prompt": "two"}, "one"])] == [
        "one",
        "two",
        "one",
    ]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Team([]), "1 to 1000 agents"),
        (lambda: Team("gpt-4o"), "must be a list"),
        (lambda: Team(method="majorty"), "did you mean 'majority'"),
        (lambda: Team(timeout=0), "timeout must be"),
        (lambda: Team(budget=float("nan")), "budget must be"),
        (lambda: three().ask(" "), "prompt is missing"),
        (lambda: three().ask("q", fromat="math"), "did you mean 'format'"),
        (lambda: three().ask("q", format="maths"), "did you mean 'math'"),
        (lambda: three().ask("q", choices="AB"), "choices must be a list"),
        (lambda: three().ask("q", id="a\0b"), "id must be one line"),
        (lambda: three().feedback("nope", "1"), "no decision with id 'nope'"),
        (lambda: three().decide("q", [{"agent": "a", "text": ""}] * 2), "answers twice"),
        (
            lambda: three().decide("q", {"a": "x"}, [{"rater": "b", "agent": "a", "score": 70}]),
            "from 0 to 1",
        ),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


class TestAnOutage:
    @pytest.fixture(autouse=True)
    def short_rests(self, monkeypatch):
        monkeypatch.setattr("weighin.providers.admission.FIRST_REST", 0.05)
        monkeypatch.setattr("weighin.batch.runner._LONGEST_PAUSE_SECONDS", 0.3)

    @staticmethod
    def down_for(calls):
        seen = []

        async def agent(prompt):
            seen.append(prompt)
            if len(seen) <= calls:
                raise ConnectionError("no network")
            return "yes"

        return Team([agent], method="majority"), seen

    def test_a_batch_waits_for_a_short_one(self):
        team, _ = self.down_for(9)
        decisions = team.run([f"Question {n}" for n in range(60)], concurrency=1)
        assert [each.answer for each in decisions] == [None] * 9 + ["yes"] * 51

    def test_a_batch_stops_at_a_long_one(self):
        team, seen = self.down_for(1000)
        with pytest.raises(WeighinError, match=r"every agent keeps failing.*no network"):
            team.run([f"Question {n}" for n in range(500)], concurrency=1)
        assert len(seen) < 20


def test_a_score_may_be_written_as_text():
    ratings = [{"rater": "a", "agent": "b", "score": "0.9"}, {"rater": "b", "agent": "a", "score": "0.2"}]
    assert Team(method="drf").decide("Which?", {"a": "tea", "b": "milk"}, ratings).answer == "milk"
