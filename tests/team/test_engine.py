"""What the engine learns of cost, what it makes of an answer in parts, and what it tells listeners."""

import json
from contextlib import closing
from random import Random

import pytest

from tests.support.stores import record_in
from weighin import Agent, Team, Usage
from weighin.config import Config
from weighin.core.events import Asked, Called, Decided, Replied, Returned
from weighin.engine.question import question_from_row
from weighin.options import Options
from weighin.orchestrator import Orchestrator
from weighin.plugins import Method, Reply
from weighin.team import OptionArguments

EMOTIONS = {"format": "labels", "choices": ["joy", "grief", "fear", "love"]}
OVERLAPPING = {"a": "joy, grief", "b": "joy, fear", "c": "joy, love"}


def writes(tokens, **options):
    reply = Reply("Answer: 4", Usage(1, 10, tokens, None))
    return Agent(lambda prompt: reply, price={"input": 1, "output": 1}, **options)


def test_each_agents_length_and_latency_are_learned_and_kept(store):
    class Spy:
        def next_wave(self, rule, state, round, seats):
            self.seats = seats
            return [seat.name for seat in seats]

    spy, agents = Spy(), [writes(50, name="brief"), writes(8000, name="wordy")]
    for expected in ([300, 300], [50, 8000]):
        with Team(
            agents, store=store, method=Method(Options("majority").tuned_method.trust, spy, name="m")
        ) as team:
            team.ask("2 + 2?", format="math")
        assert [seat.cost * 1e6 for seat in spy.seats] == pytest.approx(expected, abs=40)
    assert all(seat.seconds is not None for seat in spy.seats)


def test_an_agent_keeps_the_number_of_its_wave_through_a_debate(tmp_path):
    class TwoThenOne:
        def next_wave(self, rule, state, round, seats):
            return [seat.name for seat in seats][-2:]

    method = Method(Options("majority").tuned_method.trust, TwoThenOne(), name="m")
    store = str(tmp_path / "weighin.db")
    with Team([writes(5, name=name) for name in "abc"], store=store, method=method, rounds=1) as team:
        team.ask("2 + 2?", format="math", id="sum")
        layers = record_in(team, "sum").round.layers
    assert [[proposal.wave for proposal in layer] for layer in layers] == [[1, 0, 0]] * 2


def test_auto_leaves_the_wordy_alone_where_the_brief_will_do():
    team = Team([writes(tokens, name=f"{tokens}-{n}") for tokens in (50, 8000) for n in range(3)])
    decisions = [team.ask(f"{n}: 2 + 2?", format="math") for n in range(80)]
    asked = [vote.name for decision in decisions[40:] for vote in decision.agents]
    assert sum(name.startswith("8000") for name in asked) < len(asked) / 10


def test_an_answer_in_parts_is_what_is_said_and_what_is_graded():
    team = Team(method="beta")
    decision = team.decide("How does it feel?", OVERLAPPING, **EMOTIONS)
    assert (decision.answer, decision.text) == (["joy"], "joy")
    team.feedback(decision.id, correct=True)
    assert set(record_in(team, decision.id).feedback.grades.values()) == {0.5}
    team.feedback(decision.id, correct=False)
    assert {report.reputation for report in team.agents()} == {0.5}


def test_a_member_who_gave_the_answer_in_parts_speaks_for_it():
    replies = {"a": "joy, grief", "b": "joy, grief", "c": "Only joy", "d": "joy, fear", "e": "joy, love"}
    decision = Team(method="majority").decide("How does it feel?", replies, **EMOTIONS)
    assert (decision.answer, decision.agent, decision.text) == (["joy"], "c", "Only joy")


def test_a_json_team_that_is_always_right_grows_sure():
    team, chance = Team(), Random(0)
    for number in range(200):
        truth = dict.fromkeys("xyz", number)
        slips = zip("abc", chance.sample("xyz", 3), strict=True)
        replies = {agent: json.dumps(truth | {field: -1}) for agent, field in slips}
        decision = team.decide(f"q{number}", replies, format="json", truth=truth)
        assert decision.answer == truth
    assert decision.confidence > 0.9


async def test_listeners_hear_each_step_in_order():
    heard = []
    with closing(Orchestrator(Config((writes(1, name="a"),), Options("majority")))) as team:
        record = await team.answer(question_from_row({"prompt": "2 + 2?"}), listener=heard.append)
    assert [type(event) for event in heard] == [Asked, Called, Returned, Replied, Decided]
    assert (heard[0].agent, heard[3].proposal.text, heard[4].record) == ("a", "Answer: 4", record)


def test_team_takes_exactly_the_declared_options():
    assert list(OptionArguments.__annotations__) == list(Options.specs())
