"""Work that is usually quick is tried on the event loop, and gives up where it would hold the loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_FORBIDDEN = ContextVar("weighin_blocking_forbidden", default=False)


class WouldBlock(Exception):
    """The work must be done again, in a thread."""


@contextmanager
def without_blocking() -> Iterator[None]:
    token = _FORBIDDEN.set(True)
    try:
        yield
    finally:
        _FORBIDDEN.reset(token)


def about_to_block() -> None:
    """Call this before waiting on a process, a model or a long computation."""
    if _FORBIDDEN.get():
        raise WouldBlock
