"""Simulated labellers of one yes-or-no question."""

from random import Random

CHOICES = ["yes", "no"]
SKILLS = {"a": 0.93, "b": 0.85, "c": 0.8, "d": 0.7, "e": 0.6}


def truth_of(id):
    return CHOICES[int(id) % 2]


def labelled_rows(numbers, skills=SKILLS):
    rows = []
    for number in numbers:
        chance = Random(number)
        answers = {agent: truth_of(number + (chance.random() > skill)) for agent, skill in skills.items()}
        rows.append(
            {"id": str(number), "prompt": f"Is {number} even?", "choices": CHOICES, "answers": answers}
        )
    return rows


def is_right(row):
    return row["final"] == "AB"[int(row["id"]) % 2]
