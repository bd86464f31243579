"""Keep a judge's prompt short. Small local models read slowly and have little room."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from weighin.models import Member

_SMALL_CONTEXT = 8192


def is_small(member: "Member") -> bool:
    return member.context_tokens is not None and member.context_tokens <= _SMALL_CONTEXT


def excerpt(text: str, characters: int) -> str:
    """The start and, at more length, the end of `text`, where a reply has its conclusion."""
    text = text.strip()
    if len(text) <= characters:
        return text
    head = characters // 3
    return f"{text[:head]} [...] {text[head - characters :]}"
