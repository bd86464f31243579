from collections import Counter

import pytest

from tests.support.rounds import make_round
from weighin import Agent, InputError, Team
from weighin.core import Seat
from weighin.methods.selection.ucb import UpperBound
from weighin.methods.trust.drf import DRF


def chosen(state, costs, *, answers=None, seed=0, **settings):
    seats = [Seat(name, cost=cost) for name, cost in costs.items()]
    return UpperBound(**settings).next_wave(DRF(), state, make_round(answers or {}, seed=seed), seats)


def test_a_worked_example():
    # Bounds: a 0.56 + 0.00 + 0.68 = 1.24, b 0.42 + 0.15 + 0.68 = 1.25, c 0.07 + 0.15 + 0.96 = 1.18.
    state = {"a": [0.8, 16], "b": [0.6, 16], "c": [0.1, 8]}
    assert chosen(state, {"a": 2, "b": 1, "c": 1}) == ["b", "a", "c"]


def test_as_printed_prefers_the_dear_agent():
    state, costs = {"cheap": [0.5, 4], "dear": [0.5, 4]}, {"cheap": 1, "dear": 9}
    assert chosen(state, costs, k=1) == ["cheap"]
    assert chosen(state, costs, k=1, as_printed=True) == ["dear"]


def test_an_unknown_cost_is_not_free():
    assert chosen({}, {"cheap": 1, "unknown": None, "dear": 9}) == ["cheap", "unknown", "dear"]


def test_unseen_agents_go_first_in_no_fixed_order():
    firsts = {chosen({"a": [0.8, 1]}, dict.fromkeys("abc"), k=1, seed=seed)[0] for seed in range(20)}
    assert firsts == {"b", "c"}


def test_trusted_agents_are_seated_first_and_sometimes_yield_a_seat():
    state = {"a": [0.99, 90], "b": [0.95, 90], "c": [0.91, 90], "d": [0.3, 1]}
    teams = Counter("".join(chosen(state, dict.fromkeys(state), k=2, seed=seed)) for seed in range(300))
    assert set(teams) == {"ab", "ad"}
    assert 15 < teams["ad"] < 50


def test_a_newcomer_gets_a_seat_among_the_trusted():
    assert chosen({"a": [0.99, 9], "b": [0.95, 9]}, dict.fromkeys("abc"), k=2) == ["a", "c"]


def test_others_are_asked_only_if_nobody_answered():
    assert chosen({}, {"c": 1}, answers={"a": None, "b": None}) == ["c"]
    assert chosen({}, {"c": 1}, answers={"a": "4", "b": None}) == []
    assert chosen({}, {}, answers={"a": None}) == []


def test_the_k_option_sets_how_many_are_asked():
    team = Team([Agent(lambda prompt: "4", name=name) for name in "abcde"], method="drf")
    assert [len(team.ask("What is 2 + 2?", k=k).agents) for k in (None, 2, 4)] == [3, 2, 4]


@pytest.mark.parametrize(
    ("part", "name", "value"),
    [
        (UpperBound, "k", 0),
        (UpperBound, "exploration", -1),
        (UpperBound, "trusted", 90),
        (DRF, "pass_mark", 60),
    ],
)
def test_a_setting_out_of_range_is_named(part, name, value):
    with pytest.raises(InputError, match=f"{name} must be"):
        part(**{name: value})
