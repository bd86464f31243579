"""Excel workbooks. A small zip can unpack to any size, so its parts are measured as they are read."""

import io
import re
import shutil
import warnings
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time
from itertools import chain, islice, pairwise
from tempfile import TemporaryFile
from typing import IO, Any
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHEET_MAIN_NS

from weighin.core.errors import unknown
from weighin.core.limits import MAX_ROW_CHARACTERS
from weighin.files.columns import SPREADSHEET_ERRORS
from weighin.files.source import TOO_LONG, Entry, FileError, NotARow
from weighin.files.table_rows import HEADER_WITHIN, Cells, Recognise, entries_under, header_among

_ROW = (f"{SHEET_MAIN_NS} row", 3)  # an element's name and depth
_SHARED_STRING = (f"{SHEET_MAIN_NS} si", 2)
_ELEMENT = 64  # as many characters take about the memory that an element does
_MAX_REST = 64_000_000  # characters of one part that lie in no row and no shared string
_MAX_UNIT = MAX_ROW_CHARACTERS + 4_000_000  # with room for the cells' markup
_MAX_TAG_BYTES = 2_000_000
_EXCEL_ROWS = 1 << 20
# Shared strings are all held in memory. Real text does not pack to a hundredth of its size.
_MANY_STRING_BYTES, _MAX_PACKING = 200_000_000, 100
_CHUNK = 1 << 16
_TOTALS = re.compile(
    r"(?:(?:grand |sub-? ?)?totals?|sum|average|mean|count"
    r"|gesamt\w*|summe|ergebnis|totale|totaal|合計|合计|总计|итого):?",
    re.I,
)
_FIGURE = re.compile(r"-?[\d.]+(?:e[+-]?\d+| \w+)?")
_END: tuple[int, list[str]] = (0, [])


def xlsx_entries(
    stream: io.BufferedReader, recognise: Recognise, sheet: str | None, header: Sequence[str] = ()
) -> Iterator[Entry]:
    if isinstance(stream.raw, io.FileIO) and stream.seekable():
        yield from _entries(_workbook(stream), recognise, sheet, header)
        return
    with TemporaryFile() as file:  # a zip is read from its end, which a pipe or a gzip stream cannot do
        shutil.copyfileobj(stream, file)
        yield from _entries(_workbook(file), recognise, sheet, header)


def _workbook(file: IO[bytes]) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that we do not read
            reader = _Reader(file)
            reader.read()
            return reader.wb
    except _TooLarge as error:
        raise FileError(str(error)) from None
    except Exception:
        raise FileError("not a readable .xlsx workbook; save it as .xlsx or CSV") from None


def _entries(book: Any, recognise: Recognise, sheet: str | None, given: Sequence[str]) -> Iterator[Entry]:
    if sheet is not None and sheet not in book.sheetnames:
        raise FileError(str(unknown("sheet", sheet, book.sheetnames)))
    tables = {}
    for page in book.worksheets:
        if page.title == sheet or (sheet is None and page.sheet_state == "visible"):
            rows = _rows(page)
            if top := list(islice(rows, HEADER_WITHIN)):
                known, place = header_among([cells for _, cells in top], recognise)
                found = known, top[place][1], chain(top[place + 1 :], rows)
                tables[page.title] = (1, list(given), chain(top, rows)) if given else found
    likely = [title for title, (known, _, _) in tables.items() if known]
    if len(likely) > 1:
        raise FileError(f"several sheets hold a table ({', '.join(likely)}); choose one with --sheet")
    if tables:
        _, header, rest = tables[(likely or list(tables))[0]]
        yield from entries_under(header, _without_totals(rest))


def _without_totals(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Cells]:
    """A row that opens with "Total" and goes on in numbers, before a gap or with several of them."""
    for (line, cells), following in pairwise(chain(rows, [_END])):
        label, *rest = [cell.strip() for cell in cells if cell.strip()] or [""]
        are_figures = all(_FIGURE.fullmatch(cell) or cell in SPREADSHEET_ERRORS for cell in rest)
        is_totals = (
            _TOTALS.fullmatch(label)
            and are_figures
            and len(cells) > 1
            and (following[0] != line + 1 or len(rest) > 1)
        )
        yield line, NotARow("passed over as a row of totals") if is_totals else cells


def _rows(page: Any) -> Iterator[tuple[int, list[str]]]:
    page.reset_dimensions()  # some writers state a wrong size
    try:
        for number, values in enumerate(page.iter_rows(values_only=True), 1):
            if number > 10 * _EXCEL_ROWS:
                raise ValueError("a row's number is out of range")
            # Many cells may show the same shared string.
            if values and sum(len(value) for value in values if isinstance(value, str)) > MAX_ROW_CHARACTERS:
                raise FileError(TOO_LONG, number)
            if values and any(value is not None for value in values):
                yield number, [_text(value) for value in values]
    except _TooLarge as error:
        raise FileError(str(error)) from None
    except FileError:
        raise
    except Exception:
        raise FileError(f"sheet {page.title!r} is damaged; save the workbook again") from None


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as Excel shows it: 7, and not 7.0 or 0.30000000000000004
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n")


class _TooLarge(Exception):
    """Not a `FileError`, which openpyxl would reword, as it does every ValueError."""


class _Reader(ExcelReader):
    archive: "_Archive"

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self.archive = _Archive(file)

    def read_strings(self) -> None:
        self.archive.unit = _SHARED_STRING
        super().read_strings()
        self.archive.unit = _ROW


class _Archive(ZipFile):
    unit = _ROW

    def open(self, name: Any, *args: Any, **options: Any) -> Any:
        info = self.getinfo(name)
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others are not unpacked bit by bit
            raise ValueError("not packed as a workbook is")
        return _Part(super().open(info), info, self.unit)


class _Part(io.RawIOBase):
    """One file of the zip. It is parsed just ahead of openpyxl, and refused before it fills the memory.

    openpyxl lets go of each `unit`, a row or a shared string, once it is read. The rest it holds.
    """

    def __init__(self, source: IO[bytes], info: ZipInfo, unit: tuple[str, int]) -> None:
        self._source, self._info = source, info
        self._unit: tuple[str, int] | None = unit
        self._depth = self._units = self._held = self._unparsed = 0
        self._held_before_unit: int | None = None
        self._row = ""
        self._is_xml = True
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._count
        self._parser.EntityDeclHandler = self._refuse  # an entity stands for text of any size
        if unit == _SHARED_STRING and info.file_size > max(
            _MANY_STRING_BYTES, _MAX_PACKING * info.compress_size
        ):
            self._refuse()

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            self._unit = None
            return b"".join(iter(lambda: self.read(_CHUNK), b""))
        data = self._source.read(size)
        if self._is_xml:
            self._unparsed += len(data)
            try:
                self._parser.Parse(data)
            except expat.ExpatError:  # a picture, or damage, which openpyxl will find
                self._is_xml = False
        else:
            self._count(data)
        rest = self._held if self._held_before_unit is None else self._held_before_unit
        if self._held - rest > _MAX_UNIT:
            where = f"row {self._row:.12}" if self._row else "a row"
            raise _TooLarge(f"{where} of the workbook is over {MAX_ROW_CHARACTERS:,} characters; shorten it")
        if (
            rest > _MAX_REST
            or self._unparsed > _MAX_TAG_BYTES
            or self._units > _EXCEL_ROWS + self._info.compress_size
        ):
            self._refuse()
        return data

    def close(self) -> None:
        self._source.close()
        super().close()

    def _start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if (name, self._depth) == self._unit:
            self._held_before_unit, self._row = self._held, attributes.get("r", "")
        self._held += _ELEMENT
        self._unparsed = 0
        for value in attributes.values():
            self._held += _ELEMENT // 4 + len(value)

    def _end(self, name: str) -> None:
        if (name, self._depth) == self._unit and self._held_before_unit is not None:
            self._held, self._held_before_unit = self._held_before_unit, None
            self._units += 1
        self._depth -= 1

    def _count(self, text: str | bytes) -> None:
        self._held += len(text)
        self._unparsed = 0

    def _refuse(self, *_: object) -> None:
        raise _TooLarge(
            f"the workbook's {self._info.filename:.80} unpacks to more than a table needs; save it as CSV"
        )
