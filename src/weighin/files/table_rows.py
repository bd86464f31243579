"""Tables: finding the header, naming each row's cells by it, and CSV with whichever separator it uses."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Literal, TypeAlias

from weighin.core import InputError
from weighin.core.limits import MAX_ROW_CHARACTERS
from weighin.files.source import TOO_LONG, Entry

HEADER_WITHIN = 50  # lines from the top

Cells: TypeAlias = tuple[int, list[str] | InputError]
"""A line's number, and its cells or what is wrong with them."""

Recognise: TypeAlias = Callable[[Sequence[str]], int]
"""How many of these names are columns that the command looks for."""

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_UNCLOSED = "a quote opens and does not close; write a quote inside a cell twice, and quote the whole cell"

Line = tuple[int, str | None]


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


def csv_entries(lines: Iterator[Line], recognise: Recognise) -> Iterator[Entry]:
    top = list(islice(lines, HEADER_WITHIN))
    headers = [found for separator in _SEPARATORS if (found := _header(top, separator, recognise))]
    if not headers:
        return
    _, separator, first_line = max(headers, key=lambda found: found[0])
    rows = _rows(chain((line for line in top if line[0] >= first_line), lines), separator)
    _, header = next(rows)
    assert isinstance(header, list)
    if len(header) == 1:
        # With one column there is nothing to separate, so a comma is part of the text.
        rows = _rows(chain((line for line in top if line[0] > first_line), lines), _NO_SEPARATOR)
    yield from entries_under(header, rows)


def headless_entries(lines: Iterator[Line], header: Sequence[str]) -> Iterator[Entry]:
    """The separator is the one that most often gives as many cells as `header` has names."""
    top = list(islice(lines, HEADER_WITHIN))

    def fit(separator: str) -> int:
        return sum(
            isinstance(cells, list) and len(cells) == len(header) for _, cells in _rows(top, separator)
        )

    separator = max(_SEPARATORS, key=fit) if len(header) > 1 else _NO_SEPARATOR
    yield from entries_under(list(header), _rows(chain(top, lines), separator))


def _header(top: list[Line], separator: str, recognise: Recognise) -> tuple[tuple[int, int], str, int] | None:
    """How well `separator` brings out a header, the separator, and the header's line."""
    rows = [(line, cells) for line, cells in _rows(top, separator) if isinstance(cells, list) and any(cells)]
    if not rows:
        return None
    known, place = header_among([cells for _, cells in rows], recognise)
    return (known, len(rows[place][1])), separator, rows[place][0]


def _rows(lines: Iterable[Line], separator: str) -> Iterator[Cells]:
    """Each record's cells. A stray quote spoils only its own line, and does not swallow those after it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    ahead = _Ahead(iter(lines), separator)
    while line := ahead.next_line():
        number, text = line
        if text is None:
            yield number, InputError(TOO_LONG)
            continue
        reader = csv.reader((text, ""), delimiter=separator, skipinitialspace=True)
        cells = next(reader)
        if reader.line_num == 1:
            yield number, cells
        elif not (rest := ahead.rest_of_record(text)):
            yield number, InputError(_UNCLOSED)
        elif None in rest:
            yield number, InputError(TOO_LONG)
        else:
            try:
                yield number, next(csv.reader((text, *filter(None, rest)), reader.dialect))
            except csv.Error:
                yield number, InputError(TOO_LONG)


class _Ahead:
    """Lines, and the search among them for the end of a quoted cell.

    What a line does to an open quote does not depend on where the quote opened. So the lines of a search
    that failed wait here, and the next search goes on from the last of them: each is examined once.
    """

    def __init__(self, lines: Iterator[Line], separator: str) -> None:
        between = re.escape(separator)
        cell = rf' *+(?:"(?:[^"]++|"")*+" *+|(?!")[^{between}\n]*+)'
        self._is_whole = re.compile(rf"{cell}(?:{between}{cell})*+\n?").fullmatch
        self._ends_open = re.compile(rf'(?:{cell}{between})*+ *+"(?:[^"]++|"")*+').fullmatch
        self._lines = lines
        self._waiting: deque[Line] = deque()
        self._size = 0  # of those
        self._last: Literal["inside", "closes", "breaks"] = "inside"  # the others are all inside the quote

    def next_line(self) -> Line | None:
        if not self._waiting:
            return next(self._lines, None)
        line = self._waiting.popleft()
        self._size -= len(line[1] or "")
        return line

    def rest_of_record(self, first: str) -> list[str | None]:
        """The lines that make a well-formed record of `first`, which ends inside a quote; or none."""
        if not self._ends_open(first):
            return []
        if not self._waiting:
            self._last = "inside"
        while self._last == "inside" and len(first) + self._size <= MAX_ROW_CHARACTERS:
            if (line := next(self._lines, None)) is None:
                return []
            self._waiting.append(line)
            self._size += len(text := line[1] or "")
            if '"' in text and not self._ends_open(f'"{text}'):
                self._last = "closes" if self._is_whole(f'"{text}') else "breaks"
        if (
            self._last != "closes"
            or len(first) + self._size - len(self._waiting[-1][1] or "") > MAX_ROW_CHARACTERS
        ):
            return []
        rest = [text for _, text in self._waiting]
        self._waiting.clear()
        self._size = 0
        return rest
