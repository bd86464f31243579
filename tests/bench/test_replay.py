from dataclasses import dataclass, field, replace

import pytest

from tests.support.recordings import SKILLS, one_task
from weighin.bench.datasets.graded import load_dataset
from weighin.bench.replay import BEST_AGENT, HONEST_VOTE, PLAIN_VOTE, references, replay
from weighin.bench.streams import make_stream
from weighin.methods import Method, find_method
from weighin.methods.steps.risk import assess_risk
from weighin.methods.trust.majority import Majority


@dataclass(frozen=True)
class Spy(Majority):
    """The plain vote, asking one agent at a time until it has three."""

    lessons: list = field(default_factory=list)
    views: list = field(default_factory=list)

    def learn(self, state, round, truth):
        self.lessons.append((round, truth))
        return state

    def next_wave(self, rule, state, round, seats):
        self.views.append(round)
        return [seats[0].name] if len(round.proposals) < 3 else []


@pytest.fixture
def stream(dataset):
    return make_stream(dataset, list(SKILLS), kind="optimized", dishonest=[0, 1, 2])


def test_truth_comes_only_after_the_decision(stream):
    method = find_method("beta")
    honest = replay(method, stream, truth=1)
    cases = list(stream.cases)
    cases[30] = replace(cases[30], grades={agent: 1 - grade for agent, grade in cases[30].grades.items()})
    changed = replay(method, replace(stream, cases=cases), truth=1)
    assert changed.confidence[:31] == honest.confidence[:31]
    assert changed.confidence[31:] != honest.confidence[31:]


def test_a_share_of_truth_is_fed_back(stream):
    def told(share):
        spy = Spy()
        replay(Method(spy), stream, truth=share)
        return {round.task.id for round, truth in spy.lessons if truth is not None}

    assert told(0) == set() < told(0.2) < told(0.6) < told(1)
    assert len(told(1)) == 60


def test_a_schedule_sees_the_confidence_and_withholds_feedback(stream):
    spy = Spy()
    run = replay(Method(spy), stream, truth=1, schedule=lambda sure: len(sure) <= 5 or sure[-1] < 0.7)
    told = [truth is not None for _, truth in spy.lessons]
    assert told == [position < 5 or sure < 0.7 for position, sure in enumerate(run.confidence)]
    assert 5 < sum(told) < len(told)


def test_a_recorded_debate_keeps_its_earlier_layers(stream):
    spy, (first, second, *_) = Spy(), stream.cases
    debated = replace(first.round, earlier=(second.round.proposals,), rounds=1)
    replay(Method(spy), replace(stream, cases=[replace(first, round=debated)]))
    assert [(round.layers, round.rounds) for round, _ in spy.lessons] == [(debated.layers, 1)]


def test_live_replay_hears_and_pays_only_those_asked(stream):
    spy = Spy()
    run = replay(Method(spy, spy, (assess_risk,)), stream, truth=1, live=True)
    assert (set(run.calls), set(run.tokens)) == ({3}, {45})
    assert run.costs == pytest.approx([0.003] * 60)
    assert [len(view.proposals) for view in spy.views[:4]] == [0, 1, 2, 3]
    assert not any(view.ratings or view.signals for view in spy.views)
    for round, truth in spy.lessons:
        assert truth.grades.keys() == set(round.votes.values())
        assert round.signals["risk"].keys() == round.votes.keys()
        assert not round.ratings


def test_ratings_are_paid_for_by_a_live_method_that_uses_them(stream):
    assert set(replay(find_method("drf"), stream, live=True).calls) == {6}


def test_truth_lowers_the_reputation_of_liars(stream):
    run = replay(find_method("beta"), stream, truth=1, track=True)
    last = {agent: history[59] for agent, history in run.reputation.items()}
    assert max(last[a] for a in stream.dishonest) < min(last[a] for a in stream.honest)


def test_the_references_know_who_is_honest(stream):
    runs = references(stream)
    best = next(agent for agent, model in stream.models.items() if model == "m3")
    assert sum(runs[HONEST_VOTE].correct) > sum(runs[PLAIN_VOTE].correct)
    assert sum(runs[BEST_AGENT].correct) >= sum(case.grades[best] for case in stream.cases)
    assert [run.calls[0] for run in runs.values()] == [8, 5, 1]


@pytest.mark.parametrize(("gold", "f1"), [(["joy"], 1), (["joy", "fear"], 2 / 3)])
def test_labels_are_graded_as_voted_even_if_nobody_gave_that_set(tmp_path, gold, f1):
    replies = {"a": "joy, fear", "b": "joy, grief", "c": "joy, pride"}
    folder = one_task(
        tmp_path, replies, format="labels", choices=["joy", "fear", "grief", "pride"], gold=gold
    )
    run = replay(find_method("majority"), make_stream(load_dataset(folder), list(replies)))
    assert run.scores == [pytest.approx(f1)]
    assert run.correct == [f1 == 1]
