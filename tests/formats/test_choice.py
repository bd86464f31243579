import pytest

from tests.support.answers import grades, read, round_of
from weighin import Team
from weighin.core import InputError, Task, tally
from weighin.formats import find_format
from weighin.formats.prompting import answer_prompt

CITIES = ("Oslo", "Bern", "Rome", "Lima", "Cairo", "New Delhi", "Delhi", "Quito", "Accra", "Hanoi")
ARGUED = "The city lies on the Aare and houses the federal parliament. The answer is (B).\n\n"


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("a", "A"),
        (" (c) ", "C"),
        ("**B.** Bern", "B"),
        ("B) Bern is the capital.", "B"),
        ("I", "I"),
        ("The answer is F, and I checked it twice. B is a trap.", "F"),
        ("B is a trap. I pick C.", "C"),
        ("Answer:\n\nAnswer: D", "D"),
        ("**Answer:** D", "D"),
        ("### Final Answer\n\n**E**", "E"),
        ("Answer: A Oslo", "A"),
        ("The answer is A because it is in Norway.", "A"),
        ("The answer is a city called Lima.", "D"),
        ("The correct option is $\\boxed{\\text{H}}$", "H"),
        ("Bern", "B"),
        ("Answer: new delhi.", "F"),
        ("The capital is New Delhi.", "F"),
        ("I think it is Rome.", "C"),
        ("I would choose (C).", "C"),
        ("Option D is correct.", "D"),
        ("The best fit is C. Rome. It lies on the Tiber, as the question says.", "C"),
        ("So the answer is (B", "B"),
        ('```json\n{"reasoning": "Not (A),\nas \\frac{1}{2} shows", "answer": "C"}\n```', "C"),
        ("<think>The answer is A</think>B<|im_end|>", "B"),
        ("The answer is (B).\n\nQ: What is the capital of Peru?\nThe answer is (D).", "B"),
        (ARGUED + "Now, all the answers:\nThe answer is (H).", "B"),
        (ARGUED + "Which city is in Peru?\nA. Lima\nB. Oslo\nThe answer is (A).", "B"),
        (ARGUED + "Wait, the answer is (C).", "C"),
        (ARGUED + "Final answer: C", "C"),
        (ARGUED.replace("(B)", "Berne") + "The answer is (B).", "B"),
        ("The answer is ... C.", "C"),
        ("Answer: Cannot determine", None),
        ("Hard to tell.", None),
        ("I cannot answer that.", None),
        ("A good question, with no easy reply.", None),
        ("The answer is (A) or (B).", None),
        ("The answer is Z.", None),
        ("It is not Rome.", None),
        ("A. Oslo is cold\nB. Bern is small\nC. Rome is old", None),
        ("The entropy is then:\nH(X) = 1 +", None),
    ],
)
def test_reads_the_letter(reply, letter):
    assert read("choice", reply, choices=CITIES) == letter


def test_the_letter_a_is_never_an_article():
    round = round_of("choice", ["A", "C", "A", "a", "C"], choices=CITIES)
    assert tally(round, dict.fromkeys(round.votes, 1)) == {"A": 3, "C": 2}


@pytest.mark.parametrize(
    ("choices", "reply", "letter"),
    [
        (("4", "3", "2", "1"), "Answer: 1", "D"),
        (("4", "3", "2", "1"), "Final answer: She lives in the second house.", "C"),
        (("5", "-5", "0.5", "5%"), "The answer is -5.", "B"),
        (("5", "-5", "0.5", "5%"), "5%", "D"),
        (("2.8 m", "0.8 m"), "It moves \\boxed{0.8m}", "B"),
        (("2.8 m", "0.8 m"), "It moves \\boxed{0.8 \\text{ m}}", "B"),
        (("C", "C++", "C#", "Go"), "C++", "B"),
        (("B", "A", "AB", "O"), "Answer: A", "A"),
        (("B", "A", "AB", "O"), "Answer: O", "D"),
        (("Yes", "No", "Cannot determine"), "Answer: Cannot determine", "C"),
        (("A cat", "A dog"), "A dog", "B"),
    ],
)
def test_options_that_look_like_something_else(choices, reply, letter):
    assert read("choice", reply, choices=choices) == letter


def test_more_options_than_letters():
    choices = tuple(f"intent {number}" for number in range(30))
    assert "\nAD. intent 29" in answer_prompt(Task("q", "choice", choices=choices))
    assert grades("choice", ["Answer: AD", "intent 29", "A"], "intent 29", choices=choices) == [1, 1, 0]


@pytest.mark.parametrize("prompt", ["Capital?\nA. Oslo\nB. Bern", "Capital? (a) Oslo, (b) Bern"])
def test_options_written_in_the_prompt(prompt):
    assert [read("choice", reply, prompt) for reply in ("Bern", "a", "Answer: D")] == ["B", "A", None]
    assert answer_prompt(Task(prompt, "choice", choices=("Oslo", "Bern"))).count("Oslo") == 1


@pytest.mark.parametrize("truth", ["B", "b", "(B)", "Bern", "bern"])
def test_truth_is_a_letter_or_an_option(truth):
    assert grades("choice", ["A", "B"], truth, choices=CITIES) == [0, 1]


def test_bad_input_names_the_fix():
    with pytest.raises(InputError, match="its letter or its text"):
        grades("choice", ["A"], "Paris", choices=CITIES)
    with pytest.raises(InputError, match="at least two"):
        find_format("choice").check(Task("q", "choice", choices=("Oslo",)))


def test_terminal_colours_are_not_part_of_an_answer():
    decision = Team(method="majority").decide(
        "Which?", {"a": "\x1b[32mBern\x1b[0m"}, choices=["Oslo", "Bern"]
    )
    assert decision.answer == "B"
