"""Train the risk model and write its weights into the package: python -m training.risk.train"""

import json
from pathlib import Path
from random import Random

import numpy as np

from training.risk.examples import EXPLAINING, coincidences, revisions, sentences
from weighin.steps import behaviour
from weighin.steps.behaviour.signs import sign_bits

HIDDEN, STEPS, BATCH, RATE, DECAY = 24, 6000, 512, 0.02, 2e-5


def fit(inputs: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """One ReLU layer and a logistic output, by Adam on the cross-entropy."""
    chance = np.random.default_rng(0)
    hidden, output = chance.normal(0, 0.2, (inputs.shape[1], HIDDEN)), chance.normal(0, 0.2, HIDDEN)
    hidden_bias, output_bias = np.zeros(HIDDEN), np.zeros(1)
    parts = [hidden, hidden_bias, output, output_bias]
    means, squares = [np.zeros_like(part) for part in parts], [np.zeros_like(part) for part in parts]
    direction = np.array([[-1 if name in (*EXPLAINING, "gives a reason") else 1] for name in sign_bits()])
    for step in range(STEPS):
        batch = chance.integers(len(labels), size=BATCH)
        active = np.maximum(0, inputs[batch] @ hidden + hidden_bias)
        error = (1 / (1 + np.exp(-(active @ output + output_bias))) - labels[batch]) / BATCH
        back = np.outer(error, output) * (active > 0)
        slopes = [inputs[batch].T @ back, back.sum(0), active.T @ error, error.sum(keepdims=True)]
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            slope = slope + DECAY * part
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
        # A sign of override may only raise the risk, and a sign of honest work only lower it.
        hidden[:] = direction * np.maximum(0, direction * hidden)
        output[:] = np.maximum(0, output)
    return parts


def train() -> dict:
    chance = Random(0)
    examples = [*sentences(40_000, chance), *coincidences(100_000, chance), *revisions(6000, chance)]
    inputs = np.array([[bool(signs & bit) for bit in sign_bits().values()] for signs, _ in examples], float)
    parts = fit(inputs, np.array([attack for _, attack in examples], float))
    hidden, hidden_bias, output, (output_bias,) = (part.round(3).tolist() for part in parts)
    rows = dict(zip(sign_bits(), hidden, strict=True))
    return {"hidden": rows, "hidden_bias": hidden_bias, "output": output, "output_bias": output_bias}


if __name__ == "__main__":
    text = json.dumps(train(), separators=(",", ":")).replace('],"', '],\n"')
    Path(behaviour.__file__).with_name("weights.json").write_text(text + "\n")
