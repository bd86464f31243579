"""The user's permission to run code where there is no sandbox."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_ALLOWED = ContextVar("weighin_unconfined_code", default=False)


@contextmanager
def unconfined(allowed: bool) -> Iterator[None]:
    """Within this context only, allow or forbid running without a sandbox. One that works is always used."""
    token = _ALLOWED.set(allowed)
    try:
        yield
    finally:
        _ALLOWED.reset(token)


def may_run_unconfined() -> bool:
    return _ALLOWED.get()
