"""Checking JSON under a schema, with one deadline for all the checks and comparisons of a piece of work."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from time import thread_time
from typing import Any

from weighin.core import InputError
from weighin.formats.base import TooSlow
from weighin.runtime.processes import NoAnswer, NoWorker, Workers

# Processor time, this thread's and the worker's together, so that a busy machine refuses nothing.
_SECONDS = 2.0
# On the clock, for a worker that hangs idle, or on Windows, where it cannot count its own time.
_WAIT_SECONDS = 5.0 if sys.platform == "win32" else 120.0
_TOO_SLOW = (
    f"checking the answers takes over {_SECONDS:g} seconds; send fewer or smaller answers, "
    "or simplify the schema's patterns and its chains of anyOf and $ref"
)

_end: ContextVar[float | None] = ContextVar("weighin_deadline", default=None)
_workers = Workers(
    "weighin.runtime.schema_worker", otherwise="schemas are checked with no time limit", patience=1.0
)


@contextmanager
def deadline() -> Iterator[None]:
    """One piece of work. Within another, it shares that one's deadline."""
    token = _end.set(thread_time() + _SECONDS) if _end.get() is None else None
    try:
        yield
    finally:
        if token:
            _end.reset(token)


def check_deadline() -> float:
    """The seconds that are left. Raises `TooSlow` if there are none."""
    end = _end.get()
    left = _SECONDS if end is None else end - thread_time()
    if left < 0.001:
        raise TooSlow(_TOO_SLOW)
    return left


def check_schema(schema: Mapping[str, Any]) -> None:
    """Raise `InputError` unless answers can be validated under `schema`."""
    _check_source(_source(schema))


def is_valid(schema: Mapping[str, Any] | None, value: Any) -> bool:
    try:
        return not schema or _validate(_source(schema), [value])
    except RecursionError:
        return False


def _source(schema: Mapping[str, Any]) -> str:
    try:
        return json.dumps(dict(schema), allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        raise InputError('`schema` must be a JSON object, such as {"type": "object"}') from None


@lru_cache(maxsize=32)
def _check_source(source: str) -> None:
    _validate(source, [])


def _validate(source: str, values: list[Any]) -> bool:
    try:
        result, spent = _workers.ask([check_deadline(), source, values], _WAIT_SECONDS)
    except NoWorker:
        from weighin.runtime.schema_worker import validate

        result, spent = validate(source, values), 0.0
    except NoAnswer:
        raise TooSlow(_TOO_SLOW) from None
    if (end := _end.get()) is not None:
        _end.set(end - spent)
    if isinstance(result, str):
        raise InputError(f"`schema` {result}")
    return bool(result)
