"""CSV and TSV, with whichever separator the header uses."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from weighin.core import InputError
from weighin.core.limits import MAX_ROW_CHARACTERS
from weighin.files.source import TOO_LONG, Entry
from weighin.files.table_rows import HEADER_WITHIN, Cells, Recognise, entries_under, header_among

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_UNCLOSED = "a quote opens and does not close; write a quote inside a cell twice, and quote the whole cell"

Line = tuple[int, str | None]


def csv_entries(lines: Iterator[Line], recognise: Recognise) -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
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


def _header(top: list[Line], separator: str, recognise: Recognise) -> tuple[tuple[int, int], str, int] | None:
    """How well `separator` brings out a header, the separator, and the header's line."""
    rows = [(line, cells) for line, cells in _rows(top, separator) if isinstance(cells, list) and any(cells)]
    if not rows:
        return None
    known, place = header_among([cells for _, cells in rows], recognise)
    return (known, len(rows[place][1])), separator, rows[place][0]


def _rows(lines: Iterable[Line], separator: str) -> Iterator[Cells]:
    """Each record's cells. A stray quote spoils only its own line: those it swallowed are read again."""
    feed = _Feed(iter(lines))
    cell = rf' *+(?:"(?:[^"]++|"")*+" *+|(?!")[^{re.escape(separator)}\n]*+)'
    well_formed = re.compile(rf"{cell}(?:{re.escape(separator)}{cell})*+\n?")
    while feed.start_record():
        try:
            cells = next(csv.reader(feed, delimiter=separator, skipinitialspace=True), [])
        except csv.Error:
            cells = []
        (number, first), *swallowed = feed.record
        if first is None:
            yield number, InputError(TOO_LONG)
        elif feed.ran_out or (
            swallowed and not well_formed.fullmatch("".join(t or "" for _, t in feed.record))
        ):
            feed.again.extendleft(reversed(swallowed))
            yield number, InputError(_UNCLOSED)
        else:
            yield number, cells


class _Feed:
    """Lines for `csv.reader`, which remembers those of the current record."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._size = 0
        self.again: deque[Line] = deque()
        self.record: list[Line] = []
        self.ran_out = False

    def start_record(self) -> bool:
        self.record, self._size, self.ran_out = [], 0, False
        if not self.again:
            self.again.extend(islice(self._lines, 1))
        return bool(self.again)

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = None
        if self._size <= MAX_ROW_CHARACTERS:
            line = self.again.popleft() if self.again else next(self._lines, None)
        if line is None:
            self.ran_out = True
            raise StopIteration
        self.record.append(line)
        self._size += len(line[1] or "")
        return line[1] or "\n"
