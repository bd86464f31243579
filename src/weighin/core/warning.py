"""A warning about an agent."""

from typing import Self


class AgentWarning(str):
    """Words for people, with a `key` for programs, which stays the same while the numbers in them change."""

    key: str

    def __new__(cls, text: str, key: str | None = None) -> Self:
        """Without `key`, a warning keeps the one that it has, and a plain string is its own."""
        warning = super().__new__(cls, text)
        warning.key = key or getattr(text, "key", str(text))
        return warning
