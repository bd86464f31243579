from dataclasses import replace
from statistics import fmean

import pytest

from benchmarks.verifier import HIGHEST, pairs_in_order, run, signed, verified


@pytest.fixture
def few(dataset):
    return replace(dataset, tasks=dataset.tasks[:8])


def test_the_verify_step_gives_each_answer_the_mean_score_of_its_seated_replies(few):
    team = few.models[2:]
    own = {model: place / 7 for place, model in enumerate(few.models)}
    found = verified(few, {graded.task.id: own for graded in few.tasks}, team)
    for graded in few.tasks:
        keys = {model: graded.answers[model].key for model in team}
        means = {model: fmean(own[m] for m in team if keys[m] == key) for model, key in keys.items()}
        assert found[graded.task.id] == pytest.approx(means)


@pytest.mark.parametrize("sound", [True, False])
def test_the_highest_scored_answer_is_as_good_as_its_judge(few, sound):
    scores = {g.task.id: {m: float(a.grade == sound) for m, a in g.answers.items()} for g in few.tasks}
    assert all(set(each.values()) == {0, 1} for each in scores.values())
    assert run(HIGHEST, signed(few, verified(few, scores, few.models)), few.models).accuracy == sound
    assert pairs_in_order(few, scores, few.models).startswith(f"{100 * sound}.0 ")
