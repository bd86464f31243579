"""Writing decisions beside the user's own columns."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from weighin.core import Decision, Task
from weighin.core.lettering import options_of
from weighin.core.record import Record
from weighin.files.columns import as_text, plain
from weighin.files.writing import OutputFile

_DETAILS = {"score": "spread", "json": "field_confidence"}  # a table has each only for its format
# The user's columns of these names were there before a result had such fields, and keep them.
_YIELDED = ("ref", "suggestion", "basis", "dissent", *_DETAILS.values())


def json_row(
    decision: Decision, cells: Mapping[str, Any], outcome: Mapping[str, Any], *, finished: bool = False
) -> dict[str, Any]:
    """The decision, its `outcome`, and the user's columns. One whose name is taken gets `input_` in front."""
    result = decision.to_dict() | dict(outcome)
    for name, value in cells.items():
        if name in ("id", "format", "domain") and as_text(value) in ("", result[name]):
            continue
        if name in _YIELDED or (name in outcome and not finished):
            result[_free_name(name, set(cells))] = result.pop(name)
        while name in result and name not in ("user", "metadata"):
            name = f"input_{name}"
        result[name] = value
    return result


def option_behind(answer: Any, task: Task) -> str | None:
    """The text behind a `choice` answer's letter."""
    return options_of(task).get(answer) if task.format == "choice" and isinstance(answer, str) else None


class ResultFile(OutputFile):
    """A table's columns are those of its first row, unless it is planned. An export is `finished`."""

    def __init__(self, path: Path, source: Path, *, finished: bool = False) -> None:
        super().__init__(path, source, for_excel=finished)
        self._finished = finished
        self._columns: Sequence[str] | None = None  # the user's
        self._details: Sequence[str] = ()
        self._has_header = False

    def plan(self, rows: Iterable[tuple[Record, Mapping[str, Any]]]) -> None:
        columns, formats = dict[str, None](), set()
        for record, cells in rows:
            columns |= dict.fromkeys(cells)
            formats.add(record.round.task.format)
        self._columns = list(columns)
        self._details = [name for format, name in _DETAILS.items() if format in formats]

    def write(
        self, record: Record, cells: Mapping[str, Any], outcome: Mapping[str, Any], *, ragged: bool = False
    ) -> None:
        """Add a row. `ragged` says that later rows may have columns that this one lacks."""
        if not self.is_table:
            self.write_object(json_row(record.decision, cells, outcome, finished=self._finished))
            return
        if self._columns is None:
            self.plan([(record, cells)])
        columns, task = self._columns or (), record.round.task
        taken = set(map(plain, columns))
        # A blank id cell takes the new id, so that feedback can find the row's decision.
        own = [as_text(cells.get(name)) or (record.id if plain(name) == "id" else "") for name in columns]
        ours = ({} if "id" in taken else {"id": record.id}) | _result_cells(record)
        if ragged:
            ours["other_columns"] = {
                name: value for name, value in cells.items() if name not in columns
            } or None
        ours |= {name: getattr(record.answer, name) for name in self._details}
        if self._finished:  # so that pending rows can be sorted, and settled at a glance
            ours["suggestion_choice"] = option_behind(ours["suggestion"], task)
            ours["suggestion_confidence"] = (
                None if ours["suggestion"] is None else Decimal(f"{record.answer.confidence:.4f}")
            )
        final = outcome["final"]
        ours |= {"final": final, "final_choice": option_behind(final, task), "source": outcome["source"]}
        header = [] if self._has_header else [[*columns, *(_free_name(name, taken) for name in ours)]]
        self._has_header = True
        self.write_cells(*header, [*own, *ours.values()])


def _free_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name = f"weighin_{name}"
    return name


def _result_cells(record: Record) -> dict[str, Any]:
    decision = record.decision
    dissent = (f"dissent from {', '.join(each['agents'])}: {each['text']}" for each in decision.dissent)
    return {
        "answer": decision.answer,
        "choice": option_behind(decision.answer, record.round.task),
        "confidence": Decimal(f"{decision.confidence:.4f}"),
        "status": decision.status,
        "agent": decision.agent,
        "votes": {vote.name: vote.answer for vote in decision.agents},
        "cost": None if decision.usage.cost is None else Decimal(f"{decision.usage.cost:.8f}"),
        "notes": "; ".join([*decision.notes, *dissent]),
        "ref": record.ref,
        "suggestion": None if record.answer.accepted else record.answer.value,
    }
