"""Randomness that replays exactly, in any process."""

from hashlib import blake2b
from random import Random


def seed_of(*parts: object) -> int:
    """A number that depends only on `parts`. (`hash` would differ between processes.)"""
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest())


def seeded(*parts: object) -> Random:
    return Random(seed_of(*parts))
