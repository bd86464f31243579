"""A question's deadline. Slow agents take far longer than it and quick ones far less, so no test races."""

import asyncio
import threading
import time
from dataclasses import dataclass, field

import pytest

from tests.support.cli import weighin, write_config
from tests.support.provider import HANG, FakeProvider, failure
from tests.support.server import server_thread
from weighin import Agent, InputError, Team, Usage
from weighin.batch.jobs import Job, placed
from weighin.config import Config
from weighin.engine.memory import Habit
from weighin.engine.question import question_from_row
from weighin.methods import PRESETS
from weighin.options import Options
from weighin.plugins import Method
from weighin.providers.admission import FAILURES
from weighin.providers.function import Function

DEADLINE = 0.5
NOTE = "stopped asking at the deadline of 0.5 s"
CUT_OFF = "timed out at the question's deadline"
SUM = {"prompt": "2 + 2?", "format": "math"}


class Scripted:
    """Hangs on the calls whose purpose it `stalls` on, and takes `seconds` over the rest."""

    def __init__(self, answer="4", stalls=(), seconds=0.0):
        self.answer, self.stalls, self.seconds, self.purposes = answer, stalls, seconds, []

    async def complete(self, request):
        self.purposes.append(request.purpose)
        await asyncio.sleep(3600 if request.purpose in self.stalls else self.seconds)
        return f"Answer: {self.answer}"


@dataclass(frozen=True)
class OneAtATime:
    deadline: float | None = None
    seen: list = field(default_factory=list, repr=False)

    def next_wave(self, rule, state, round, seats):
        self.seen.append((self.deadline, {seat.name: seat.seconds for seat in seats}))
        return [seats[0].name]


def team_of(models, **options):
    agents = [Agent(model, name=name, price=0) for name, model in zip("abcdef", models, strict=False)]
    return Team(agents, **{"method": "majority", "deadline": DEADLINE, **options})


def by(selector):
    return Method(PRESETS["majority"].trust, selector, name="waves")


@pytest.mark.parametrize("method", sorted(PRESETS.keys() - {"reflexion", "route"}))  # which ask only one
def test_every_method_answers_from_what_it_has(method):
    models = [Scripted(), Scripted(), Scripted(stalls=["answer"])]
    decision = team_of(models, method=method, care=1).ask(**SUM)
    assert (decision.answer, decision.status) == ("4", "degraded")
    assert decision.notes.count(NOTE) == 1
    assert {vote.name: vote.error for vote in decision.agents} == {"a": None, "b": None, "c": CUT_OFF}
    assert [model.purposes for model in models] == [["answer"]] * 3


def test_a_deadline_that_is_met_changes_nothing():
    one, other = (team_of([Scripted(), Scripted()], deadline=each).ask(**SUM, id="1") for each in (60, None))
    assert one == other and one.status == "ok"


def test_a_function_that_blocks_is_not_waited_for():
    release = threading.Event()
    try:
        decision = team_of([Scripted(), lambda prompt: release.wait(60)]).ask(**SUM)
    finally:
        release.set()
    assert (decision.answer, decision.agents[1].error) == ("4", CUT_OFF)


def test_waves_are_told_the_time_left_and_none_starts_after_it():
    selector, models = OneAtATime(), [Scripted(), Scripted(stalls=["answer"]), Scripted()]
    decision = team_of(models, method=by(selector)).ask(**SUM)
    left = [seconds for seconds, _ in selector.seen]
    assert DEADLINE >= left[0] > left[1] > left[-1] > 0
    assert [vote.name for vote in decision.agents] == ["a", "b"] and not models[2].purposes


def test_without_a_deadline_a_selector_keeps_its_own():
    selector = OneAtATime(deadline=7)
    team_of([Scripted()], method=by(selector), deadline=None).ask(**SUM)
    assert selector.seen[0][0] == 7


def test_a_debate_stops_in_the_round_that_was_cut_off():
    models = [Scripted("4"), Scripted("4"), Scripted("5", stalls=["debate"])]
    decision = team_of(models, rounds=3).ask(**SUM)
    assert [model.purposes for model in models] == [["answer", "debate"]] * 3
    assert (decision.answer, decision.agents[2].answer, decision.agents[2].error) == ("4", "5", CUT_OFF)


@pytest.mark.parametrize(
    ("method", "purpose"), [("dylan", "rate"), ("reflexion", "critique"), ("drf", "rate")]
)
def test_a_step_that_is_cut_off_leaves_the_answers_whole(method, purpose):
    models = [Scripted(answer, stalls=[purpose]) for answer in "456"]
    decision = team_of(models, method=method).ask(**SUM)
    assert decision.status == "ok" and NOTE in decision.notes
    assert not {"debate", "revise"} & {each for model in models for each in model.purposes}


def test_the_verifier_of_given_answers_is_cut_off():
    team = Team(verifier=Agent(Scripted(stalls=["verify"])), method="minirep", deadline=DEADLINE)
    decision = team.decide("2 + 2?", {"a": "4", "b": "4", "c": "5"})
    assert decision.answer == "4" and NOTE in decision.notes


def test_a_call_that_is_cut_off_is_billed_as_a_time_out_is(tmp_path):
    with FakeProvider(HANG) as provider:
        agents = [Agent("m", base_url=provider.url, price={"input": 1, "output": 1})]
        usages = []
        for limit in ("deadline", "timeout"):
            with Team(agents, store=tmp_path / limit, budget=1, **{limit: DEADLINE}) as team:
                usages.append(team.ask(**SUM).usage)
    assert usages[0] == usages[1] and usages[0].estimated and usages[0].cost


def test_a_call_that_was_still_queued_costs_nothing():
    with FakeProvider(HANG) as provider:
        agent = Agent("m", base_url=provider.url, price={"input": 1, "output": 1}, concurrency=1)
        with Team([agent], method="majority") as team:

            async def both():
                first = asyncio.create_task(team.aask(**SUM))
                while not provider.requests:
                    await asyncio.sleep(0.01)
                second = await team.aask(**SUM, deadline=0.05)
                first.cancel()
                return second

            decision = asyncio.run(both())
    assert (decision.agents[0].error, decision.usage.calls) == (CUT_OFF, 0)


def test_a_retry_beyond_the_deadline_is_not_waited_for():
    with FakeProvider(failure(429, headers={"Retry-After": "40"}), "Answer: 4") as provider:
        with Team([Agent("m", base_url=provider.url, price=0)], deadline=30) as team:
            decision = team.ask(**SUM)
        assert "429" in decision.agents[0].error and len(provider.requests) == 1


def test_an_agent_that_is_cut_off_again_and_again_does_not_rest():
    model = Scripted(stalls=["answer"])
    team = team_of([model], deadline=0.05)
    assert {team.ask(**SUM).agents[0].error for _ in range(FAILURES + 2)} == {CUT_OFF}
    model.stalls = ()
    assert team.ask(**SUM, deadline=60).answer == "4"


def test_being_cut_off_does_not_make_an_agent_look_quick(tmp_path):
    selector, model = OneAtATime(), Scripted(seconds=1)
    for deadline in (None, 0.05, 0.05):
        with team_of([model], method=by(selector), store=tmp_path / "db", deadline=deadline) as team:
            team.ask(**SUM)
            [report] = team.agents()
    before, after = (seats["a"] for _, seats in selector.seen[1:])
    assert after == before >= 1 and report.seconds >= 1


def test_an_agent_that_never_answers_in_time_is_seen_not_to_fit():
    selector = OneAtATime()
    team = team_of([Scripted(stalls=["answer"])], method=by(selector))
    team.ask(**SUM)
    team.ask(**SUM)
    assert selector.seen[-1][1]["a"] > DEADLINE
    assert Habit().outlasting(5).including(Usage(1), 0.1).seconds == pytest.approx(0.1)


def test_the_clock_starts_after_the_models_are_loaded(monkeypatch):
    load = Function.load
    monkeypatch.setattr(Function, "load", lambda self: time.sleep(2 * DEADLINE) or load(self))
    assert team_of([Scripted()]).ask(**SUM).status == "ok"


def test_each_row_of_a_batch_has_its_own_clock():
    rows = [{**SUM, "id": str(n)} for n in range(12)]
    decisions = team_of([Scripted(seconds=0.1)], deadline=1).run(rows, concurrency=1)
    assert {each.status for each in decisions} == {"ok"}


def test_a_deadline_does_not_make_finished_rows_cost_again():
    def fingerprint(**options):
        [job] = placed([Job(question_from_row(SUM))], Config(options=Options(**options)), "")
        return job.question.place.fingerprint

    assert fingerprint(deadline=5) == fingerprint()


@pytest.mark.parametrize("deadline", [0, -1, float("nan"), float("inf"), True, "5"])
def test_it_must_be_seconds_above_zero(deadline):
    with pytest.raises(InputError, match="deadline must be a number of seconds above 0"):
        team_of([Scripted()], deadline=deadline)


def test_the_config_and_a_flag_set_it(tmp_path):
    with FakeProvider(lambda body: HANG if body["model"] == "c" else "Answer: 4") as provider:
        write_config(tmp_path, provider.url, settings='method = "majority"\ndeadline = 1')
        for flags, seconds in (((), 1), (("--deadline", 1.5), 1.5)):
            [decision] = weighin("ask", "2 + 2?", "--json", *flags, cwd=tmp_path).rows
            assert decision["notes"] == [f"stopped asking at the deadline of {seconds} s"]


def test_a_request_sets_it():
    agents = [Agent(Scripted(), name="a"), Agent(Scripted(stalls=["answer"]), name="b")]
    with server_thread(agents) as server:
        reply = server.chat("2 + 2?", weighin={"deadline": DEADLINE, "format": "math"}).json()
        assert (reply["weighin"]["answer"], reply["weighin"]["notes"]) == ("4", [NOTE])
        assert server.chat(weighin={"deadline": 0}).status_code == 400
