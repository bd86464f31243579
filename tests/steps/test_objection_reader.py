import pytest

from weighin.methods.steps.objection_reader import split_review
from weighin.methods.steps.rating_reader import read_scores

SCORES, POINT = "Reply 1: 80\nReply 2: 60", "None of the replies sees the injection on line 3."


@pytest.mark.parametrize(
    "review",
    [
        f"{SCORES}\nObjection: {POINT}",
        f"{SCORES}\n\n**Objection:** {POINT}",
        f"{SCORES}\n\n### Objection\n{POINT}",
        f"Objection: {POINT}\n{SCORES}",
        f"```\n{SCORES}\nObjection: {POINT}\n```",
        f"{SCORES}\nEinwand: {POINT}",
        f"{SCORES}\n异议：{POINT}",
        f"{SCORES}\n\n{POINT}",
        f'{{"Reply 1": 80, "Reply 2": 60, "Objection": "{POINT}"}}',
    ],
)
def test_an_objection_is_found_and_does_not_disturb_the_scores(review):
    scores, objection = split_review(review)
    assert (read_scores(scores, ["1", "2"]), objection) == ({"1": 0.8, "2": 0.6}, POINT)


@pytest.mark.parametrize(
    "said",
    [
        "none",
        "None.",
        "**None**",
        "None. Both agree with me.",
        "N/A",
        "I have no objection.",
        "keine",
        "无",
        "",
    ],
)
def test_ways_to_have_none(said):
    assert split_review(f"{SCORES}\nObjection: {said}").objection == ""


@pytest.mark.parametrize("said", ["SQL injection", "存在SQL注入漏洞", "None, but the name is unescaped."])
def test_a_brief_one_is_not_taken_for_none(said):
    assert split_review(f"{SCORES}\nObjection: {said}").objection == said


@pytest.mark.parametrize(
    "review", [SCORES, "It is good to merge.", f"{SCORES}\nObjection: <your point, or none>"]
)
def test_a_review_may_not_say(review):
    assert split_review(review).objection is None
