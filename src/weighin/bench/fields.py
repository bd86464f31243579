"""What the fields of a recording's files may hold."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any


def _name(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)  # as a spreadsheet or a data frame writes 7
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        raise ValueError("a name or a number")
    return value


def _question(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("text that is not empty")
    return value


def _amount(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < inf:
        raise ValueError("a number from 0 up, without quotes")
    return value


def _list(value: Any) -> Any:
    if value is not None and not isinstance(value, list):
        raise ValueError("a list")
    return value


def _usage(value: Any) -> Any:
    try:
        for name, each in (value or {}).items():
            if name != "estimated" and (name, each) != ("cost", None):
                _amount(each)
    except (AttributeError, ValueError):
        raise ValueError("an object of numbers from 0 up, with a cost of null if it is unknown") from None
    return value


_CHECKS: Mapping[str, Mapping[str, Callable[[Any], Any]]] = {
    "tasks": {"id": _name, "prompt": _question, "choices": _list},
    "responses": {"task": _name, "model": _name, "sample": _name, "usage": _usage},
    "ratings": {"task": _name, "rater": _name, "model": _name, "score": _amount, "scale_max": _amount},
}


def check_fields(file_name: str, row: dict[str, Any]) -> None:
    """Tidy a row in place if it is from a recording's file. Raises `ValueError` for a field that is unfit."""
    for field, check in _CHECKS.get(file_name.partition(".jsonl")[0], {}).items():
        if field in row:
            try:
                row[field] = check(row[field])
            except ValueError as wanted:
                raise ValueError(f"{field!r} must be {wanted}, not {row[field]!r:.80}") from None
