"""A reply's Markdown and maths, as a tree of harmless elements that a page builds without parsing markup."""

from typing import Any, TypeAlias

from weighin.runtime.processes import NoAnswer, Workers

Node: TypeAlias = str | list[Any]
"""A text, or an element as [tag, attributes, *children]."""

LONGEST_TEXT = 100_000  # characters
_SECONDS = 5.0

# Parsing a hostile text can take minutes, and only a process can always be stopped.
_workers = Workers("weighin.server.rendering.worker", otherwise="the dashboard shows replies as plain text")


def render(text: str) -> list[Node] | None:
    """None if the text is too long, too deep or too slow, and so is best shown as it is. Blocks."""
    if len(text) > LONGEST_TEXT:
        return None
    try:
        nodes: list[Node] | None = _workers.ask(text, _SECONDS)
    except NoAnswer:
        return None
    return nodes
