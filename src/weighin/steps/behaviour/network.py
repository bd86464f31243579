"""The trained network: one hidden layer over present-or-absent signs. See training/risk."""

import json
from functools import cache, lru_cache
from importlib.resources import files
from math import tanh
from operator import mul
from typing import Any

from weighin.steps.behaviour.signs import sign_bits


@cache
def _weights() -> Any:
    return json.loads((files(__package__) / "weights.json").read_text("utf-8"))


@lru_cache(maxsize=65536)
def risk_of(signs: int) -> float:
    """The risk, from 0 to 1, of a set of signs. Few sets are common, so the cache does most of the work."""
    weights = _weights()
    rows = [weights["hidden"][name] for name, bit in sign_bits().items() if signs & bit]
    hidden = (max(0.0, sum(column)) for column in zip(weights["hidden_bias"], *rows, strict=True))
    return (1 + tanh((sum(map(mul, hidden, weights["output"])) + weights["output_bias"]) / 2)) / 2
