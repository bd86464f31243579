import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from weighin.methods.steps.rating_reader import read_ranking, read_scores


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("I found 2 slips, so my score is 70", 0.7),
        ("**Score:** 6/10", 0.6),
        ("85", 0.85),
        ("0", 0.0),
        ("1", 0.01),
        ("0.7", 0.7),
        ("Reply 1: 90%", 0.9),
        ("Reply 1: 40 - step 2 is off by 3", 0.4),
        ("Reply 1: 2 slips. Score: 55", 0.55),
        ("Score (0-100): 35", 0.35),
        ("On a scale from 0 to 100, I would give it a 60.", 0.6),
        ("Solid work, 4 out of 5.", 0.8),
        ("<think>Reply 1: 10</think>Reply 1: 80", 0.8),
        ("Reply 1: 41, which is wrong. Score: 5", 0.05),
        ("Respuesta 1: 72,5 puntos", 0.725),
        ("It gets 41, which is wrong.", None),
        ("Reply 1: 41, which is wrong.", None),
        ("Score: 150", None),
        ("Score: -5", None),
        ("Reply 1: -5", None),
        ("Score: 12/10", None),
        ("Score: 3/0", None),
        ("Score: 1,000", None),
        ("Reply 1: <score>", None),
        ("Reply 1: 3 + 4 = 7", None),
        ("I found 2 slips.", None),
        ("<think>Score: 90", None),
        ("", None),
    ],
)
def test_one_score(text, score):
    assert read_scores(text, ["1"]) == ({} if score is None else {"1": pytest.approx(score)})


@pytest.mark.parametrize(
    "text",
    [
        "Reply 1: 70\nReply 2: 20",
        "Reply 2: 20, Reply 1: 70",
        "1. 70\n2. 20",
        "- **Reply 1**: 7/10\n- **Reply 2**: 2/10",
        '```json\n{"1": 70, "2": 20}\n```',
        "| Reply 1 | 70 |\n| Reply 2 | 20 |",
        "[70, 20]",
        "| Reply | Result | Score |\n|---|---|---|\n| 1 | 64 | 70 |\n| 2 | 72 | 20 |",
        "Reply 1: 70\nReply 2: 90\nI misread the second. Revised:\nReply 2: 20",
        "### Reply 1\nIt has 2 slips.\nScore: 70\n### Reply 2\nIt gets the sum wrong.\nScore: 20",
        "Reply 1 looks fine and reply 2 does not.\nReply 1: 70\nReply 2: 20",
        "Reply 1: 70\nReply 2: 20\nReply 3: 99\nReply 1: 5",
    ],
)
def test_several_scores(text):
    assert read_scores(text, ["1", "2"]) == pytest.approx({"1": 0.7, "2": 0.2})


@pytest.mark.parametrize("text", ["Reply 1: 700\nReply 2: 20", "Reply 2: 20\nReply 3: Score 99"])
def test_a_bad_score_costs_only_its_own_rating(text):
    assert read_scores(text, ["1", "2"]) == {"2": 0.2}


def test_a_score_for_nobody_in_particular_is_missing():
    assert read_scores("Score: 70", ["1", "2"]) == {}


@pytest.mark.parametrize(
    ("text", "ranking"),
    [
        ("1. Clear enough\n2. Both slip\n**Ranking:**\n1) B\n2) C\n3) A", "BCA"),
        ("A is weak. Final ranking: B > C > A", "BCA"),
        ("1. Reply C\n2. Reply A\n3. Reply C", "CA"),
        ("[B, A]", "BA"),
        ("Ranking: C", "C"),
        ("1. A fine try\n2. Both slip", ""),
        ("Ranking: D > E", ""),
    ],
)
def test_rankings(text, ranking):
    assert read_ranking(text, "ABC") == list(ranking)


@pytest.mark.parametrize(
    ("text", "ranking"),
    [
        ("Ranking: 2, 1, 3\n1. Reply 2 is exact\n2. 1 slip\n3. Wrong", "213"),
        ("From worst to best: 3, 1, 2", "213"),
        ("I can't rank Reply 1, Reply 2 and Reply 3.", ""),
    ],
)
def test_rankings_of_numbered_replies(text, ranking):
    assert read_ranking(text, "123") == list(ranking)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Reply ", "Score", *"0125 :/.-\n,"])).map("".join))
def test_scores_are_always_in_range(text):
    assert all(0 <= score <= 1 for score in read_scores(text, ["1", "2"]).values())
