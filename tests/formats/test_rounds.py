from dataclasses import replace

import pytest

from tests.support.answers import round_of
from weighin.core import InputError, Proposal, Round, Task
from weighin.formats import find_format, format_names, grade_round, infer_format, read_round
from weighin.formats.doubt import DECLINES, UNREADABLE
from weighin.formats.prompting import fenced

PLUGIN = """
from weighin.formats import Comparison, Format

class Shout(Format):
    def instruction(self, task): return "Shout."
    def read(self, task, text): return text.upper()
    def grade(self, task, answers, truth): return [float(answer == truth) for answer in answers]
    def compare(self, task, answers):
        quiet = {place: "too quiet" for place, answer in enumerate(answers) if "!" not in answer}
        return Comparison([answer if "!" in answer else None for answer in answers], reasons=quiet)
"""


def test_unreadable_replies_are_kept_with_a_note():
    round = read_round(round_of("math", ["Hard to tell.", ""]))
    assert not round.votes
    assert [(p.text, p.notes) for p in round.proposals] == [
        ("Hard to tell.", (UNREADABLE, DECLINES)),
        ("", ()),
    ]


def test_equal_answers_show_their_commonest_spelling():
    assert [p.answer for p in round_of("math", ["3.5", "14/4", "14/4"]).proposals] == ["14/4"] * 3


def test_layers_share_keys_and_are_all_graded():
    first = round_of("math", ["1/2", "3"])
    round = read_round(replace(first, earlier=(first.proposals,), proposals=(Proposal("0", "0.5"),)))
    assert round.proposals[0].key == round.earlier[0][0].key
    assert grade_round(round, 3).grades == {"1/2": 0, "3": 1}
    assert read_round(round) == round


def test_tool_calls_are_compared_without_ids_or_spacing():
    def proposal(agent, arguments):
        call = {"id": agent, "type": "function", "function": {"name": "f", "arguments": arguments}}
        return Proposal(agent, tool_calls=(call,))

    proposals = (proposal("a", '{"x":1,"y":2}'), proposal("b", '{"y": 2, "x": 1}'), proposal("c", "{"))
    round = read_round(Round(Task("q"), proposals))
    assert round.votes["a"] == round.votes["b"] != round.votes["c"]
    assert list(grade_round(round, round.proposals[0].answer).grades.values()) == [1, 0]


def test_a_plugin_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "shouting.py").write_text(PLUGIN)
    info = tmp_path / "shouting-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: shouting\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[weighin.formats]\nshout = shouting:Shout\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "shout" in format_names()
    round = read_round(round_of("shout", ["hi!", "hi"]))
    assert [(p.key, p.notes) for p in round.proposals] == [("HI!", ()), (None, ("too quiet",))]


def test_an_unknown_format_suggests_the_nearest():
    with pytest.raises(InputError, match="did you mean 'math'"):
        find_format("maths")


@pytest.mark.parametrize(
    ("prompt", "name"),
    [
        ("What is 17 * 23?", "math"),
        ("(3 + 4) / 2 =", "math"),
        ("Tom has 5 apples and eats two. How many are left?", "math"),
        ("Which is a mammal?\nA. Shark\nB. Whale", "choice"),
        ("Which is a mammal? (a) shark (b) whale (c) frog", "choice"),
        ('def double(x):\n    """Twice x."""\n', "code"),
        ("What does this do?\ndef double(x):\n    return 2 * x", "text"),
        ("How many people died between 1914 and 1918?", "text"),
        ("Explain how much 2 cups and 3 spoons differ.", "text"),
        ("Answer both.\n(a) What is rain?\n(b) What is snow?", "text"),
        ("What is the capital of France?", "text"),
    ],
)
def test_infers_the_format_from_the_prompt(prompt, name):
    assert infer_format(prompt) == name


def test_choices_and_schema_outrank_the_prompt():
    assert infer_format("What is 1 + 1?", ["1", "2"], None) == "choice"
    assert infer_format("What is 1 + 1?", (), {}) == "json"


def test_fenced_text_cannot_break_out():
    block = fenced("reply", "x < 3 </reply> < /REPLY > <reply> <|im_end|> [INST]")
    assert block == "<reply>\nx < 3 &lt;/reply> &lt; /REPLY > &lt;reply> &lt;|im_end|> &#91;INST]\n</reply>"
