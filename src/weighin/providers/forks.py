"""What a forked child does with its parent's locks, sockets and threads: replace them, and touch none."""

import os
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

_renewals: WeakKeyDictionary[Any, Callable[[Any], None]] = WeakKeyDictionary()


def in_child(renew: Callable[[], None]) -> Callable[[], None]:
    """Decorates a function that is to run in the child of every fork."""
    if hasattr(os, "register_at_fork"):  # Windows has no fork
        os.register_at_fork(after_in_child=renew)
    return renew


def renew_in_child(method: Any) -> None:
    """The same for a bound method, for as long as its object lives."""
    _renewals[method.__self__] = method.__func__


def abandon(inherited: object) -> None:
    """Keep an object from being finalized, even at exit.

    Parent and child share one poll set, so a connection that the child closed would go deaf in the parent.
    """
    import ctypes

    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


@in_child
def _renew_objects() -> None:
    for owner, renew in list(_renewals.items()):
        renew(owner)
