import pytest

from tests.support.answers import grades, read, round_of
from weighin.core import InputError, Task
from weighin.formats import find_format

LABELS = ("joy", "anger", "fear", "spam", "not spam", "card_lost")


@pytest.mark.parametrize(
    ("reply", "labels"),
    [
        ("joy, Anger", ["anger", "joy"]),
        ('{"emotions": ["joy", "fear", "joy", "fe', ["fear", "joy"]),
        ('{"reasoning": "no anger here", "answer": ["joy"]}', ["joy"]),
        ("There is some fear at first.\nLabels: joy", ["joy"]),
        ("- joy: it replaces the anger\n- fear", ["fear", "joy"]),
        ("joy\n\nI weighed anger too.", ["joy"]),
        ("It shows joy, not anger.", ["joy"]),
        ("not spam", ["not spam"]),
        ("Card lost", ["card_lost"]),
        ("none", []),
        ('{"labels": []}', []),
        ("enjoyment", None),
        ("Hard to tell.", None),
    ],
)
def test_reads_a_sorted_list(reply, labels):
    assert read("labels", reply, choices=LABELS) == labels


@pytest.mark.parametrize(
    ("ballots", "voted"),
    [
        ([(["anger", "joy"], 1), (["fear", "joy"], 1), (["anger", "spam"], 1)], ["anger", "joy"]),
        ([(["joy"], 1), (["joy"], 1), (["fear"], 3)], ["fear"]),
        ([(["joy"], 2), (["fear"], 1.5), (["anger"], 1.5)], ["joy"]),
        ([(["joy"], 1), (["fear"], 1), (["anger"], 1)], None),
        ([([], 1), ([], 1), (["joy"], 1)], []),
    ],
)
def test_vote_label_by_label(ballots, voted):
    assert find_format("labels").combine(Task("q", "labels", choices=LABELS), ballots) == voted


def test_overlapping_sets_are_close_and_the_empty_set_votes():
    round = round_of("labels", ["joy", "joy, fear", "none"], choices=LABELS)
    joy, both, empty = round.votes.values()
    assert (round.agreement(joy, both), round.agreement(joy, empty)) == (0.5, 0)


@pytest.mark.parametrize("truth", [["joy", "fear"], "fear, Joy", '["joy", "fear"]'])
def test_grades_by_overlap(truth):
    assert grades("labels", ["fear, joy", "joy", "none"], truth, choices=LABELS) == [1, 0.5, 0]


def test_bad_input_names_the_fix():
    with pytest.raises(InputError, match="'glee' is not a label"):
        grades("labels", ["joy"], ["glee"], choices=LABELS)
    with pytest.raises(InputError, match="`choices`"):
        find_format("labels").check(Task("q", "labels"))
