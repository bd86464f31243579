"""Files out: JSON Lines, CSV, TSV or a workbook, by the name. Text stays text in a spreadsheet."""

import csv
import gzip
import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from weighin.core import InputError, WeighinError
from weighin.files.columns import as_text

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
# Excel shows these as they are written. It would change 007, 1.50 and a number of sixteen digits.
_PLAIN_NUMBER = re.compile(r"(?=.{1,11}\Z)(?!-0\Z)-?(?:0|[1-9][0-9]*)(?:\.[0-9]*[1-9])?")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CELL_CHARACTERS, _SHEET_ROWS, _SHEET_COLUMNS = 32_767, 1 << 20, 1 << 14
_WIDEST = 60  # characters


def inert(cell: str) -> str:
    """Text that a spreadsheet will show, and not run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


class OutputFile:
    """It is not touched until there is a row to write. `for_excel` marks a CSV as UTF-8."""

    def __init__(self, path: Path, source: Path, *, for_excel: bool = False) -> None:
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        self._is_workbook = path.suffix.lower() == ".xlsx"
        if suffix not in (*_SEPARATORS, ".jsonl", ".ndjson") and not self._is_workbook:
            raise InputError(
                f"{path}: cannot write this kind of file; end its name in .jsonl, .csv, .tsv or .xlsx"
            )
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{path}: this is the input; give the results another name")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}; create it first")
        self._path = path
        self._separator = _SEPARATORS.get(suffix)
        self._encoding = "utf-8-sig" if for_excel and self._separator else "utf-8"
        self._file: TextIO | None = None
        self._workbook: _Workbook | None = None

    @property
    def is_table(self) -> bool:
        return self._is_workbook or self._separator is not None

    def write_object(self, row: Mapping[str, Any]) -> None:
        with self._text() as file:
            file.write(json.dumps(row) + "\n")

    def write_cells(self, *rows: Sequence[Any]) -> None:
        """The first call gives the header and the first row together."""
        if self._is_workbook:
            with self._reporting():
                self._workbook = self._workbook or _Workbook(self._path, rows)
                self._workbook.add(rows)
            return
        with self._text() as file:
            lines = ([inert(_cell_text(cell)) for cell in row] for row in rows)
            csv.writer(file, delimiter=self._separator or ",").writerows(lines)

    def write_all(self, rows: Sequence[Mapping[str, Any]], last: str) -> None:
        """Rows that need not have the same columns. The one named `last` ends a table."""
        header = [*{name: None for row in rows for name in row if name != last}, last]
        if self.is_table:
            self.write_cells(header, *([row.get(name) for name in header] for row in rows))
        else:
            for row in rows:
                self.write_object(row)

    def close(self) -> None:
        opened, self._file, self._workbook = self._file or self._workbook, None, None
        if opened:
            with self._reporting():
                opened.close()

    @contextmanager
    def _text(self) -> Iterator[TextIO]:
        opener = gzip.open if self._path.suffix == ".gz" else open
        with self._reporting():
            if self._file is None:
                self._file = opener(
                    self._path, "wt", encoding=self._encoding, errors="backslashreplace", newline=""
                )
            yield self._file
            if opener is open:
                self._file.flush()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(WeighinError):
                self.close()
            raise WeighinError(
                f"{self._path}: {error.strerror}; fix that and run the same command again"
            ) from None


class _Workbook:
    def __init__(self, path: Path, first: Sequence[Sequence[Any]]) -> None:
        from openpyxl import Workbook
        from openpyxl.utils import get_column_letter

        if len(first[0]) > _SHEET_COLUMNS:
            raise WeighinError(f"{path}: a sheet holds {_SHEET_COLUMNS:,} columns; write .csv or .jsonl")
        path.open("ab").close()  # a file that is locked shows now, and not after the last row
        self._path, self._book = path, Workbook(write_only=True)
        self._sheet: Any = self._book.create_sheet("Results")
        self._sheet.freeze_panes = "A2"
        for number, cells in enumerate(zip(*first[:20], strict=True), 1):
            width = min(max(8, *(len(_cell_text(cell)) for cell in cells)), _WIDEST) + 2
            self._sheet.column_dimensions[get_column_letter(number)].width = width
        self._rows = self._cut = 0

    def add(self, rows: Sequence[Sequence[Any]]) -> None:
        for row in rows:
            if (count := self._rows + 1) > _SHEET_ROWS:
                raise WeighinError(f"{self._path}: a sheet holds {_SHEET_ROWS:,} rows; write .csv or .jsonl")
            self._rows = count
            self._sheet.append([self._cell(value) for value in row])

    def close(self) -> None:
        self._book.save(self._path)
        if self._cut:
            logging.getLogger("weighin").warning(
                f"{self._path}: a cell holds {_CELL_CHARACTERS:,} characters, so {self._cut:,} had to be cut;"
                " .csv and .jsonl keep them whole"
            )

    def _cell(self, value: Any) -> Any:
        from openpyxl.cell import WriteOnlyCell

        text = _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], _cell_text(value))
        if isinstance(value, Decimal) or _PLAIN_NUMBER.fullmatch(text):
            return float(text)
        self._cut += len(text) > _CELL_CHARACTERS
        cell = WriteOnlyCell(self._sheet, text or None)
        if text:
            cell.data_type = "s"  # or "=1+1" would be a formula
        return cell


def _cell_text(value: Any) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else as_text(value)
