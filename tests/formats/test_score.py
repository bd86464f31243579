from random import Random
from statistics import fmean

import pytest

from tests.support.stores import states_agree
from weighin import InputError, Team
from weighin.core import Task
from weighin.formats import find_format

READINGS = [
    ("4 out of 5", 4),
    ("Score: 2/5", 2),
    ("It has 3 faults. Rating: [[4]]", 4),
    ("**Score:** 3.5", 3.5),
    ('{"reason": "2 slips", "score": 4}', 4),
    ("I found 2 slips, so my score is 3", 3),
    ("On a scale of 1 to 5, I would give it a 4.", 4),
    ("Clarity: 5/5\nDepth: 2/5\nOverall: 3/5", 3),
    ("4 - clear, though 2 facts are missing", 4),
    ("Four out of five stars", 4),
    ("3,5", 3.5),
    ("<think>perhaps 5</think>Score: 1", 1),
    ("Score (1-5): 2", 2),
    ("Clarity: 5/5\nDepth: 2/5", None),
    ("The student wrote \\boxed{5}, which is wrong.\nScore: 1", 1),
    ("The final answer is 4, which is wrong. I rate it 1.", 1),
    ("Score: 4\nOverall: 2 small issues", 4),
    ("1/5. The correct answer is 4.", 1),
    ("I'd give it a 2 rather than a 3.", 2),
    ("Bewertung: 4 von 5", 4),
    ("| Depth | 2 |\n| **Overall** | **4** |", 4),
    ("Rating: ★★★★☆", 4),
    ("I can't evaluate this without seeing step 3.", None),
    ("Score: FİVE", 5),
    ("Score:\n1. Clarity is good\n2. Accuracy is good\nOverall I would say 4.", 4),
    ("Rubric: Score 1: bad. Score 5: good.\nThis deserves a 3.", 3),
    ("I would give this a score of 4. A score of 5 requires citations.", 4),
    ("+2", 2),
    ("Score: 8/10", None),
    ("Score: 3-4", None),
    ("Score: 7", None),
    ("I cannot tell without the 2 sources.", None),
    ("It makes 3 claims about the", None),
]


@pytest.mark.parametrize(("reply", "score"), READINGS)
def test_reading(reply, score):
    assert find_format("score").read(Task("How good?", "score", scale=(1, 5)), reply) == score


@pytest.mark.parametrize("method", ["auto", "majority"])
@pytest.mark.parametrize("scale", [(0, 10), (1, 10)])
def test_a_far_minority_does_not_move_the_score_but_shows_in_the_spread(method, scale):
    decision = Team(method=method).decide(
        "How good?", dict(zip("abcde", [7.9, 8.0, 8.1, 2, 2], strict=True)), scale=scale
    )
    assert (decision.answer, decision.spread) == (8, pytest.approx(2.94, abs=0.01))


def test_two_judges_meet_in_the_middle_and_zero_is_a_score():
    team = Team()
    assert team.decide("How good?", {"a": "1", "b": "5"}, scale=(1, 5)).answer == 3
    decision = team.decide("How good?", {"a": 0, "b": "0"}, scale=(-2, 2), truth=0)
    assert (decision.answer, decision.status, team.export()[-1]["final"]) == (0, "ok", 0)


@pytest.mark.parametrize(("share", "most_error"), [(0, 0.9), (0.1, 0.45)])
def test_auto_learns_offsets_scales_and_who_is_noise(share, most_error):
    chance, ours, means = Random(0), [], []
    with Team() as team:
        for number in range(300):
            truth = chance.uniform(20, 80)
            lines = {"harsh": (-15, 1), "flat": (15, 0.5), "fair": (-4, 1), "kind": (5, 1)}
            said = {
                name: offset + slope * truth + chance.gauss(0, 3) for name, (offset, slope) in lines.items()
            }
            said = {
                name: round(min(max(each, 0), 100))
                for name, each in (said | {"coin": chance.uniform(0, 100)}).items()
            }
            told = truth if chance.random() < share else None
            decision = team.decide(f"Essay {number}?", said, scale=(0, 100), truth=told)
            ours.append(abs(decision.answer - truth))
            means.append(abs(fmean(said.values()) - truth))
        assert fmean(ours[100:]) < most_error * fmean(means[100:])
        assert "higher" in decision.agents[0].notes[-1]
        team.forget(before="2999-01-01")
        assert states_agree(team, "auto")


def test_a_bad_scale_or_truth_is_refused():
    team = Team()
    for arguments in ({"format": "score"}, {"scale": (5, 1)}):
        with pytest.raises(InputError, match="such as 1-5"):
            team.decide("How good?", {"a": "3"}, **arguments)
    with pytest.raises(InputError, match="from 1 to 5"):
        team.feedback(team.decide("How good?", {"a": "3"}, scale=(1, 5)).id, "9")


def test_a_row_may_still_use_the_names_for_something_else():
    row = {
        "prompt": "Why?",
        "answers": {"a": "So"},
        "scale": "1:50000",
        "candidates": ["Smith", "Jones"],
        "messages": 7,
    }
    assert Team().decide(row).format == "text"


@pytest.mark.parametrize("present", ["abc", "ab", "ac", "c"])
def test_a_judges_offset_holds_whoever_else_is_there(present):
    chance, offsets = Random(0), {"a": 0, "b": 0, "c": 2}

    def scores(truth, judges):
        return {judge: str(truth + offsets[judge]) for judge in judges}

    with Team() as team:
        for truth in (chance.randint(1, 8) for _ in range(80)):
            team.decide("How good?", scores(truth, "abc"), scale=(1, 10), truth=truth)
        assert team.decide("How good?", scores(5, present), scale=(1, 10)).answer == pytest.approx(5, abs=0.1)
