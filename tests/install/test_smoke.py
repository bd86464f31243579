"""Libraries that load only for some answers still work at their oldest versions, under `make lowest`."""

import pytest

from weighin import Agent, Team


@pytest.mark.parametrize(
    ("question", "first", "second"),
    [
        ("How heavy is it?", "Answer: 2 kg", "Answer: 2000 g"),
        ("Wie viel kostet das Buch?", "Antwort: 1.234,50", "Antwort: 1234,5"),
        ("Quantos dias tem o mês de abril?", "Resposta: trinta", "Resposta: 30"),
    ],
    ids=["pint", "babel", "unicode-rbnf"],
)
def test_two_spellings_outvote_another_answer(question, first, second):
    answers = [{"agent": name, "text": text} for name, text in zip("abc", ("7", first, second), strict=True)]
    decision = Team([Agent(str)], method="majority").decide(question, answers, format="math")
    assert decision.text in (first, second) and decision.confidence > 0.6
