"""The shipped weights were fitted on what the training code makes today. No recordings or JAX are needed."""

import numpy as np

from training.auto.examples import for_planner, for_weigher
from weighin.methods.trust.auto import network


def log_loss(chances, right):
    return -(right * np.log(chances + 1e-6) + (1 - right) * np.log(1.000001 - chances)).ravel()


def test_the_weigher_beats_the_share_of_the_vote_on_fresh_streams():
    weights, ours, plain = network.load("", "weigher"), [], []
    for size, fields in for_weigher(None, range(-60, 0)).items():
        *inputs, right, _ = (each.astype(float) for each in fields)
        ours += [*log_loss(network.chances(weights, *inputs)[0], right)]
        plain += [*log_loss(inputs[2].sum(-1) / (size + 1), right)]
    assert len(ours) > 5000
    assert np.mean(ours) < 0.75 * np.mean(plain)


def test_the_planner_forecasts_what_plans_miss_on_fresh_streams():
    weights, expected, found = network.load("", "planner"), [], []
    for fields in for_planner(None, "", range(-30, 0)).values():
        *inputs, _, plans, outcomes = (each.astype(float) for each in fields)
        _, parts = network.prospects(weights, *inputs)
        expected += [*(1 / (1 + np.exp(-network.outcomes(weights, parts, plans)[..., 0]))).ravel()]
        found += [*outcomes[..., 0].ravel()]
    assert np.corrcoef(expected, found)[0, 1] > 0.3
    assert 0.6 < np.mean(expected) / np.mean(found) < 1.5
