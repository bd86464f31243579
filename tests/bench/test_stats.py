from random import Random

import pytest

from weighin.bench.stats import calibration_error, interval, paired
from weighin.core.interval import Interval

TASKS = [str(number) for number in range(400)]


def test_an_interval_matches_the_normal_one_for_a_fair_coin():
    found = interval([0, 1] * 200, TASKS)
    assert (found.mean, found.low, found.high) == pytest.approx((0.5, 0.451, 0.549), abs=0.005)


def test_repeating_tasks_does_not_narrow_an_interval():
    assert interval([0, 1] * 200 * 9, TASKS * 9) == interval([0, 1] * 200, TASKS)


def test_pairing_removes_what_both_share():
    assert paired([1, 2] * 200, [0, 1] * 200, TASKS) == Interval(1, 1, 1)


def test_intervals_cover_the_true_mean_when_tasks_differ_in_difficulty():
    chance, covered = Random(0), 0
    for _ in range(200):
        ease = [chance.choice((0.1, 0.9)) for _ in range(80)]
        found = interval([chance.random() < each for each in ease * 8], TASKS[:80] * 8)
        covered += found.low <= 0.5 <= found.high
    assert 180 <= covered <= 198


def test_calibration_error():
    assert calibration_error([0.75] * 4, [1, 1, 1, 0]) == 0
    assert calibration_error([1.0, 1.0, 0.25, 0.25], [1, 0, 1, 0]) == 0.375
