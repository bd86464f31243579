"""Each baseline against a worked example or an independent implementation."""

from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openskill.models import ThurstoneMostellerFull

from tests.support.rounds import make_round, truth_of
from weighin.core import InputError, Truth, vote
from weighin.methods.trust import trueskill
from weighin.methods.trust.babylon import Babylon
from weighin.methods.trust.beta import Beta
from weighin.methods.trust.eigentrust import EigenTrust
from weighin.methods.trust.random_k import RandomK
from weighin.methods.trust.single_metric import SingleMetric
from weighin.methods.trust.trueskill import TrueSkill

TEN = list("abcdefghij")
RANKING = [SingleMetric, Beta, EigenTrust, TrueSkill, Babylon]


def after(rule, *answer_sets):
    state = {}
    for answers in answer_sets:
        round = make_round(answers)
        state = rule.learn(state, round, truth_of(round, "right"))
    return state


def reputation_after(rule, grades):
    state = {}
    for grade in grades:
        state = rule.learn(state, make_round({"a": "x"}), Truth({"x": grade}))
    return rule.standing(state, "a", "general").reputation


@pytest.mark.parametrize(
    ("rule", "grades", "expected"),
    [
        (SingleMetric(), [1, 0, 0.5, 1], 2.5 / 4),
        (Beta(), [1] * 7 + [0], 0.8),  # the mean of Beta(8, 2)
        (Beta(forgetting=0.5), [1, 1, 0], (0.75 + 1) / (0.75 + 1 + 2)),
        (Babylon(), [1, 0.6, 0.2, 0, 1], 0.4 * 3 / 5 + 0.4 * 2.8 / 5 + 0.2 * 5 / 50),
        (Babylon(), [1] * 80, 1.0),
    ],
)
def test_worked_examples(rule, grades, expected):
    assert reputation_after(rule, grades) == pytest.approx(expected)


def test_eigentrust_is_the_limit_of_the_papers_iteration():
    state = after(
        EigenTrust(),
        {"a": "right", "b": "right", "c": "right", "d": "wrong"},
        {"a": "right", "b": "right", "c": "wrong", "d": "wrong"},
    )
    local = [[0, 2 / 3, 1 / 3, 0], [2 / 3, 0, 1 / 3, 0], [1 / 2, 1 / 2, 0, 0], [1 / 4] * 4]
    trust = [1 / 4] * 4
    for _ in range(200):
        trust = [0.85 * sum(local[i][j] * trust[i] for i in range(4)) + 0.15 / 4 for j in range(4)]
    assert [EigenTrust().score(state, agent) / 4 for agent in "abcd"] == pytest.approx(trust)


@given(
    st.lists(
        st.tuples(st.floats(-8, 8), st.floats(0.5, 8), st.sampled_from([0, 0.5, 1])), min_size=2, max_size=6
    )
)
def test_trueskill_is_the_mean_of_openskills_head_to_head_updates(players):
    model = ThurstoneMostellerFull(beta=trueskill.BETA, tau=trueskill.TAU, epsilon=trueskill.DRAW_MARGIN)
    state = {str(i): [mu, sigma**2, 0] for i, (mu, sigma, _) in enumerate(players)}
    quality = {str(i): grade for i, (_, _, grade) in enumerate(players)}
    learned = TrueSkill().update(state, make_round({}), quality)

    for i, one in enumerate(players):
        results = [
            model.rate([[model.rating(*one[:2])], [model.rating(*other[:2])]], ranks=[-one[2], -other[2]])[0][
                0
            ]
            for other in players[:i] + players[i + 1 :]
        ]
        expected = [fmean(r.mu for r in results), fmean(r.sigma**2 for r in results), 1]
        assert learned[str(i)] == pytest.approx(expected, abs=1e-6)


def test_trueskill_recovers_from_a_misleading_first_task():
    fluke = {agent: "right" if agent in "abcde" else "wrong" for agent in TEN}
    usual = {agent: "wrong" if agent in "abcde" else "right" for agent in TEN}
    state = after(TrueSkill(), fluke, usual, usual, usual)
    assert TrueSkill().score(state, "j") > TrueSkill().score(state, "a")


@pytest.mark.parametrize("right", ["a", "ab"])
def test_trueskill_survives_an_upset_beyond_floating_point(right):
    round = make_round({agent: "right" if agent in right else "wrong" for agent in "ab"})
    learned = TrueSkill().learn({"a": [-500, 1, 9], "b": [500, 1, 9]}, round, truth_of(round, "right"))
    assert -500 < learned["a"][0] < learned["b"][0] < 500


@pytest.mark.parametrize("kind", RANKING)
def test_the_three_worst_of_ten_lose_their_seats_and_can_win_them_back(kind):
    rule = kind()
    bad_start = {agent: "wrong" if agent in "abc" else "right" for agent in TEN}
    weighing = rule.weigh(after(rule, *[bad_start] * 3), make_round(bad_start))
    assert set(weighing.weights) == set("defghij")
    assert "not in the top 7" in weighing.reasons["a"][0]

    turned = {agent: "wrong" if agent in "hij" else "right" for agent in TEN}
    state = after(rule, *[bad_start] * 3, *[turned] * 12)
    assert set(rule.weigh(state, make_round(turned)).weights) == set("abcdefg")


@pytest.mark.parametrize("kind", RANKING)
def test_two_proven_agents_outvote_three_that_are_always_wrong(kind):
    answers = {"a": "right", "b": "right", "c": "wrong", "d": "wrong", "e": "wrong"}
    round = make_round(answers)
    assert vote(round, kind().weigh(after(kind(), *[answers] * 10), round).weights) == "right"


@pytest.mark.parametrize("kind", [RandomK, *RANKING])
def test_equals_share_the_seats_evenly(kind):
    seats = Counter()
    for task in range(400):
        seats.update(kind().weigh({}, make_round(dict.fromkeys(TEN, "x"), prompt=str(task))).weights.keys())
    assert seats.total() == 7 * 400
    assert all(245 < seats[agent] < 315 for agent in TEN)


@pytest.mark.parametrize(
    "build",
    [lambda: RandomK(0), lambda: Beta(k=0), lambda: Beta(forgetting=2), lambda: EigenTrust(pre_trust=0)],
)
def test_senseless_settings_are_refused(build):
    with pytest.raises(InputError, match="must be"):
        build()
