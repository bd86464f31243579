"""Reading prompts and replies. Nothing here runs code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.sandbox import DOUBLE
from weighin.core import Task
from weighin.formats import find_format
from weighin.formats.code.behaviour import probes
from weighin.formats.code.spec import read_spec

FUNCTION = "def double(n):\n    return 2 * n\n"


def read(reply, prompt=DOUBLE):
    return find_format("code").read(Task(prompt, "code"), reply)


@pytest.mark.parametrize(
    "reply",
    [
        FUNCTION,
        FUNCTION.replace("\n", "\r\n"),
        f"Here it is:\n```python\n{FUNCTION}```\nUse:\n```python\nfrom lib import double\ndouble(2)\n```",
        f"Sure! ```python\n{FUNCTION.rstrip()}```",
        f"```\n{FUNCTION}",
        "1. Define it:\n   ```py\n   def double(n):\n       return 2 * n\n   ```",
        f"It's simple.\n\n{FUNCTION}\nThat's all (I think.",
        f"<think>```python\ndef double(n): return n\n```</think>{FUNCTION}<|im_end|>",
        f"```python\ndef double(n): return n\n```\nNo, wait:\n```python\n{FUNCTION}```",
        f"```python\n{FUNCTION}```\nYou gave me:\n```python\n{DOUBLE}```",
        f"{FUNCTION}n = int(input())\nresult = double(n)\nprint(result)\nassert double(1) == 3",
        f"{FUNCTION}def main():\n    print(double(1))\nif __name__ == '__main__':\n    main()",
        f"{FUNCTION}def test_double():\n    assert double(1) == (",
    ],
)
def test_the_function_is_found_and_the_rest_dropped(reply):
    assert read(reply) == FUNCTION


@pytest.mark.parametrize(
    "reply",
    [
        "I cannot return an answer.",
        DOUBLE,
        "def triple(n):\n    return 3 * n",
        "def double(n):\n    m = n\n    return (m +",
        "```javascript\nfunction double(n) { return 2 * n }\n```",
        f"<think>{FUNCTION}",
        "def double(n): return " + "(" * 5000,
        "def double(n): return " + "-" * 90_000 + "n",
    ],
    ids=lambda reply: reply[:30],
)
def test_no_function_is_no_answer(reply):
    assert read(reply) is None


def run(program, call):
    """Only for programs written in this file."""
    scope = {}
    exec(program, scope)
    return eval(call, scope)


@pytest.mark.parametrize(
    "reply",
    [
        "    m = 2 * n\n    return m",
        "m = 2 * n\nreturn m",
        "m = 2 * n\n    return m",
        "```python\n  return 2 * n\n```",
        "    return 2 * n\n\nprint(double(1))",
        "def double(n):\n    def inner(m):\n        return m + m\n    return inner(n)\nprint(double(2))",
        "def double(n):\n    return add(n, n)\ndef add(a, b):\n    return a + b\nprint(add(1, 2))",
        "```python\nimport operator\ndef add(a, b): return operator.add(a, b)\n```\n"
        "Then:\n```python\ndef double(n): return add(n, n)\n```",
        "N = 9\nTABLE = []\nfor i in range(N):\n    TABLE.append(2 * i)\ndef double(n): return TABLE[n]",
        "import math; print(1); K = 2\ndouble = lambda n: math.prod([K, n])",
        "from functools import cache\n@cache\ndef double(n): return 2 * n",
    ],
)
@pytest.mark.parametrize(
    "prompt", [DOUBLE, "Complete this:\n```python\ndef double(n):\n    pass\n```", "def double(n):"]
)
def test_bodies_helpers_and_tables_survive(reply, prompt, capsys):
    program = read(reply, prompt)
    assert run(program, "double(4)") == 8
    assert not capsys.readouterr().out
    assert read(program, prompt) == program


def test_what_the_prompt_gave_is_added_when_it_is_needed():
    prompt = f"from typing import List\nimport os\ndef add(a: List, b):\n    return a + b\n{DOUBLE}"
    program = read("def double(n): return add(n, n)", prompt)
    assert run(program, "double(4)") == 8
    assert "import os" not in program


@pytest.mark.parametrize(
    ("line", "args", "expected"),
    [
        (">>> f([1, 2], 'a)')\n    {'k': None}", ([1, 2], "a)"), ({"k": None},)),
        ("f(1, 2) ➞ true", (1, 2), (True,)),
        ("assert f(1, b=-2.5) == (1, 2)", (1, -2.5), ((1, 2),)),
        ("f(1, 2) should return None.", (1, 2), (None,)),
        ("f(1, 2) -> 9 - 1 - 2 = 6", (1, 2), (6,)),
        ("f([\n      [1],\n    ], 2)  # => 'x'", ([[1]], 2), ("x",)),
        ("For a = 1, b = [2] the output should be 3.", (1, [2]), (3,)),
        ("Input: a = 1, b = 2\n    Output: [3]", (1, 2), ([3],)),
        ("old_name(1, 2) == 3", (1, 2), (3,)),
        (">>> round(f(1, 2), 2)\n    0.5", (1, 2), ()),
        ("f(1, 2) == 1 + f(a, b)", (1, 2), ()),
    ],
)
def test_examples_are_read_however_they_are_written(line, args, expected):
    (example,) = read_spec(f'def f(a, b):\n    """\n    {line}\n    """').examples
    assert (example.args, example.expected) == (args, expected)


def test_a_prompt_may_end_in_the_middle_of_its_function():
    prompt = f"{DOUBLE}\ndef total(xs):\n    t = 0\n    for x in xs:\n"
    assert run(read("        t += x\n    return t", prompt), "total([1, 2])") == 3


def test_a_prompt_in_prose_names_its_function_by_example():
    spec = read_spec("Write a function to add up a list.\nassert total([1, 2]) == 3\nassert len([1]) == 1")
    assert (spec.entry, len(spec.examples)) == ("total", 1)


def test_generated_inputs_keep_to_what_the_examples_share():
    spec = read_spec('def f(xs, k):\n    """f([3, 5], 1) == 0, f([8, 2, 4], 4) == 0"""')
    inputs = [each.args for each in probes(spec, [])]
    assert len(set(map(repr, inputs))) == 32
    assert all(xs and min(xs) > 0 and k > 0 for xs, k in inputs)


def test_without_examples_inputs_follow_the_hints():
    spec = read_spec("def f(a: 'dict[str, list[float]]', b: tuple[int, str] | None, text): ...")
    for a, b, text in (each.args for each in probes(spec, [])):
        assert all(isinstance(k, str) and isinstance(v[0], float) for k, v in a.items())
        assert b is None or tuple(map(type, b)) == (int, str)
        assert isinstance(text, str)


PIECES = [
    "def f(",
    "x",
    "):",
    "\n",
    "    ",
    "return ",
    "```",
    '"""',
    "f(1)",
    "==",
    "[",
    "{",
    "\0",
    "\\",
    "\f",
    ";",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20).map("".join)


@given(texts, texts)
def test_any_text_is_read_without_error(prompt, reply):
    program = read(reply, prompt)
    assert program is None or isinstance(program, str)
    assert len(probes(read_spec(prompt), [program or ""])) <= 70
