"""Arrays in a rule's state, which must be JSON. Hexadecimal is ten times as quick to convert as lists."""

from collections.abc import Iterable, Mapping
from functools import cache
from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Table: TypeAlias = Mapping[str, str]  # a row of numbers for each agent

_DIGITS = 8  # of one number


def unpack(rows: Iterable[str | None], *shape: int) -> Array:
    """One array of this shape for each row. A missing row is all zeros."""
    blank = "0" * (_DIGITS * prod(shape))
    stored = np.frombuffer(bytes.fromhex("".join([row or blank for row in rows])), "<f4")
    return stored.astype(float).reshape(-1, *shape)


def pack(rows: Array) -> list[str]:
    text = rows.astype("<f4").tobytes().hex()
    width = len(text) // len(rows)
    return [text[start : start + width] for start in range(0, len(text), width)]


def updated(table: Table, agents: Iterable[str], rows: Array) -> Table:
    return {**table, **dict(zip(agents, pack(rows), strict=True))}


@cache
def identity(size: int) -> Array:
    return np.eye(size)
