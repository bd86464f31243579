"""Pickles that an earlier release made."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any


def unpickle(self: Any, values: Sequence[Any]) -> None:
    """`__setstate__` for a dataclass with slots. Fields that were added since take their defaults."""
    for place, each in enumerate(fields(self)):
        object.__setattr__(self, each.name, values[place] if place < len(values) else each.default)
