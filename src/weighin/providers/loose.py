"""Looking into JSON that may have any shape."""

from typing import Any


def at(value: Any, *path: str | int) -> Any:
    """What lies at `path`, or None where the value has another shape."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def amount(value: Any, *path: str | int) -> float | None:
    """The number at `path`, if it could be a count or a cost."""
    found = at(value, *path)
    return (
        found if isinstance(found, int | float) and not isinstance(found, bool) and 0 <= found < 1e9 else None
    )
