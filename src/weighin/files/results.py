"""Writing decisions beside the user's own columns."""

import csv
import gzip
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from weighin.core import Decision, InputError, WeighinError
from weighin.files.columns import as_text, plain
from weighin.formats.options import options_of
from weighin.store.record import Record

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_RESULT_COLUMNS = ("answer", "choice", "confidence", "status", "agent", "votes", "cost", "notes")


def json_line(decision: Decision, cells: Mapping[str, Any]) -> str:
    """The decision, then the user's columns. One whose name the decision uses gets `input_` in front."""
    result = decision.to_dict()
    for name, value in cells.items():
        if name in ("id", "format", "domain") and as_text(value) in ("", result[name]):
            continue
        while name in result:
            name = f"input_{name}"
        result[name] = value
    return json.dumps(result)


def chosen_option(record: Record) -> str | None:
    """The text behind a `choice` answer's letter."""
    task, answer = record.round.task, record.decision.answer
    return options_of(task).get(answer) if task.format == "choice" and isinstance(answer, str) else None


def inert(cell: str) -> str:
    """Text that a spreadsheet will show, and not run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


class ResultFile:
    """JSON Lines, CSV or TSV, by its name. It is not touched until there is a row to write."""

    def __init__(self, path: Path, source: Path) -> None:
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if suffix not in (*_SEPARATORS, ".jsonl", ".ndjson"):
            raise InputError(f"{path}: cannot write this kind of file; end its name in .jsonl, .csv or .tsv")
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{path}: this is the input; give the results another name")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}; create it first")
        self._path = path
        self._separator = _SEPARATORS.get(suffix)
        self._file: TextIO | None = None
        self._columns: list[str] | None = None

    def write(self, record: Record, cells: Mapping[str, Any], *, ragged: bool) -> None:
        """Add a row. `ragged` says that later rows may have columns that this one lacks."""
        try:
            self._file = self._file or self._open()
            if self._separator is None:
                self._file.write(json_line(record.decision, cells) + "\n")
            else:
                rows = self._table_rows(record, cells, ragged)
                csv.writer(self._file, delimiter=self._separator).writerows(map(inert, row) for row in rows)
            if self._path.suffix != ".gz":
                self._file.flush()
        except OSError as error:
            with suppress(OSError):
                self.close()
            raise WeighinError(
                f"{self._path}: {error.strerror}; fix that and run the same command again"
            ) from None

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def _open(self) -> TextIO:
        opener = gzip.open if self._path.suffix == ".gz" else open
        return opener(self._path, "wt", encoding="utf-8", errors="backslashreplace", newline="")

    def _table_rows(self, record: Record, cells: Mapping[str, Any], ragged: bool) -> list[list[str]]:
        decision, rows = record.decision, []
        if self._columns is None:
            self._columns = list(cells)
            rows.append(_header(self._columns, ragged))
        # A blank id cell takes the new id, so that feedback can find the row's decision.
        own = [
            as_text(cells.get(name)) or (decision.id if plain(name) == "id" else "") for name in self._columns
        ]
        new_id = [] if "id" in map(plain, self._columns) else [decision.id]
        others = {name: value for name, value in cells.items() if name not in self._columns}
        rows.append([*own, *new_id, *_result_cells(record), *([as_text(others or None)] if ragged else [])])
        return rows


def _header(columns: list[str], ragged: bool) -> list[str]:
    taken = {plain(name) for name in columns}
    header = [*columns, *([] if "id" in taken else ["id"])]
    for name in (*_RESULT_COLUMNS, *(["other_columns"] if ragged else [])):
        while name in taken:
            name = f"weighin_{name}"
        header.append(name)
    return header


def _result_cells(record: Record) -> list[str]:
    decision, cost = record.decision, record.decision.usage.cost
    return [
        as_text(decision.answer),
        chosen_option(record) or "",
        f"{decision.confidence:.4f}",
        decision.status,
        decision.agent or "",
        as_text({vote.name: vote.answer for vote in decision.agents}),
        "" if cost is None else f"{cost:.8f}",
        "; ".join(decision.notes),
    ]
