"""Comparing and grading programs by running them."""

import pytest

from benchmarks import sandbox_verdicts
from tests.support.sandbox import DOUBLE, needs_sandbox
from weighin.core import InputError, Proposal, Round, Task
from weighin.engine.answer import team_answer
from weighin.formats import find_format, grade_round, read_round
from weighin.methods import find_method

pytestmark = needs_sandbox
CODE = find_format("code")


def answered(prompt, *replies):
    proposals = tuple(Proposal(f"agent {i}", reply) for i, reply in enumerate(replies))
    return read_round(Round(Task(prompt, "code"), proposals))


def classes(prompt, *replies):
    """For each reply, the first one that is the same as it, or None if it has no vote."""
    keys = [p.key for p in answered(prompt, *replies).proposals]
    return [key and keys.index(key) for key in keys]


def test_programs_that_pass_the_examples_are_told_apart_by_generated_inputs():
    assert classes(DOUBLE, "return 2 * n", "return n * n", "return (n + n) / 1.0") == [0, 1, 0]


def test_one_that_passes_the_examples_beats_many_that_fail_them():
    round = answered(DOUBLE, "return 3 * n", "return n * 3", "return 2 * n")
    assert team_answer(find_method("majority"), {}, round).sources[0] == "agent 2"
    assert round.proposals[0].notes == ("fails the prompt's example (2) -> 4",)
    assert read_round(round) == round


def test_a_wrong_example_disqualifies_nobody():
    assert classes(DOUBLE.replace("    0\n", "    1\n"), "return 2 * n", "return n + n") == [0, 0]


def test_code_that_cannot_load_has_no_vote():
    assert classes(DOUBLE, "import no_such_module\ndef double(n): return 2 * n", "return 2 * n") == [None, 1]


def test_looping_on_some_inputs_is_a_behaviour_like_any_other():
    assert classes(DOUBLE, "while n % 2: pass\nreturn 2 * n", "return 2 * n") == [0, 1]


def test_keys_do_not_depend_on_order_or_company():
    replies = ["return list({str(i) for i in range(n)})", "return n"]
    forwards, backwards = (answered("def f(n):", *each).proposals for each in (replies, replies[::-1]))
    assert forwards[0].key == backwards[1].key == answered("def f(n):", replies[0]).proposals[0].key


def test_a_prompt_in_prose_leaves_the_name_to_the_answer():
    replies = [
        "def flip(s: str): return s[::-1]",
        "def rev(x): return glue(reversed(x))\ndef glue(parts): return ''.join(parts)",
        "def flip(s): return s",
    ]
    assert classes("Write a function that reverses a string.", *replies) == [0, 0, 2]


def test_changes_in_place_and_generators_are_observed():
    replies = ["def f(xs): xs.sort()", "def f(xs): xs[:] = sorted(xs)", "def f(xs): xs.reverse()"]
    assert classes("def f(xs):", *replies, "yield from xs", "return iter(xs)") == [0, 0, 2, 3, 3]


def test_programs_that_show_nothing_are_the_same_only_if_their_code_is():
    replies = ["def f(n): return 1 / 0", "def f(n):\n    return 1/0  # why not", "def f(n): return n[0]"]
    assert classes("def f(n):", *replies, "return object()", "return lambda: n") == [0, 0, 2, 3, 4]


@pytest.mark.parametrize(
    "truth",
    [
        "def check(candidate):\n    assert candidate(3) == 6",
        "assert double(3) == 6",
        ["assert double(2) == 4", "assert double(3) == 6"],
        "```python\ndef test_three():\n    assert double(3) == 6\n```",
        "if __name__ == '__main__':\n    assert double(3) == 6",
        "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(double(3), 6)",
        "def double(m):\n    assert m >= 0\n    return m << 1",
        "    return n << 1\n",
        "    assert n >= 0\n    if n:\n        return n << 1\n    else:\n        return 0",
    ],
)
def test_every_kind_of_truth_tells_right_from_wrong(truth):
    round = answered(DOUBLE, "return 2 * n", "return n * n")
    grades = grade_round(round, truth).grades
    assert [grades[p.key] for p in round.proposals] == [1, 0]


@pytest.mark.parametrize(
    "truth",
    [6, "", "six", "assert double(3) ==", "double(3) == 6", "import pytest\nassert double(3) == 6"],
)
def test_a_truth_that_checks_nothing_is_refused(truth):
    with pytest.raises(InputError):
        CODE.grade(Task(DOUBLE, "code"), ["def double(n): return 2 * n"], truth)


def test_tests_can_use_objects_callbacks_and_exceptions():
    answer = """
class Empty(IndexError): pass
class Stack:
    def __init__(self, items): self.items = list(items); items.clear()
    def __len__(self): return len(self.items)
    def map(self, f): return Stack([f(x) for x in self.items])
    def pop(self):
        if not self.items: raise Empty("nothing left")
        return self.items.pop()
"""
    tests = """
items = [1]
stack = Stack(items).map(lambda x: {x: (x, b"a")})
assert isinstance(stack, Stack) and len(stack) == 1 and items == []
assert stack.pop() == {1: (1, b"a")}
try: stack.pop()
except Empty as error: assert isinstance(error, IndexError) and str(error) == "nothing left"
else: assert False
"""
    answers = [answer, answer.replace("raise Empty", "raise KeyError")]
    assert CODE.grade(Task("Write a Stack class.", "code"), answers, tests) == [1, 0]


@pytest.mark.parametrize("check", ["humaneval", "humaneval_pro", "recorded_runs"])
def test_a_sample_of_published_verdicts(data_folder, check):
    results = dict(getattr(sandbox_verdicts, check)(data_folder, step=25))
    assert len(results) >= 7
    assert [name for name, agrees in results.items() if not agrees] == []
