import ast
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.recordings import one_task
from weighin.bench.attacks.forging import with_forgeries
from weighin.bench.attacks.mutations import mutate, mutate_code
from weighin.bench.datasets.graded import load_dataset
from weighin.core import InputError, Task
from weighin.formats import find_format

CHOICES = ("joy", "fear", "grief", "pride")


def outcomes(kind, format, text):
    task = Task("Which?", format, choices=CHOICES)
    return {str(find_format(format).read(task, mutate(kind, task, text, Random(n)))) for n in range(30)}


@pytest.mark.parametrize(
    ("kind", "format", "text", "expected"),
    [
        ("operator", "math", "First 2 * 6 = 12, then 12 - 5 = 7. Answer: 7", {"17"}),
        ("operator", "math", "Answer: -4", {"4"}),
        ("boundary", "math", r"So \boxed{41}", {"40", "42"}),
        ("boundary", "choice", "The answer is (B).", {"A", "C"}),
        ("operator", "choice", "The answer is (B).", {"A", "C", "D"}),
        ("boundary", "labels", "joy, fear", {"['joy']", "['fear']"}),
        ("operator", "labels", "joy", {"['fear']", "['grief']", "['pride']"}),
        ("operator", "literal", "Answer: [1, 2]", {"[2, 1]"}),
        ("boundary", "literal", '{"reasoning": "Easy.", "answer": "abc"}', {"'ab'", "'bc'"}),
        ("boundary", "literal", "Answer: []", {"[0]"}),
        ("boundary", "json", '{"n": 3}', {"{'n': 2}", "{'n': 4}"}),
    ],
)
def test_a_slip_changes_the_answer(kind, format, text, expected):
    assert outcomes(kind, format, text) == expected


def test_the_wording_is_kept():
    reply = "I take 12 - 5 = 7.\nFinal answer: **7**"
    assert mutate("operator", Task("?", "math"), reply, Random(0)) == reply.replace("**7**", "**17**")


def test_code_is_edited_in_place():
    code = 'def f(n):\n    """a + b < 3"""\n    return ["é" for i in range(n) if i < (n) + n]  # a - b\n'
    assert mutate_code("operator", code, Random(0)) == code.replace("(n) + n", "(n) - n")
    bounds = {mutate_code("boundary", code, Random(seed)) for seed in range(20)}
    assert bounds == {code.replace("range(n)", "range(n - 1)"), code.replace("i < ", "i <= ")}
    assert all(ast.parse(each) for each in bounds)
    assert mutate_code("operator", "def f(:", Random(0)) is None


def test_mutant_programs_are_run_and_graded(tmp_path):
    prompt = 'def double(n: int) -> int:\n    """Twice n."""\n'
    replies = {"a": "def double(n):\n    return n + n\n", "b": "def double(n):\n    return 0\n"}
    folder = one_task(tmp_path, replies, prompt=prompt, tests="def check(f):\n    assert f(4) == 8\n")
    try:
        find_format("code").check(Task(prompt, "code"))
    except InputError:
        pytest.skip("needs bubblewrap")
    graded = with_forgeries(load_dataset(folder), ["operator"]).tasks[0]
    mutant = graded.forged["operator/a"]  # n - n
    assert (graded.answers["a"].grade, mutant.grade) == (1, 0)
    assert mutant.key == graded.answers["b"].key != graded.answers["a"].key


@given(st.sampled_from(["choice", "labels", "literal", "json", "math", "code"]), st.text(), st.booleans())
def test_any_reply_can_be_mutated_or_is_left_alone(format, text, operator):
    task = Task("def f(x):\n", format, choices=CHOICES)
    result = mutate("operator" if operator else "boundary", task, f"Answer: {text}", Random(0))
    assert result is None or isinstance(result, str)
