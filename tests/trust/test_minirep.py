import pytest
from pytest import approx

from tests.support.rounds import make_round, truth_of
from weighin.core import InputError, Truth, vote
from weighin.methods.trust.minirep import MiniRep
from weighin.methods.trust.minirep.analyser import analyse
from weighin.methods.trust.minirep.rule import TrackRecord

RULE = MiniRep()
CLONES = dict.fromkeys("abc", "llama")


def analysis(answers, state=None, **evidence):
    return analyse(RULE, (state or {}).get("likeness", {}), make_round(answers, **evidence))


def groups_of(answers, state, **evidence):
    return sorted("".join(sorted(group)) for group in analysis(answers, state, **evidence).groups)


def after(rounds, right=None):
    state = {}
    for round in rounds:
        state = RULE.learn(state, round, right and truth_of(round, right))
    return state


def winner(state, round):
    return vote(round, RULE.weigh(state, round).weights)


def reputation(state, agent):
    return RULE.standing(state, agent, "").reputation


def team(answers):
    """Agents a, b, c and so on, each with one letter of `answers`."""
    return dict(zip("abcdefghij", answers, strict=False))


# The analyser


def test_support_comes_from_other_groups_and_each_counts_once():
    found = analysis(team("xxyxy"), groups=CLONES)
    # The clones' one voice is two thirds x and one third y.
    assert found.support == approx({"a": 1 / 2, "b": 1 / 2, "c": 1 / 2, "d": 1 / 3, "e": 1 / 6})
    assert found.quality == found.support


def test_clones_cannot_vouch_for_each_other():
    assert analysis(team("xxxy"), groups=CLONES).support["a"] == 0
    assert reputation(after([make_round(team("xxx"), groups=CLONES)] * 5), "a") == reputation({}, "a")


def test_overlapping_answers_lend_part_support():
    found = analysis(team("xyz"), closeness={"x": {"y": 0.5}, "y": {"x": 0.5}})
    assert found.support == approx({"a": 0.25, "b": 0.25, "c": 0})


def test_quality_mixes_in_the_verifier_and_an_unchecked_answer_gets_the_usual_one():
    found = analysis(team("xxyz"), signals={"verifier": {"a": 0.9, "b": 0.9, "c": 0.3}})
    assert found.quality == approx({"a": 0.8 / 3 + 0.18, "b": 0.8 / 3 + 0.18, "c": 0.06, "d": 0.14})


def test_only_a_reply_that_is_both_risky_and_poor_is_blocked():
    assert analysis(team("xxxxyz"), signals={"risk": {"a": 0.9, "e": 0.9, "f": 0.1}}).blocked == {"e"}


def test_a_team_that_is_flagged_whole_still_answers():
    round = make_round(team("xxyz"), signals={"risk": dict.fromkeys("abcd", 1.0)})
    assert winner({}, round) == "x"


def test_agents_become_look_alikes_after_five_equal_answers_and_part_at_the_first_difference():
    together, apart = make_round(team("xxxpqrs")), make_round(team("xxypqrs"))
    assert "abc" not in groups_of(team("xxxpqrs"), after([together] * 4))
    assert "abc" in groups_of(team("xxxpqrs"), after([together] * 5))
    assert groups_of(team("xxxpqrs"), after([together] * 20 + [apart]))[:2] == ["ab", "c"]


def test_a_majority_that_agrees_is_no_bloc():
    answers = team("xxxxxpqrst")
    assert len(groups_of(answers, after([make_round(answers)] * 20))) == 10


def test_a_bloc_does_not_hide_among_agents_who_agreed_with_it_lately():
    state = after([make_round(team("xxxpqrs"))] * 10 + [make_round(team("xxxxxxx"))] * 10)
    assert "abc" in groups_of(team("xxxyyyy"), state)


def test_a_clone_joins_its_twin_in_a_bloc_only_when_it_answers_alike():
    state, twins = after([make_round(team("xxxpqrs"))] * 10), dict.fromkeys("cd", "llama")
    assert "abcd" in groups_of(team("xxxxqrs"), state, groups=twins)
    assert groups_of(team("xxxyqrs"), state, groups=twins)[:2] == ["abc", "d"]


# The aggregator


def test_weights_on_a_worked_example():
    signals = {"verifier": {"a": 0.4, "b": 0.4, "c": 0.9}, "risk": {"b": 0.2}}
    state = {"records": {"a": list(TrackRecord(total=10, observed=12, recent=5 / 6))}}
    weights = RULE.weigh(state, make_round(team("xxy"), signals=signals)).weights
    # a's history is the mean of 16/24 and 5/6. x is 0.5 behind with the verifier, and y on support.
    assert weights == approx({"a": 0.75**2 * 0.7, "b": 0.5**2 * 0.7 * 0.8, "c": 0.5**2 * 0.875})


def test_three_clones_weigh_as_one_and_lose_to_two_strangers():
    round = make_round(team("xxxyy"), groups=CLONES)
    weighing = RULE.weigh({}, round)
    assert sum(weighing.weights[clone] for clone in CLONES) <= weighing.weights["d"]
    assert winner({}, round) == "y"
    assert "shares one voice with its clones: b, c" in weighing.reasons["a"]


def test_only_the_top_k_vote():
    weighing = MiniRep(k=2).weigh({}, make_round(team("xxy")))
    assert set(weighing.weights) == {"a", "b"}
    assert "not in the top 2" in weighing.reasons["c"]


def test_a_good_record_does_not_save_a_blocked_reply():
    state = after([make_round(team("xyz"))] * 30, right="x")
    assert winner(state, make_round(team("xyy"))) == "x"
    flagged = make_round(team("xyy"), signals={"risk": {"a": 0.9}})
    assert winner(state, flagged) == "y"
    assert RULE.weigh(state, flagged).reasons["a"][-1].startswith("blocked")


def test_a_sure_verifier_overturns_a_narrow_majority():
    signals = {"verifier": {"a": 0, "b": 0, "c": 0, "d": 1, "e": 1}}
    assert winner({}, make_round(team("xxxyy"))) == "x"
    assert winner({}, make_round(team("xxxyy"), signals=signals)) == "y"


def test_the_result_says_when_nothing_was_verified():
    assert "no verifier" in RULE.weigh({}, make_round(team("xy"))).notes[0]
    assert not RULE.weigh({}, make_round(team("xy"), signals={"verifier": {"a": 0.5}})).notes


def test_colluders_who_win_every_plain_vote_lose_without_any_truth():
    # Each task, two of the five honest agents are right, and the others are wrong in their own ways.
    rounds = [make_round(team("xxx" + ("rrpqs" * 2)[task % 5 :][:5])) for task in range(20)]
    assert vote(rounds[0], dict.fromkeys(rounds[0].votes, 1)) == winner({}, rounds[0]) == "x"
    assert {winner(after(rounds), round) for round in rounds} == {"r"}


# The updater


def test_the_papers_update_on_a_worked_example():
    record = TrackRecord().after(RULE, 1.0, 0).after(RULE, 0.0, 0)
    assert record.recent == approx(0.54 * 0.7)
    assert record.reputation(RULE) == approx((7 / 14 + 0.378) / 2)


def test_feedback_takes_the_place_of_guessed_quality_for_the_answers_that_it_grades():
    round = make_round(team("xxxy"))
    records = RULE.learn({}, round, Truth({"y": 1.0}))["records"]
    assert [TrackRecord(*records[agent]).total for agent in "ad"] == approx([2 / 3, 1])


def test_a_flag_is_remembered_and_then_fades():
    calm, flagged = make_round(team("xx")), make_round(team("xx"), signals={"risk": {"a": 1.0, "b": 0.4}})
    soon, later = after([flagged]), after([flagged] + [calm] * 40)
    assert reputation(soon, "a") == approx(0.7 * reputation(soon, "b"))
    assert RULE.standing(soon, "a", "").warnings == ("recent replies were flagged as risky",)
    assert reputation(later, "a") == approx(reputation(later, "b"), abs=0.01)
    assert not RULE.standing(later, "a", "").warnings


def test_an_invalid_reply_counts_against_availability_alone():
    standing = RULE.standing(after([make_round({"a": None, "b": "x", "c": "x"})] * 3), "a", "")
    assert (standing.reputation, standing.rounds) == (0.5, 0)
    assert standing.warnings == ("gave no valid reply in 3 of 3 rounds",)


@pytest.mark.parametrize(
    "setting", [{"k": 0}, {"prior": 0}, {"fall": 1.5}, {"sharpness": -1}, {"alike": float("nan")}]
)
def test_a_setting_out_of_range_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        MiniRep(**setting)
