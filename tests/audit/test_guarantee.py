"""The statistics, against exact counts and on simulated files."""

from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from weighin.audit.agreement import Coincidences
from weighin.audit.guarantee import RISK, Cut, Evidence, risk_of_draw


@pytest.mark.parametrize("wrong", range(15))
def test_over_every_possible_sample_a_test_is_false_at_most_as_often_as_its_risk(wrong):
    rows, labels, limit, risk = 14, 7, 0.3, 0.1
    seen = [sum(row < wrong for row in sample) for sample in combinations(range(rows), labels)]
    passed = {count: Cut(0, rows, labels, count).passes(limit, risk) for count in set(seen)}
    assert fmean(passed[count] and wrong - count > limit * (rows - labels) for count in seen) <= risk
    assert wrong or passed[0]


def test_in_a_huge_file_it_is_the_binomial_bound():
    assert Cut(0, 10**7, 59, 0).passes(0.05, RISK) and not Cut(0, 10**7, 58, 0).passes(0.05, RISK)
    assert Cut(0, 10**7, 100, 5).error_bound(RISK) == pytest.approx(0.1023, abs=1e-4)  # Clopper and Pearson's


@pytest.mark.parametrize(
    ("error_at", "least_coverage"),
    [(lambda sure: 0.101, 0), (lambda sure: 0.3 * (1 - sure) ** 2, 0.6), (lambda sure: 0.2 * sure, 0)],
    ids=["just over the limit", "honest", "backwards"],
)
def test_the_search_keeps_its_promise(error_at, least_coverage):
    chance, false, coverage = Random(0), [], []
    for _ in range(400):
        rows = [(sure := chance.random(), chance.random() < error_at(sure)) for _ in range(900)]
        cut = Evidence.of([sure for sure, _ in rows], rows[:300]).proven(0.1)
        accepted = [wrong for sure, wrong in rows[300:] if cut and sure >= cut.threshold]
        false.append(sum(accepted) > 0.1 * len(accepted))
        coverage.append(len(accepted) / 600)
    assert fmean(false) <= RISK + 0.02
    assert fmean(coverage) >= least_coverage


def test_more_labels_get_past_an_unlucky_start():
    chance = Random(0)
    rows = [(chance.random(), chance.random() < 0.04) for _ in range(20_000)]
    confidences = [sure for sure, _ in rows]
    cuts = [Evidence.of(confidences, chance.sample(rows, 1500)).proven(0.1) for _ in range(60)]
    assert cuts.count(None) < 6


def test_equal_confidences_stand_together_and_a_row_without_an_answer_is_never_accepted():
    rows = [(1.0, False)] * 500 + [(0.6, True)] * 200 + [(None, True)] * 100
    cut = Evidence.of([sure for sure, _ in rows], rows[::5]).proven(0.05)
    assert (cut.threshold, cut.rows) == (1.0, 500)
    assert Evidence.of([None] * 9, [(None, True)]).proven(0.5) is None


def test_any_number_of_enlargements_risks_under_a_tenth():
    assert risk_of_draw(0) == 0.05 and sum(map(risk_of_draw, range(40))) < 0.1


@pytest.mark.parametrize(("kind", "expected"), [(str, 0.691), (float, 0.811)])
def test_alpha_of_three_raters_who_miss_rows(kind, expected):
    raters = ["*****34121133*3", "1*213343*******", "**21344*21133*4"]
    table = Coincidences()
    for row in zip(*raters, strict=True):
        table.add([kind(each) for each in row if each != "*"])
    assert table.alpha() == pytest.approx(expected, abs=0.001)
    assert Coincidences().alpha() is None
