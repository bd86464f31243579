"""Writing decisions beside the user's own columns."""

import csv
import gzip
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from weighin.core import Decision, InputError, Task, WeighinError
from weighin.core.lettering import options_of
from weighin.core.record import Record
from weighin.files.columns import as_text, plain

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")


def json_row(decision: Decision, cells: Mapping[str, Any], outcome: Mapping[str, Any] = {}) -> dict[str, Any]:
    """The decision, any `outcome`, and the user's columns. One whose name is taken gets `input_` in front."""
    result = decision.to_dict() | dict(outcome)
    for name, value in cells.items():
        if name in ("id", "format", "domain") and as_text(value) in ("", result[name]):
            continue
        # Columns of these names were there first, and keep them.
        if name in ("ref", "suggestion", "basis"):
            result[_free_name(name, set(cells))] = result.pop(name)
        while name in result and name not in ("user", "metadata"):
            name = f"input_{name}"
        result[name] = value
    return result


def option_behind(answer: Any, task: Task) -> str | None:
    """The text behind a `choice` answer's letter."""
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
        self.columns: Sequence[str] | None = None  # the user's; by default those of the first row
        self._has_header = False

    @property
    def is_table(self) -> bool:
        return self._separator is not None

    def write(
        self,
        record: Record,
        cells: Mapping[str, Any],
        outcome: Mapping[str, Any] = {},
        *,
        ragged: bool = False,
    ) -> None:
        """Add a row. `ragged` says that later rows may have columns that this one lacks."""
        try:
            self._file = self._file or self._open()
            if self._separator is None:
                self._file.write(json.dumps(json_row(record.decision, cells, outcome)) + "\n")
            else:
                rows = self._table_rows(record, cells, outcome, ragged)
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

    def _table_rows(
        self, record: Record, cells: Mapping[str, Any], outcome: Mapping[str, Any], ragged: bool
    ) -> list[list[str]]:
        columns = self.columns = list(cells) if self.columns is None else self.columns
        taken = set(map(plain, columns))
        # A blank id cell takes the new id, so that feedback can find the row's decision.
        own = [as_text(cells.get(name)) or (record.id if plain(name) == "id" else "") for name in columns]
        ours = ({} if "id" in taken else {"id": record.id}) | _result_cells(record)
        ours |= {"ref": record.ref, "suggestion": None if record.answer.accepted else record.answer.value}
        if ragged:
            ours["other_columns"] = {
                name: value for name, value in cells.items() if name not in columns
            } or None
        if outcome:
            option = option_behind(outcome["final"], record.round.task)
            ours |= {"final": outcome["final"], "final_choice": option, "source": outcome["source"]}
        header = [] if self._has_header else [[*columns, *(_free_name(name, taken) for name in ours)]]
        self._has_header = True
        return [*header, [*own, *map(as_text, ours.values())]]


def _free_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name = f"weighin_{name}"
    return name


def _result_cells(record: Record) -> dict[str, Any]:
    decision = record.decision
    return {
        "answer": decision.answer,
        "choice": option_behind(decision.answer, record.round.task),
        "confidence": f"{decision.confidence:.4f}",
        "status": decision.status,
        "agent": decision.agent,
        "votes": {vote.name: vote.answer for vote in decision.agents},
        "cost": None if decision.usage.cost is None else f"{decision.usage.cost:.8f}",
        "notes": "; ".join(decision.notes),
    }
