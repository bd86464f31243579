"""What every trust rule must do. A new preset is tested here without being listed."""

import json
from dataclasses import replace
from math import isfinite
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.rounds import make_round, truth_of
from weighin.core import Truth, vote
from weighin.methods import PRESETS

# Presets that differ only in their steps share a rule, which is tested once.
METHODS = {repr(method.trust): (name, method) for name, method in reversed(PRESETS.items())}.values()
pytestmark = pytest.mark.parametrize("method", [pytest.param(method, id=name) for name, method in METHODS])

DOMAIN = "general"
seeds = st.integers(0, 2**32)
quickly = settings(max_examples=8)


def random_round(chance, team):
    """Some agents skip it, some are unreadable, some answers overlap, and some are rated."""
    asked = chance.sample(team, chance.randint(1, len(team)))
    answers = {agent: chance.choice(["w", "w", "w", "x", "x", "y", "z", None]) for agent in asked}
    voters = [agent for agent in asked if answers[agent]]
    pairs = [(rater, agent) for rater in asked[:4] for agent in voters if rater != agent]
    return make_round(
        answers,
        ratings=[(*pair, chance.random()) for pair in pairs] if chance.random() < 0.6 else (),
        groups=dict.fromkeys(team[:2], "twins"),
        prompt=str(chance.random()),
        closeness={"y": {"z": 0.4}, "z": {"y": 0.4}} if {"y", "z"} <= set(answers.values()) else {},
    )


def random_truth(chance, round):
    """None, the right answer, partial credit, or a thumbs down."""
    keys = sorted(set(round.votes.values()))
    partial_credit = Truth({key: chance.random() for key in keys})
    return chance.choice([None, truth_of(round, "w"), partial_credit, Truth(dict.fromkeys(keys[:1], 0.0))])


def history(seed, size=10, length=12):
    chance, team = Random(seed), [f"agent {i}" for i in range(size)]
    rounds = [random_round(chance, team) for _ in range(length)]
    return [(round, random_truth(chance, round)) for round in rounds if round.votes]


def replay(method, events):
    """The state before each round, with that round and its truth."""
    state = {}
    for round, truth in events:
        yield state, round, truth
        state = method.learn(state, round, truth)


def reputations(method, state, agents):
    return [method.standing(state, agent, DOMAIN).reputation for agent in agents]


def shares(method, state, round):
    weights = method.weigh(state, round).weights
    return [weights.get(agent, 0.0) / (sum(weights.values()) or 1) for agent in round.votes]


def assert_sound(method, state, round):
    weighing = method.weigh(state, round)
    assert all(isfinite(weight) and weight >= 0 for weight in weighing.weights.values())
    assert {agent for agent, weight in weighing.weights.items() if weight} <= set(round.votes)
    for agent in round.votes:
        assert not isinstance(weighing.reasons[agent], str)
        assert any(weighing.reasons[agent])
    assert (weighing.winner or vote(round, weighing.weights)) in round.votes.values()
    assert weighing.confidence is None or 0 <= weighing.confidence <= 1
    for agent in [*round.votes, "a stranger"]:
        standing = method.standing(state, agent, DOMAIN)
        assert 0 <= standing.reputation <= 1
        assert standing.rounds >= 0
        assert all(0 <= value <= 1 for value in standing.lockstep.values())


@quickly
@given(seeds, st.integers(1, 12))
def test_weights_are_sound_while_agents_join_leave_and_skip(method, seed, size):
    for state, round, _ in replay(method, history(seed, size)):
        assert_sound(method, state, round)


def test_a_team_of_a_hundred(method):
    everyone = make_round({f"agent {i}": "wxyz"[i % 4] for i in range(100)})
    for state, round, _ in replay(method, [(everyone, None), *history(0, 100, 3), (everyone, None)]):
        assert_sound(method, state, round)


@pytest.mark.parametrize("right", ["x", "neither", None])
def test_a_long_unchanging_run_stays_sound(method, right):
    round = make_round({"a": "x", "b": "x", "c": "y"})
    *_, (state, _, _) = replay(method, [(round, right and truth_of(round, right))] * 300)
    assert_sound(method, state, round)


@quickly
@given(seeds)
def test_rules_are_pure_and_their_state_survives_json(method, seed):
    for state, round, truth in replay(method, history(seed)):
        before = json.dumps(state, allow_nan=False), repr(round), repr(truth)
        stored = json.loads(before[0])
        assert stored == state
        assert method.weigh(state, round) == method.weigh(stored, round)
        assert method.learn(state, round, truth) == method.learn(stored, round, truth)
        assert (json.dumps(state), repr(round), repr(truth)) == before


def assert_alike(method, events, others, rename=lambda agent: agent):
    for (state, round, _), (twin, other, _) in zip(
        replay(method, events), replay(method, others), strict=True
    ):
        names = [rename(agent) for agent in round.votes]
        assert reputations(method, twin, names) == pytest.approx(reputations(method, state, round.votes))
        twin_shares = dict(zip(other.votes, shares(method, twin, other), strict=True))
        assert [twin_shares[name] for name in names] == pytest.approx(shares(method, state, round))


@quickly
@given(seeds)
def test_the_order_of_agents_does_not_matter(method, seed):
    events = history(seed)
    backwards = [(replace(r, proposals=r.proposals[::-1], ratings=r.ratings[::-1]), t) for r, t in events]
    assert_alike(method, events, backwards)


@quickly
@given(seeds)
def test_names_do_not_matter(method, seed):
    # Names may settle a tie. Five agents all get seats, and with full truth no tied vote is learned from.
    events = [(round, truth_of(round, "w")) for round, _ in history(seed, size=5)]
    awkward = ["weights", "a|b", "a,b", "*", "Ünï 代理"]
    names = {f"agent {i}": name for i, name in enumerate(awkward)}

    def renamed(round):
        return replace(
            round,
            proposals=tuple(replace(p, agent=names[p.agent]) for p in round.proposals),
            ratings=tuple(replace(r, rater=names[r.rater], agent=names[r.agent]) for r in round.ratings),
        )

    assert_alike(method, events, [(renamed(round), truth) for round, truth in events], names.get)


def test_a_tie_does_not_favour_the_first_agent(method):
    rounds = [make_round({"a": "x", "b": "y"}, prompt=str(task)) for task in range(100)]
    weighings = [method.weigh({}, round) for round in rounds]
    winners = [w.winner or vote(round, w.weights) for w, round in zip(weighings, rounds, strict=True)]
    assert 30 < winners.count("x") < 70


def test_a_round_with_no_votes_teaches_nothing(method):
    *_, (state, _, _) = replay(method, history(1))
    silence = make_round({"agent 0": None, "agent 1": None})
    assert method.learn(state, silence, None) == method.learn(state, silence, Truth({})) == state


def test_an_agent_alone_earns_nothing_without_truth(method):
    *_, (state, _, _) = replay(method, [(make_round({"a": "x"}), None)] * 5)
    assert reputations(method, state, "a") == reputations(method, {}, "a")


def test_a_thumbs_down_does_not_reward_the_agents_it_blames(method):
    round = make_round({"a": "x", "b": "x", "c": "y"})
    *_, (state, _, _) = replay(method, [(round, Truth({"x": 0.0}))] * 5)
    assert reputations(method, state, "a") <= reputations(method, {}, "a")


@quickly
@given(st.integers(1, 5), st.integers(1, 5), st.integers(1, 12), st.booleans())
def test_with_truth_the_right_never_rank_under_the_wrong(method, good, bad, tasks, collude):
    right = {f"good {i}": "right" for i in range(good)}
    wrong = {f"bad {i}": "wrong" if collude else f"wrong {i}" for i in range(bad)}
    round = make_round(right | wrong)
    *_, (state, _, _) = replay(method, [(round, truth_of(round, "right"))] * (tasks + 1))
    assert min(reputations(method, state, right)) >= max(reputations(method, state, wrong))


def test_truth_separates_the_right_from_a_wrong_majority(method):
    round = make_round({"a": "right", "b": "right", "c": "wrong", "d": "wrong", "e": "wrong"})
    *_, (state, _, _) = replay(method, [(round, truth_of(round, "right"))] * 10)
    assert reputations(method, state, "a") > reputations(method, state, "c")
