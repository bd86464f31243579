from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.answers import grades, read, round_of, same
from weighin.core import InputError
from weighin.formats.math import equality

WORKING = "First we add the eggs, so 3 + 4 = 7. Then we take them away, so 16 - 7 = 9. " * 3


@pytest.mark.parametrize(
    ("reply", "result"),
    [
        ("She pays $1,340.00.", "1340"),
        ("So \\boxed{215}. Checking once more, \\boxed{215}", "215"),
        ("3*16 = 48, take away 7.\nFinal answer: **41**", "41"),
        ('{"reasoning": "The side is 5/2.\\nanswer": "25/4"}', "25/4"),
        ("Answer: There is no such prime.", "no solution"),
        ("Answer: The equation has no real solutions.", "no solution"),
        ("Answer: negative 3", "-3"),
        ("Answer: φ", "φ"),
        ("12 + 30 = 42", "42"),
        ("12 + 30 = 42.", "42"),
        ("The sum of 12 and 30 is 42.", "42"),
        ("The sum of 12 and 30 is 42", "42"),
        ("42 is the sum of 12 and 30.", "42"),
        ("The answer to 12 + 30 is 42.", "42"),
        ("42\n\nWe add 12 and 30.", "42"),
        ("To add them:\n12 + 30 = 42\nHope this helps!", "42"),
        ("Answer: 12 + 30 = 42", "42"),
        ("The answer is 42, not 43.", "42"),
        ("The answer is 42 because 12 + 30 = 42.", "42"),
        ("Answer: 5\nWait, I slipped.\nAnswer: 6", "6"),
        ("\\boxed{5}, or so I thought. Final answer: 6", "6"),
        ("**Answer:** -3.50 dollars", "-3.5"),
        ("Answer: seven", "7"),
        ("Answer: $1.5 million", "1500000"),
        ("Answer: 1,000,000", "1000000"),
        ("Answer: x = 4", "4"),
        ("Work.\n#### 72", "72"),
        ("<answer>72</answer>", "72"),
        ("The final answer is:\n\\[\n\\frac{7}{2}\n\\]", "7/2"),
        ("The area is $\\boxed{12 \\text{ cm}^2}$.", "12"),
        ("$\\boxed{\\text{the answer is } 8}$", "8"),
        ("The answer is $2\\sqrt{3}$, as shown.", "2\\sqrt{3}"),
        ('```json\n{"reasoning": "So\n\\frac{a}{b} is "big"", "answer": "\\frac{1}{2}"}\n```', "1/2"),
        ('{"reasoning": "The answer is 3 or so", "answer": 4}', "4"),
        ('{"answer": "4", "reasoning": "not 3"}', "4"),
        ('{"reasoning": "", "answer": "He has 3 + 4 = 7. So he keeps 5 of them."}', "5"),
        ("<think>perhaps 5</think>Answer: 8", "8"),
        ("perhaps the answer is 5</think>8", "8"),
        ("[THINK]perhaps 5[/THINK]Answer: 8", "8"),
        ("<|channel|>analysis<|message|>5?<|end|><|start|>assistant<|channel|>final<|message|>8", "8"),
        ("Answer: 8<|eot_id|>", "8"),
        ("Answer: 8</s>", "8"),
        ("Answer: 8<|im_end|>\n<|im_start|>user\nAnswer: 9", "8"),
        ("The answer is 22. " * 9 + "The answer is 2", "22"),
        ("Answer: 8\n\nQuestion: What is 2 + 3?\nAnswer: 5", "8"),
        ("8\n\nQ: What is 2 + 3?\nA: 5", "8"),
        ("Question: What is 12 + 30?\nAnswer: 42", "42"),
        ("<think>perhaps the answer is 5", None),
        ("Hard to tell.", None),
        ("Answer: Cannot be determined from the 3 clues.", None),
        ("The answer is not 5.", None),
        (WORKING + "Now we multiply 9 by 2", None),
        (WORKING + "That gives 9 * 2 = 1", None),
        ("Adding gives 12 + 30 =", None),
        ("So it is \\boxed{\\frac{1}{", None),
        ('```json\n{\n "reasoning": "We get 3 + 4 = 7.', None),
    ],
)
def test_reads_the_result(reply, result):
    assert read("math", reply, "What is 12 + 30?") == result


@pytest.mark.parametrize(
    "spellings",
    [
        ["She pays $1,340.00.", "1340", "1{,}340", "1.34e3", "1.34 \\times 10^3"],
        ["3 1/2", "7/2", "3.5", "\\frac{7}{2}", "3\\frac12", "3½", "\\dfrac{14}{4}"],
        ["50%", "0.5", ".50"],
        ["1/3", "0.3333333"],
        ["\\frac{\\sqrt{2}}{2}", "1/sqrt(2)", "√2/2", "0.70710678"],
        ["2\\pi", "2π", "2*pi"],
        ["(x+1)^2", "x^2 + 2x + 1", "x² + 2x + 1"],
        ["1024", "2^10", "2**10", "2^{10}"],
        ["(1/2, 3)", "\\left( 0.5,3 \\right)"],
        ["2, -2", "\\pm 2", "x = -2 or x = 2", "\\{-2, 2\\}"],
        ["3 + 4i", "4i + 3"],
        ["2x + 3y = 6", "4x + 6y - 12 = 0"],
        ["90^\\circ", "90°", "90 degrees"],
        ["(-\\infty, 2]", "(-inf, 2]"],
        ["\\begin{pmatrix} 1/2 \\\\ 3 \\end{pmatrix}", "(0.5, 3)"],
    ],
)
def test_one_answer_in_many_spellings(spellings):
    round = round_of("math", spellings)
    assert len(round.votes) == len(spellings)
    assert len({(p.key, p.answer) for p in round.proposals}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("3 1/2", "3"),
        ("1/2^70", "1/2^71"),
        ("\\pm 6", "6"),
        ("(2, 3)", "(2, 3.5)"),
        ("(2, 3)", "(3, 2)"),
        ("(2, 3)", "[2, 3)"),
        ("(1,234)", "1234"),
        ("50%", "50"),
        ("0.33", "1/3"),
        ("0.0000001", "0.0000002"),
        ("10^{30} + 1", "10^{30}"),
        ("2m", "2"),
        ("x + 1", "y + 1"),
        ("x < 3", "x > 3"),
        ("5!", "5"),
    ],
)
def test_answers_that_differ(one, other):
    assert not same("math", one, other)


def test_a_percent_sign_is_a_unit_when_the_question_asks_for_it():
    assert same("math", "50%", "50", prompt="What percentage is left?")


def test_a_tower_of_powers_does_not_stall_a_worker_thread():
    with ThreadPoolExecutor(1) as pool:
        round = pool.submit(round_of, "math", ["9^9^9^9", "9^{9^{9^9}}", "\\sqrt{49}", "7"]).result()
    tower, _, root, seven = (proposal.key for proposal in round.proposals)
    assert root == seven != tower


def test_a_worker_that_does_not_answer_is_killed_and_replaced(monkeypatch):
    assert equality.fingerprint("\\sqrt{81}") == "9"
    with monkeypatch.context() as patch:
        patch.setattr(equality, "_ALGEBRA_SECONDS", 0)
        assert equality.fingerprint("8^{8^{8^8}}") is None
    assert equality.fingerprint("\\sqrt{64}") == "8"


def test_plain_numbers_need_no_worker(monkeypatch):
    monkeypatch.setattr(equality, "fingerprint", pytest.fail)
    assert grades("math", ["17/4", "4.25", "(1, 9)", "Answer: odd"], 4.25) == [1, 1, 0, 0]


@pytest.mark.parametrize("truth", [1340, 1340.0, "1,340", "$1340", "So 1000 + 340.\n#### 1340"])
def test_truth_is_read_like_a_reply(truth):
    assert grades("math", ["1340", "134"], truth) == [1, 0]


@pytest.mark.parametrize("truth", [None, "", [1], True, float("nan")])
def test_truth_that_is_no_number(truth):
    with pytest.raises(InputError, match="not a number"):
        grades("math", ["1"], truth)
