from dataclasses import replace
from math import exp

import pytest

from tests.support.rounds import make_round, truth_of
from weighin.core import Proposal, Rating, Truth, vote
from weighin.methods.trust.drf import DRF

ANSWERS = {"a": "4", "b": "5", "c": "5"}
RATINGS = [
    ("b", "a", 0.9),
    ("c", "a", 0.7),
    ("a", "b", 0.2),
    ("c", "b", 0.6),
    ("a", "c", 0.1),
    ("b", "c", 0.5),
]
RATED = make_round(ANSWERS, ratings=RATINGS)


def reputations(state):
    return {agent: pytest.approx(record[0]) for agent, record in state.items()}


def test_the_best_rated_answer_beats_the_majority():
    weighing = DRF().weigh({}, RATED)
    assert weighing.weights == pytest.approx({"a": 0.8, "b": 0.4, "c": 0.3})
    assert weighing.winner == "4"
    assert weighing.confidence == pytest.approx(0.8 / (1.5 + 0.2))
    assert weighing.reasons["a"] == ("rated 80/100 by b and c",)


def test_reputable_raters_count_for_more():
    weights = DRF().weigh({"b": [0.9, 5], "c": [0.1, 5]}, RATED).weights
    assert weights["a"] == pytest.approx((0.9 * exp(0.9) + 0.7 * exp(0.1)) / (exp(0.9) + exp(0.1)))


def test_reputations_rise_and_fall_at_once():
    assert reputations(DRF().learn({}, RATED, None)) == {"a": 0.54, "b": 0.47, "c": 0.465}


def test_as_printed_perfect_ratings_give_two_thirds_and_the_worst_answer_costs_nothing():
    round = make_round(ANSWERS, ratings=[("b", "a", 1), ("c", "a", 1), ("a", "b", 0), ("c", "b", 0)])
    assert DRF(as_printed=True).weigh({}, round).weights["a"] == pytest.approx(2 / 3)
    assert DRF(as_printed=True).learn({}, round, None)["b"][0] == 0.5
    assert DRF().learn({}, round, None)["b"][0] == pytest.approx(0.45)


def test_self_ratings_are_ignored_and_outsiders_may_rate():
    round = make_round(ANSWERS, ratings=[("b", "b", 1.0), ("judge", "b", 0.2)])
    assert DRF().weigh({}, round).weights["b"] == pytest.approx(0.2)
    assert "judge" not in DRF().learn({}, round, None)


def test_each_layer_counts_equally():
    ratings = (Rating("b", "a", 0.2, 0), Rating("c", "a", 0.2, 0), Rating("b", "a", 1.0, 1))
    assert DRF().weigh({}, replace(RATED, ratings=ratings)).weights["a"] == pytest.approx(0.6)


def test_the_vote_settles_equal_scores():
    for seed in range(10):
        round = make_round(ANSWERS, ratings=[("judge", agent, 1.0) for agent in ANSWERS], seed=seed)
        assert DRF().weigh({}, round).winner == "5"


def test_the_weighted_vote_is_an_option():
    round = make_round(ANSWERS, ratings=[("j", "a", 0.9), ("j", "b", 0.6), ("j", "c", 0.6)])
    weighing = DRF(weighted_vote=True).weigh({}, round)
    assert (weighing.winner, vote(round, weighing.weights)) == (None, "5")


def test_without_ratings_reputation_votes_and_stays():
    state, round = {"a": [0.9, 3], "b": [0.2, 3], "c": [0.3, 3]}, make_round(ANSWERS)
    weighing = DRF().weigh(state, round)
    assert vote(round, weighing.weights) == "4"
    assert weighing.notes == ("no peer ratings: voted by reputation",)
    assert DRF().learn(state, round, None) == {"a": [0.9, 4], "b": [0.2, 4], "c": [0.3, 4]}


def test_one_survivor_is_unreviewed():
    round = make_round({"a": "4", "b": None}, ratings=[("b", "a", 1.0)])
    weighing = DRF().weigh({}, round)
    assert "unreviewed" in weighing.notes[0]
    assert weighing.confidence == 0.25
    assert reputations(DRF().learn({}, round, None)) == {"a": 0.5, "b": 0.5}


def test_agreeing_on_a_badly_rated_answer_is_not_confidence():
    round = make_round({"a": "4", "b": "4"}, ratings=[("a", "b", 0), ("b", "a", 0)])
    weighing = DRF().weigh({}, round)
    assert (weighing.winner, weighing.confidence) == ("4", 0)


def test_truth_replaces_the_score_where_it_is_known():
    assert reputations(DRF().learn({}, RATED, truth_of(RATED, "5"))) == {"a": 0.45, "b": 0.55, "c": 0.55}
    assert reputations(DRF().learn({}, RATED, Truth({"4": 0.0}))) == {"a": 0.45, "b": 0.47, "c": 0.465}


def test_an_unreadable_reply_falls_and_a_failed_call_only_counts_as_asked():
    silent = (Proposal("mute", "Hard to tell."), Proposal("down", error="timed out"))
    state = DRF().learn({}, replace(RATED, proposals=RATED.proposals + silent), None)
    assert (state["mute"], state["down"]) == ([0.45, 1], [0.5, 1])
