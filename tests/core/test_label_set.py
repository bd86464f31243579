import json

import pytest

from weighin.core import Proposal, Round, Task
from weighin.store.payloads import join_round, split_round, to_json


def answered(task, **keys):
    return Round(task, tuple(Proposal(agent, key=key) for agent, key in keys.items()))


def choice(*options):
    return Task("Which?", "choice", choices=options)


def skeleton_of(round):
    return json.loads(to_json(split_round(round)[0]))


def test_shuffled_options_are_the_same_labels():
    one = answered(choice("spam", "ham", "eggs"), a="A", b="C", c=None).label_set()
    other = answered(choice("ham", "spam", "eggs"), a="B", b='{"tool": 1}').label_set()
    assert (one.name, one.size, one.numbers) == (other.name, 3, {"A": 2, "C": 0})
    assert other.numbers == {"B": 2}
    assert answered(choice("spam", "ham", "tea")).label_set().name != one.name


def test_options_in_the_prompt_count():
    written = answered(Task("Which?\nA. yes\nB. no", "choice"), a="A").label_set()
    assert written == answered(choice("yes", "no"), a="A").label_set()


@pytest.mark.parametrize(
    "task", [choice(), choice(*"abcdefghijklmnopq"), Task("Which?", "labels", choices=("a", "b"))]
)
def test_other_tasks_have_none(task):
    round = answered(task, a="A")
    assert round.label_set() is None and join_round(skeleton_of(round), {}).label_set() is None


def test_a_skeleton_keeps_the_numbers_and_the_waves_but_no_text():
    opening = (Proposal("a", key="A"), Proposal("b", key="C", wave=1))
    last = (Proposal("a", key="A"), Proposal("b", key="A", wave=1))
    round = Round(choice("spam", "ham", "eggs"), last, earlier=(opening,))
    skeleton = skeleton_of(round)
    assert "spam" not in json.dumps(skeleton)
    bare = join_round(skeleton, {})
    labels = bare.label_set()
    assert (labels.name, labels.size) == (round.label_set().name, 3)
    assert [(labels.numbers[p.key], p.wave) for p in bare.layers[0]] == [(2, 0), (0, 1)]
    assert list(bare.among({"a"}).label_set().numbers.values()) == [2]


def test_an_old_skeleton_has_none():
    skeleton = skeleton_of(answered(choice("yes", "no"), a="A"))
    del skeleton["labels"]
    assert join_round(skeleton, {}).label_set() is None
