import json
from collections import Counter
from statistics import fmean

import pytest

from tests.support.recordings import sums
from weighin.bench.datasets.graded import load_dataset
from weighin.bench.drf import PERFECT, Raters, compare, draw_pool, measure_raters, population
from weighin.core import InputError


@pytest.fixture(scope="module")
def models(folder):
    return population([load_dataset(folder)])


@pytest.mark.parametrize(("size", "outer"), [(6, 2), (12, 4), (18, 5)])
def test_a_pool_is_three_tenths_high_and_three_tenths_low(models, size, outer):
    pool = draw_pool(models, size, seed=0)
    assert Counter(pool.tiers.values()) == {"high": outer, "low": outer, "medium": size - 2 * outer}
    skill = {agent: models.accuracy[model] for agent, model in pool.stream.models.items()}
    high, low = ([skill[agent] for agent in skill if pool.tiers[agent] == tier] for tier in ("high", "low"))
    assert min(high) > max(low)


def test_an_answer_is_rated_as_one_real_answer_was_and_never_by_its_author(models):
    stream = Raters([[0.9], [0.7]], [[0.1], [0.3]]).rate(draw_pool(models, 6, seed=0).stream)
    for case in stream.cases:
        assert len(case.round.ratings) == 6 * 5
        for agent, grade in case.grades.items():
            (score,) = {rating.score for rating in case.round.ratings if rating.agent == agent}
            assert score in ((0.9, 0.7) if grade else (0.1, 0.3))


def test_raters_are_measured_without_their_ratings_of_themselves(folder, tmp_path):
    raters = measure_raters([load_dataset(folder)])
    assert {len(caller) for caller in raters.of_right} == {7}
    assert (fmean(map(fmean, raters.of_right)), fmean(map(fmean, raters.of_wrong))) == (1, 0)
    with pytest.raises(InputError, match="peer ratings"):
        measure_raters([load_dataset(sums(tmp_path / "unrated", tasks=3))])


def test_only_seated_agents_are_paid_and_good_raters_beat_a_vote(models):
    results = {each.method: each for each in compare(models, PERFECT, size=6, k=3, seeds=[0, 1])}
    assert [results[name].calls for name in ("majority", "drf", "random K, voted")] == [6, 6, 3]
    assert results["drf"].cost < results["drf-as-printed"].cost
    assert results["random K, rated"].accuracy.mean > results["random K, voted"].accuracy.mean


def test_one_command_gives_every_table_and_the_plot(bench, tmp_path):
    small = sums(tmp_path / "small", tasks=8, rated=True)
    words = ("drf", "--code", small, "--puzzles", small, "--rated", small, "--pools", 1)
    rows = [json.loads(line) for line in bench(*words, "--json").stdout.splitlines()]
    assert {(row["k"], row["pool"]) for row in rows} == {(k, size) for k in (3, 5) for size in (6, 12, 18)}
    assert {row["ratings"] for row in rows} == {"simulated"}
    output = bench(*words, "--plots", tmp_path).output
    assert all(each in output for each in ("drf-as-printed", "best agent", "gamma = 2", "simulated"))
    assert (tmp_path / "drf-reputation.png").read_bytes()[:4] == b"\x89PNG"
