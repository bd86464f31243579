"""Randomness that replays exactly, in any process."""

from hashlib import blake2b
from random import Random


def seeded(*parts: object) -> Random:
    """A generator that depends only on `parts`. (`hash` would differ between processes.)"""
    digest = blake2b(ascii(parts).encode(), digest_size=8).digest()
    return Random(int.from_bytes(digest))
