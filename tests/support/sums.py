"""Sums, and simulated models a to e that get more and more of them wrong."""

import re

from weighin.core import seeded

_RIGHT = {"a": 0.95, "b": 0.9, "c": 0.8, "d": 0.7, "e": 0.5}


def sum_question(number):
    """The question, and its right answer."""
    return f"What is {number} + 17?", str(number + 17)


def noisy_sum(body):
    """A step for `FakeProvider`."""
    question, model = body["messages"][-1]["content"], body["model"]
    one, other = map(int, re.findall(r"\d+", question)[:2])
    chance = seeded(model, question)
    total = one + other + (0 if chance.random() < _RIGHT[model] else chance.choice([-10, -1, 1, 10]))
    return f"Start from {one} and add {other}, carrying where needed. The answer is {total}."
