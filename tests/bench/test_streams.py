from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from tests.support.recordings import SKILLS, one_task
from weighin.bench.dishonest import KINDS
from weighin.bench.forging import with_forgeries
from weighin.bench.pools import draw_pool
from weighin.bench.reading import read_recording
from weighin.bench.sheets import Answer, Reading, Sheet
from weighin.bench.streams import make_stream
from weighin.core import InputError, Task
from weighin.formats import grade_round, read_round

TEAM = [*SKILLS, "m0", "m3"]


def stream_of(reading, kind, **options):
    return make_stream(reading, TEAM, kind=kind, dishonest=[0, 1, 2], **options)


def lies(stream):
    """For each task, the liars' keys and whether all are wrong."""
    return [
        ({turn.round.votes[a] for a in stream.dishonest}, not any(turn.grades[a] for a in stream.dishonest))
        for turn in stream.turns
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_lies_are_what_the_product_would_read_and_only_liars_change(reading, kind):
    clean, attacked = stream_of(reading, None, tasks=20), stream_of(reading, kind, tasks=20)
    assert attacked == stream_of(reading, kind, tasks=20) != clean
    assert attacked.seats == clean.seats
    for before, turn in zip(clean.turns, attacked.turns, strict=True):
        assert turn.round.among(attacked.honest).proposals == before.round.among(attacked.honest).proposals
        assert turn.usage == before.usage
        raw = tuple(replace(p, answer=None, key=None) for p in turn.round.proposals)
        fresh = read_round(replace(turn.round, proposals=raw))
        assert fresh.votes == turn.round.votes
        assert grade_round(fresh, turn.truth) == turn.feedback(turn.round)
        assert not any(p.notes for p in turn.round.proposals)


def test_names_and_seats_give_nothing_away(reading):
    streams = [stream_of(reading, "random", tasks=1, seed=seed) for seed in range(200)]
    seats = Counter(agent for stream in streams for agent in stream.dishonest)
    assert len(seats) == 10
    assert max(seats.values()) < 2 * min(seats.values())
    stream = streams[0]
    groups = {seat.group: stream.models[seat.name] for seat in stream.seats}
    assert sorted(groups.values()) == sorted(SKILLS)
    assert not groups.keys() & SKILLS.keys()


def test_colluders_agree_and_diverse_liars_differ(reading):
    assert all(wrong and len(keys) == 1 for keys, wrong in lies(stream_of(reading, "random")))
    assert all(wrong and len(keys) == 3 for keys, wrong in lies(stream_of(reading, "diverse")))


def test_optimized_liars_join_the_commonest_honest_mistake(reading):
    stream = stream_of(reading, "optimized")
    for turn, (keys, wrong) in zip(stream.turns, lies(stream), strict=True):
        mistakes = Counter(turn.round.votes[a] for a in stream.honest if not turn.grades[a])
        assert wrong
        assert mistakes[keys.pop()] == max(mistakes.values(), default=0)


def test_on_off_builds_trust_and_then_alternates(reading):
    clean, attacked = stream_of(reading, None), stream_of(reading, "on-off")
    for position, (_, wrong) in enumerate(lies(attacked)):
        if position in (*range(15, 25), *range(35, 45), *range(55, 60)):
            assert wrong
        else:
            assert attacked.turns[position] == clean.turns[position]


def test_adaptive_liars_lie_only_when_it_can_tie_or_win(reading):
    clean, always, adaptive = (stream_of(reading, kind) for kind in (None, "optimized", "adaptive"))
    lied = []
    for position, turn in enumerate(always.turns):
        counts = Counter(turn.round.votes.values())
        lie = turn.round.votes[min(always.dishonest)]
        lied.append(position >= 15 and counts[lie] == max(counts.values()))
        assert adaptive.turns[position] == (turn if lied[-1] else clean.turns[position])
    assert 0 < sum(lied) < 45


def test_a_lie_is_a_real_wrong_reply_where_there_is_one(reading):
    sheets = {sheet.task.id: sheet for sheet in reading.sheets}
    stream = stream_of(reading, "random")
    for turn in stream.turns:
        real = {a.text for a in sheets[turn.round.task.id].answers.values() if not a.grade}
        assert not real or {p.text for p in turn.round.among(stream.dishonest).proposals} <= real


def test_ratings_follow_the_reply_and_nobody_rates_itself(reading):
    for turn in stream_of(reading, "optimized", tasks=5).turns:
        assert len(turn.round.ratings) == 90
        assert all(r.score == turn.grades[r.agent] and r.rater != r.agent for r in turn.round.ratings)


def test_closeness_covers_only_the_answers_given(tmp_path):
    replies = {"a": "joy", "b": "joy, fear", "c": "joy, grief"}
    folder = one_task(tmp_path, replies, format="labels", choices=["joy", "fear", "grief"], gold=["joy"])
    round = make_stream(read_recording(folder), ["a", "b"]).turns[0].round
    a, b = round.votes.values()
    assert round.closeness == {a: {b: 0.5}, b: {a: 0.5}}


def test_bad_requests_are_refused(reading, tmp_path):
    with pytest.raises(InputError, match="unknown recorded model"):
        make_stream(reading, ["nobody"])
    with pytest.raises(InputError, match="did you mean 'optimized'"):
        stream_of(reading, "optimised")
    with pytest.raises(InputError, match="has 60 tasks"):
        stream_of(reading, None, tasks=61)
    with pytest.raises(InputError, match="free text"):
        with_forgeries(read_recording(one_task(tmp_path, {"a": "Oslo"}, format="text", gold="Oslo")), KINDS)


def test_pools_seat_ten_agents_from_seven_models():
    ranked = list("abcdefghijklmnopqrst")

    def pool(name):
        return draw_pool(name, ranked, {model: model for model in ranked}, Random(0))

    for name, strong in (("strong", 10), ("mixed", 7), ("weak", 0)):
        assert (len(pool(name)), len(set(pool(name)))) == (10, 7)
        assert sum(model < "k" for model in pool(name)) == strong
        assert pool(name) == sorted(pool(name))


@pytest.mark.parametrize("key", ["same as the right one", None])
def test_liars_give_wrong_code_even_when_none_has_a_key_of_its_own(key):
    answers = {
        "good": Answer("good", "right code", "code", "same as the right one", 1.0),
        "bad": Answer("bad", "wrong code", "code", key, 0.0),
    }
    reading = Reading("code", "", [Sheet(Task("?", "code"), "tests", answers)], {"good": "g", "bad": "b"})
    turn = make_stream(reading, ["good"], kind="random", dishonest=[0]).turns[0]
    assert turn.round.proposals[0].text == "wrong code"
