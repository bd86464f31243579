"""Tables: finding the header, and naming each row's cells by it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from weighin.core import InputError
from weighin.files.source import Entry

HEADER_WITHIN = 50  # lines from the top

Cells: TypeAlias = tuple[int, list[str] | InputError]
"""A line's number, and its cells or what is wrong with them."""

Recognise: TypeAlias = Callable[[Sequence[str]], int]
"""How many of these names are columns that the command looks for."""


def header_among(rows: Sequence[Sequence[str]], recognise: Recognise) -> tuple[int, int]:
    """How many known columns the likeliest header names, and its place in `rows`. A title may come first."""
    known = [recognise([cell.strip() for cell in cells]) for cells in rows]
    return max(known), known.index(max(known))


def entries_under(header: list[str], rows: Iterable[Cells]) -> Iterator[Entry]:
    header = [name.strip() for name in header]
    columns = _distinct(header)
    for line, cells in rows:
        if isinstance(cells, InputError):
            yield Entry(line, cells)
            continue
        cells = [_unguarded(cell.strip()) for cell in cells]
        if not any(cells) or (cells == header and len(header) > 1):  # joined files repeat their header
            continue
        if cells[0] == "```" and not any(cells[1:]):  # the end of a table that was pasted from a chat
            continue
        if any(cells[len(header) :]):
            problem = f"{len(cells)} cells under {len(header)} columns; quote text that holds the separator"
            yield Entry(line, InputError(problem))
            continue
        cells += [""] * (len(header) - len(cells))
        yield Entry(line, dict(zip(columns, cells, strict=False)))


def _distinct(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        name = name or f"(column {number})"
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)


def _unguarded(cell: str) -> str:
    """Without the apostrophe that kept it from running as a formula."""
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") and not cell.endswith("'") else cell
