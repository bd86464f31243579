"""What must hold for every format, whatever a model wrote."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.answers import round_of
from weighin.formats import find_format, grade_round

FORMATS = ["choice", "json", "labels", "literal", "math", "text"]
CHOICES = ("joy", "fear", "7")
PIECES = [
    *"AaBC0137 \n.,:-+/^=$%*`'\"\\(){}[]\ud800\0²٣é",
    *["Answer: ", "the answer is ", '"answer": ', "\\boxed{", "\\frac", "<think>", "</think>", "```", "Q: "],
    *["答案是", "万", "Antwort: ", " kg", " g", " million", "½", "İ", "**", "three "],
    *["joy", "fear", "none", "True", "NaN", "1e999", "0.333333", "not "],
]
ANSWERS = [
    *["A", "b", "joy", "Joy.", "joy, fear", "none", "7", "7.0", "14/2", "1/3", "0.3333333", "0.333333"],
    *["(1, 2)", "[1, 2]", "true", '{"a": 1, "b": 2}', '{"b": 2, "a": 1}', '{"a": 1, "b": 3}', '{"a": 2}'],
]
noise = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
replies = st.lists(st.sampled_from(ANSWERS), min_size=2, max_size=6)
every_format = pytest.mark.parametrize("name", FORMATS)


def assert_storable(round):
    json.dumps([(p.answer, p.key) for p in round.proposals], allow_nan=False, ensure_ascii=False).encode()


@every_format
@given(texts=st.lists(noise, min_size=1, max_size=4))
def test_reading_never_raises_and_gives_json(name, texts):
    assert_storable(round_of(name, texts, choices=CHOICES))


@every_format
@given(texts=replies, shuffler=st.randoms())
def test_order_does_not_matter(name, texts, shuffler):
    def outcome(texts):
        round = round_of(name, texts, choices=CHOICES)
        ballots = [(p.answer, 1.0) for p in round.proposals if p.key is not None]
        combined = find_format(name).combine(round.task, ballots)
        return {p.text: (p.key, p.answer) for p in round.proposals}, round.closeness, combined

    assert outcome(texts) == outcome(shuffler.sample(texts, len(texts)))


@every_format
@given(texts=replies)
def test_agreement_is_symmetric_and_an_answer_is_right_by_itself(name, texts):
    round = round_of(name, texts, choices=CHOICES)
    voters = [p for p in round.proposals if p.key is not None]
    for one in voters:
        truth = json.dumps(one.answer) if name == "json" else one.answer
        assert grade_round(round, truth).grades[one.key] == 1
        for other in voters:
            assert 0 <= round.agreement(one.key, other.key) == round.agreement(other.key, one.key) <= 1


@every_format
@pytest.mark.parametrize(
    "piece",
    ["9", "[", '{"a":', "\\boxed{", " \n", "answer is ", '"answer": "', "$1 ", "A. ", "1万", "1,", "** "],
)
def test_a_very_long_reply_leaves_the_others_alone(name, piece):
    """A pattern that backtracks would not finish."""
    round = round_of(name, [f"Answer: {piece * (100_000 // len(piece))}x", "7"], choices=CHOICES)
    assert round.proposals[1].key is not None
    assert_storable(round)
