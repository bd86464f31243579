"""Limits on input. Each lies far above real use, and turns a hang or a crash into a quick refusal."""

from typing import Any

MAX_AGENTS = 1000
MAX_ROUNDS = 20
MAX_ROW_CHARACTERS = 16_000_000
MAX_NESTING = 64
MAX_NAME_CHARACTERS = 200  # of an id, a domain, an agent or a team


def is_name(value: object) -> bool:
    return (
        isinstance(value, str)
        and 0 < len(value) <= MAX_NAME_CHARACTERS
        and not any(c < " " or "\ud800" <= c <= "\udfff" for c in ("" if value.isprintable() else value))
    )


def nests_too_deeply(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [each for each in level if isinstance(each, dict | list | tuple)]
        if not containers:
            return False
        level = [
            inner for each in containers for inner in (each.values() if isinstance(each, dict) else each)
        ]
    return True
