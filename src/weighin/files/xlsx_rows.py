"""Excel workbooks."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from weighin.core.errors import unknown
from weighin.files.source import Entry, FileError
from weighin.files.table_rows import HEADER_WITHIN, Recognise, entries_under, header_among


def xlsx_entries(stream: io.BufferedReader, recognise: Recognise, sheet: str | None) -> Iterator[Entry]:
    import openpyxl

    # A zip is read from its end, which a pipe or a gzip stream cannot do well.
    file = stream if isinstance(stream.raw, io.FileIO) and stream.seekable() else io.BytesIO(stream.read())
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that we do not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    except Exception:
        raise FileError("not a readable .xlsx workbook; save it as .xlsx or CSV") from None
    if sheet is not None and sheet not in book.sheetnames:
        raise FileError(str(unknown("sheet", sheet, book.sheetnames)))
    tables = {}
    for page in book.worksheets:
        if page.title == sheet or (sheet is None and page.sheet_state == "visible"):
            rows = _rows(page)
            if top := list(islice(rows, HEADER_WITHIN)):
                known, place = header_among([cells for _, cells in top], recognise)
                tables[page.title] = known, top[place][1], chain(top[place + 1 :], rows)
    likely = [title for title, (known, _, _) in tables.items() if known]
    if len(likely) > 1:
        raise FileError(f"several sheets hold a table ({', '.join(likely)}); choose one with --sheet")
    if tables:
        _, header, rest = tables[(likely or list(tables))[0]]
        yield from entries_under(header, rest)


def _rows(page: Any) -> Iterator[tuple[int, list[str]]]:
    page.reset_dimensions()  # some writers state a wrong size
    try:
        for number, values in enumerate(page.iter_rows(values_only=True), 1):
            if any(value is not None for value in values):
                yield number, [_text(value) for value in values]
    except Exception:
        raise FileError(f"sheet {page.title!r} is damaged; save the workbook again") from None


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as Excel shows it: 7, and not 7.0 or 0.30000000000000004
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n")
