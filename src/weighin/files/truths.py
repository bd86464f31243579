"""A file of corrected truths."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from weighin.core import InputError
from weighin.core.record import is_ref
from weighin.files.columns import as_text, count_known, find_column, listed, named_column, plain
from weighin.files.entries import read_entries
from weighin.files.source import FileError
from weighin.files.tasks import FileRow


def read_truths(path: Path, truth_column: str | None, sheet: str | None) -> Iterator[FileRow]:
    """An `id`, a `ref` or both, and a `truth`, for each row that has a truth."""
    for entry in read_entries(path, partial(count_known, also=["ref", truth_column or "ref"]), sheet):
        try:
            if isinstance(entry.cells, InputError):
                yield FileRow(entry.line, entry.cells)
                continue
            columns = list(entry.cells)
            id, refs = find_column(columns, "id"), [c for c in columns if plain(c) in ("ref", "weighin_ref")]
            truth = named_column(columns, truth_column) if truth_column else find_column(columns, "truth")
            if not (id or refs) or truth is None:
                raise InputError(
                    f"needs an id and a truth, and has {listed(columns)}; add them, or pass --truth-column"
                )
        except InputError as error:
            if not entry.typed:
                raise FileError(str(error)) from None
            yield FileRow(entry.line, error)
            continue
        if entry.cells[truth] not in (None, ""):
            named = [as_text(entry.cells[column]).strip() for column in refs]
            ref = next(filter(is_ref, named), None)  # the user may have a column of that name too
            name = as_text(entry.cells[id]).strip() if id else ref or named[0]
            yield FileRow(entry.line, {"id": name, "ref": ref, "truth": entry.cells[truth]})
