"""A file of corrected truths."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from weighin.core import InputError
from weighin.files.columns import as_text, count_known, find_column, listed, named_column
from weighin.files.entries import read_entries
from weighin.files.source import FileError
from weighin.files.tasks import FileRow


def read_truths(path: Path, truth_column: str | None, sheet: str | None) -> Iterator[FileRow]:
    """An `id` and a `truth` for each row that has a truth."""
    for entry in read_entries(path, partial(count_known, also=[truth_column] if truth_column else []), sheet):
        try:
            if isinstance(entry.cells, InputError):
                yield FileRow(entry.line, entry.cells)
                continue
            columns = list(entry.cells)
            id = find_column(columns, "id")
            truth = named_column(columns, truth_column) if truth_column else find_column(columns, "truth")
            if id is None or truth is None:
                raise InputError(
                    f"needs an id and a truth, and has {listed(columns)}; add them, or pass --truth-column"
                )
        except InputError as error:
            if not entry.typed:
                raise FileError(str(error)) from None
            yield FileRow(entry.line, error)
            continue
        if entry.cells[truth] not in (None, ""):
            yield FileRow(entry.line, {"id": as_text(entry.cells[id]).strip(), "truth": entry.cells[truth]})
