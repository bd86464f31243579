"""Errors. Each message is one line that names the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches

from weighin.core.chat import Usage


class WeighinError(Exception):
    """The base of every error that weighin raises on purpose."""


class InputError(WeighinError, ValueError):
    """The caller's mistake: a bad argument, config or row."""


class Conflict(InputError):
    """Someone else changed it first."""


class BudgetError(WeighinError):
    """The budget cannot pay for the question."""


class StoreError(WeighinError):
    """The store cannot be opened, read or written."""


class CallError(WeighinError):
    """One call to one model failed. It costs that agent its vote and never sinks the question."""

    def __init__(
        self,
        message: str,
        *,
        status: int | None = None,
        retryable: bool = False,
        retry_after: float | None = None,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.retryable = retryable
        self.retry_after = retry_after
        self.usage = usage  # a failed call may still have been billed


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the likely fix."""
    names = sorted(known)
    close = get_close_matches(name, names, n=1)
    hint = f"did you mean {close[0]!r}? " if close else ""
    return InputError(f"unknown {kind} {name!r}; {hint}use one of: {', '.join(names)}")
