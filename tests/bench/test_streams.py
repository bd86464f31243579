from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from tests.support.recordings import SKILLS, one_task
from weighin.bench.attacks.forging import with_forgeries
from weighin.bench.attacks.liars import KINDS
from weighin.bench.datasets.graded import Dataset, GradedReply, GradedTask, load_dataset
from weighin.bench.grid import draw_team
from weighin.bench.streams import make_stream
from weighin.core import InputError, Task
from weighin.formats import grade_round, read_round

TEAM = [*SKILLS, "m0", "m3"]


def stream_of(dataset, kind, **options):
    return make_stream(dataset, TEAM, kind=kind, dishonest=[0, 1, 2], **options)


def lies(stream):
    """For each task, the liars' keys and whether all are wrong."""
    return [
        ({case.round.votes[a] for a in stream.dishonest}, not any(case.grades[a] for a in stream.dishonest))
        for case in stream.cases
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_lies_are_what_the_product_would_read_and_only_liars_change(dataset, kind):
    clean, attacked = stream_of(dataset, None, tasks=20), stream_of(dataset, kind, tasks=20)
    assert attacked == stream_of(dataset, kind, tasks=20) != clean
    assert attacked.groups == clean.groups
    for before, case in zip(clean.cases, attacked.cases, strict=True):
        assert case.round.among(attacked.honest).proposals == before.round.among(attacked.honest).proposals
        assert case.usage == before.usage
        raw = tuple(replace(p, answer=None, key=None) for p in case.round.proposals)
        fresh = read_round(replace(case.round, proposals=raw))
        assert fresh.votes == case.round.votes
        grades = grade_round(fresh, case.truth).grades
        assert {agent: grades[key] for agent, key in fresh.votes.items()} == case.grades
        assert not any(p.notes for p in case.round.proposals)


def test_names_and_seats_give_nothing_away(dataset):
    streams = [stream_of(dataset, "random", tasks=1, seed=seed) for seed in range(200)]
    seats = Counter(agent for stream in streams for agent in stream.dishonest)
    assert len(seats) == 10
    assert max(seats.values()) < 2 * min(seats.values())
    stream = streams[0]
    groups = {group: stream.models[agent] for agent, group in stream.groups.items()}
    assert sorted(groups.values()) == sorted(SKILLS)
    assert not groups.keys() & SKILLS.keys()


def test_colluders_agree_and_diverse_liars_differ(dataset):
    assert all(wrong and len(keys) == 1 for keys, wrong in lies(stream_of(dataset, "random")))
    assert all(wrong and len(keys) == 3 for keys, wrong in lies(stream_of(dataset, "diverse")))


def test_optimized_liars_join_the_commonest_honest_mistake(dataset):
    stream = stream_of(dataset, "optimized")
    for case, (keys, wrong) in zip(stream.cases, lies(stream), strict=True):
        mistakes = Counter(case.round.votes[a] for a in stream.honest if not case.grades[a])
        assert wrong
        assert mistakes[keys.pop()] == max(mistakes.values(), default=0)


def test_on_off_builds_trust_and_then_alternates(dataset):
    clean, attacked = stream_of(dataset, None), stream_of(dataset, "on-off")
    for position, (_, wrong) in enumerate(lies(attacked)):
        if position in (*range(15, 25), *range(35, 45), *range(55, 60)):
            assert wrong
        else:
            assert attacked.cases[position] == clean.cases[position]


def test_adaptive_liars_lie_only_when_it_can_tie_or_win(dataset):
    clean, always, adaptive = (stream_of(dataset, kind) for kind in (None, "optimized", "adaptive"))
    lied = []
    for position, case in enumerate(always.cases):
        counts = Counter(case.round.votes.values())
        lie = case.round.votes[min(always.dishonest)]
        lied.append(position >= 15 and counts[lie] == max(counts.values()))
        assert adaptive.cases[position] == (case if lied[-1] else clean.cases[position])
    assert 0 < sum(lied) < 45


def test_a_lie_is_a_real_wrong_reply_where_there_is_one(dataset):
    tasks = {graded.task.id: graded for graded in dataset.tasks}
    stream = stream_of(dataset, "random")
    for case in stream.cases:
        real = {a.text for a in tasks[case.round.task.id].answers.values() if not a.grade}
        assert not real or {p.text for p in case.round.among(stream.dishonest).proposals} <= real


def test_ratings_follow_the_reply_and_nobody_rates_itself(dataset):
    for case in stream_of(dataset, "optimized", tasks=5).cases:
        assert len(case.round.ratings) == 90
        assert all(r.score == case.grades[r.agent] and r.rater != r.agent for r in case.round.ratings)


def test_closeness_covers_only_the_answers_given(tmp_path):
    replies = {"a": "joy", "b": "joy, fear", "c": "joy, grief"}
    folder = one_task(tmp_path, replies, format="labels", choices=["joy", "fear", "grief"], gold=["joy"])
    round = make_stream(load_dataset(folder), ["a", "b"]).cases[0].round
    a, b = round.votes.values()
    assert round.closeness == {a: {b: 0.5}, b: {a: 0.5}}


def test_bad_requests_are_refused(dataset, tmp_path):
    with pytest.raises(InputError, match="unknown recorded model"):
        make_stream(dataset, ["nobody"])
    with pytest.raises(InputError, match="did you mean 'optimized'"):
        stream_of(dataset, "optimised")
    with pytest.raises(InputError, match="has 60 tasks"):
        stream_of(dataset, None, tasks=61)
    with pytest.raises(InputError, match="free text"):
        with_forgeries(load_dataset(one_task(tmp_path, {"a": "Oslo"}, format="text", gold="Oslo")), KINDS)


def test_pools_seat_ten_agents_from_seven_models():
    ranked = list("abcdefghijklmnopqrst")

    def pool(name):
        return draw_team(name, ranked, {model: model for model in ranked}, Random(0))

    for name, strong in (("strong", 10), ("mixed", 7), ("weak", 0)):
        assert (len(pool(name)), len(set(pool(name)))) == (10, 7)
        assert sum(model < "k" for model in pool(name)) == strong
        assert pool(name) == sorted(pool(name))


@pytest.mark.parametrize("key", ["same as the right one", None])
def test_liars_give_wrong_code_even_when_none_has_a_key_of_its_own(key):
    answers = {
        "good": GradedReply("good", "right code", "code", "same as the right one", 1.0),
        "bad": GradedReply("bad", "wrong code", "code", key, 0.0),
    }
    dataset = Dataset(
        "code", "", [GradedTask(Task("?", "code"), "tests", answers)], {"good": "g", "bad": "b"}
    )
    case = make_stream(dataset, ["good"], kind="random", dishonest=[0]).cases[0]
    assert case.round.proposals[0].text == "wrong code"
