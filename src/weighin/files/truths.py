"""A file of corrected truths."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from weighin.core import InputError
from weighin.core.record import is_ref
from weighin.files.columns import (
    SPREADSHEET_ERRORS,
    as_text,
    count_known,
    find_column,
    listed,
    named_column,
    plain,
)
from weighin.files.entries import read_entries
from weighin.files.source import FileError, NotARow
from weighin.files.tasks import FileRow


def _ours(cells: Mapping[str, Any], name: str) -> str:
    """A result's cell. Where the input had a column of that name, ours has `weighin_` in front."""
    named = [column for column in cells if re.fullmatch(f"(weighin_)*{name}", plain(column))]
    return as_text(cells[max(named, key=len)]).strip() if named else ""


def read_truths(path: Path, truth_column: str | None, sheet: str | None) -> Iterator[FileRow]:
    """For each row that has a `truth`: that, its `id`, any `ref`, and whether an export had it `settled`."""
    for entry in read_entries(path, partial(count_known, also=["ref", truth_column or "ref"]), sheet):
        try:
            if isinstance(entry.cells, NotARow):
                continue
            if isinstance(entry.cells, InputError):
                yield FileRow(entry.line, entry.cells)
                continue
            columns = list(entry.cells)
            id = find_column(columns, "id")
            truth = named_column(columns, truth_column) if truth_column else find_column(columns, "truth")
            if not (id or _ours(entry.cells, "ref")) or truth is None:
                raise InputError(
                    f"needs an id and a truth, and has {listed(columns)}; add them, or pass --truth-column"
                )
        except InputError as error:
            if not entry.typed:
                raise FileError(str(error)) from None
            yield FileRow(entry.line, error)
            continue
        if not entry.typed and entry.cells[truth] in SPREADSHEET_ERRORS:
            yield FileRow(
                entry.line,
                InputError(f"the truth is the error {entry.cells[truth]}; fix that cell's formula"),
            )
        elif entry.cells[truth] not in (None, ""):
            ref, settled = _ours(entry.cells, "ref"), _ours(entry.cells, "source") == "person"
            row = {"id": as_text(entry.cells[id]).strip() if id else ref, "ref": ref if is_ref(ref) else None}
            yield FileRow(entry.line, row | {"truth": entry.cells[truth], "settled": settled})
