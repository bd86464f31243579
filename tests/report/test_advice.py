"""What is said of an agent, from its measured worth."""

import pytest

from weighin.attribution.worth import Worth
from weighin.core.interval import Interval
from weighin.report.advice import advise


def worth(low, high, measure="contribution", cost=0.002, **more):
    return Worth(measure, 14, Interval((low + high) / 2, low, high), cost, None, **more)


@pytest.mark.parametrize(
    ("measured", "down", "action", "words"),
    [
        (worth(0.1, 0.3), ["a"], "repair", "deciding without it"),
        (worth(0.1, 0.3), [], "keep", "adds 20.0 right answers in 100, and costs $2.00"),
        (worth(-0.3, -0.1, droppable=True), [], "drop", "it costs the team 20.0 right answers"),
        (worth(0, 0.01, droppable=True), [], "drop", "to save $2.00 on every 1,000"),
        (worth(0, 0.01), ["b"], None, "while b cannot answer"),
        (worth(-0.1, 0.1, cost=0), [], None, "is free"),
        (worth(-0.2, 0.1, obstacle="effect"), [], None, "helps or harms the team (-20.0 to +10.0"),
        (worth(0.1, 0.3, "influence", obstacle="effect"), [], None, "feedback would tell"),
    ],
)
def test_advice_follows_the_evidence_or_says_what_is_missing(measured, down, action, words):
    advice = advise("a", measured, down, None)
    assert advice.action == action and words in advice.text
