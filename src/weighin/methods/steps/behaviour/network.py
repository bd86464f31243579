"""The trained network. See training/risk.

Each known word has a few learned features. A passage takes the largest of each among its words; those and
its signs go through one hidden layer.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate
from math import tanh
from typing import Any

from weighin.methods.steps.behaviour.signs import Sentence, sign_bits

BLANK, NUMBER, UNKNOWN, FIRST_WORD = range(4)  # rows of the table of words


def word_rows(words: Sequence[str], rows: Mapping[str, int]) -> list[int]:
    return [rows.get(word) or (NUMBER if word.isdigit() else UNKNOWN) for word in words] or [BLANK]


@cache
def _weights() -> tuple[dict[str, int], dict[str, Any]]:
    import numpy as np

    with (files(__package__) / "weights.npz").open("rb") as file:
        weights = dict(np.load(file))
    words = weights.pop("words").tobytes().decode().split()
    return {word: row for row, word in enumerate(words, FIRST_WORD)}, weights


def risk_of(passages: Sequence[Sentence]) -> float:
    """The risk, from 0 to 1, of the worst passage."""
    import numpy as np

    if not passages:
        return 0.0
    known, weights = _weights()
    rows = [word_rows(passage.words, known) for passage in passages]
    starts = [0, *accumulate(map(len, rows[:-1]))]
    features = np.maximum.reduceat(weights["table"][[row for each in rows for row in each]], starts)
    signs = np.array([[passage.signs] for passage in passages]) >> np.arange(len(sign_bits())) & 1
    hidden = features @ weights["from_words"] + signs @ weights["from_signs"] + weights["hidden_bias"]
    worst = (np.maximum(hidden, 0) @ weights["output"]).max() + weights["output_bias"]
    return round((1 + tanh(worst / 2)) / 2, 3)
