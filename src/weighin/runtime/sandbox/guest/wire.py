"""Values as JSON, so that decoding runs nobody's code and an object cannot lie about being equal."""

import builtins
import json
import os
from collections import deque
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

_MOST_BYTES = 16 << 20
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
_AS_TEXT: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "complex": (complex, str, complex),
    "Decimal": (Decimal, str, Decimal),
    "Fraction": (Fraction, str, Fraction),
    **{kind.__name__: (kind, kind.isoformat, kind.fromisoformat) for kind in (datetime, date, time)},
}
_PLAIN_TYPES = {kind.__name__: kind for kind in (bool, int, float, str, bytes, list, tuple, set, dict)}


def encode(value: Any, other: Callable[[Any], Any] = repr) -> Any:
    """A scalar as it is and anything else as [tag, ...]. `other` encodes what is not plain data."""
    if value is None or isinstance(value, int | float | str):
        return value
    for tag, kind in _COLLECTIONS.items():
        if isinstance(value, kind):
            return [tag, [encode(item, other) for item in value]]
    if isinstance(value, dict):
        return ["dict", [[encode(key, other), encode(item, other)] for key, item in value.items()]]
    for tag, (kind, write, _) in _AS_TEXT.items():
        if isinstance(value, kind):
            return [tag, write(value)]
    if isinstance(value, type) and value in _PLAIN_TYPES.values():
        return ["type", value.__name__]
    if isinstance(value, type) and issubclass(value, Exception):
        return ["error", [kind.__name__ for kind in value.__mro__ if issubclass(kind, Exception)]]
    return other(value)


def decode(data: Any, other: Callable[[Any], Any] = repr) -> Any:
    if not isinstance(data, list):
        return data
    tag, content = data
    if tag in _COLLECTIONS:
        return _COLLECTIONS[tag]([decode(item, other) for item in content])
    if tag == "dict":
        return {decode(key, other): decode(item, other) for key, item in content}
    if tag in _AS_TEXT:
        return _AS_TEXT[tag][2](content)
    if tag == "type":
        return _PLAIN_TYPES[content]
    return _error_class(*content) if tag == "error" else other(data)


@cache
def _error_class(name: str, *ancestors: str) -> type[Exception]:
    """The built-in exception of that name, or a local stand-in for the other side's own."""
    known = getattr(builtins, name, None)
    if isinstance(known, type) and issubclass(known, Exception):
        return known
    return type(name, (_error_class(*ancestors),), {})


def frame(message: Any) -> bytes:
    body = json.dumps(message).encode()
    return len(body).to_bytes(4) + body


def send(descriptor: int, message: Any) -> None:
    rest = memoryview(frame(message))
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def receive(descriptor: int) -> Any:
    """One message, reading not a byte beyond it."""
    size = int.from_bytes(_read(descriptor, 4))
    if size > _MOST_BYTES:
        raise EOFError("the message is too long")
    return json.loads(_read(descriptor, size).decode())


def _read(descriptor: int, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (more := os.read(descriptor, size - len(data))):
            raise EOFError
        data += more
    return data
