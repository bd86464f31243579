"""Stored rows as a finished file: each with its final answer, and whose that is."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from weighin.core import InputError
from weighin.core.errors import unknown
from weighin.core.lettering import options_of
from weighin.core.record import Record
from weighin.engine.grading import team_grade
from weighin.files.columns import as_text
from weighin.files.results import json_row
from weighin.formats import find_format
from weighin.orchestrator import Orchestrator


class Exported(NamedTuple):
    record: Record
    cells: Mapping[str, Any]
    final: Any
    source: Literal["person", "team", "pending"]

    @property
    def outcome(self) -> dict[str, Any]:
        return {"final": self.final, "source": self.source}

    def to_dict(self) -> dict[str, Any]:
        return json_row(self.record.decision, self.cells, self.outcome)


def export(team: Orchestrator, batch: str | None) -> Iterator[Exported]:
    """Blocks on the store. An unknown batch is refused before the first row is asked for."""
    reader = team.log.reader
    if batch is not None and batch not in (known := reader.batches()):
        named = [name for name in known if name]
        raise (
            unknown("batch", batch, named) if named else InputError("no batch has a name; export without one")
        )
    return (
        Exported(record, _own_fields(record) if cells is None else cells, *_final(record))
        for record, cells in reader.rows(batch)
    )


def _own_fields(record: Record) -> dict[str, Any]:
    """For a question that came from no file."""
    fields = {"prompt": record.round.task.prompt, "user": record.user, "metadata": record.metadata}
    return {name: value for name, value in fields.items() if value is not None}


def _final(record: Record) -> tuple[Any, Literal["person", "team", "pending"]]:
    answer, feedback = record.answer, record.feedback
    if feedback is None:
        return (answer.value, "team") if answer.accepted else (None, "pending")
    if feedback.truth is None:
        return (answer.value, "person") if feedback.thumbs == "up" else (None, "pending")
    final = _as_answer(record, feedback.truth)
    return final, "pending" if final is None else "person"


def _as_answer(record: Record, truth: Any) -> Any:
    """The truth in the shape of an answer: "B" for "Bern", and a list for "joy, grief"."""
    task, grades = record.round.task, record.feedback.grades if record.feedback else {}
    if task.format == "text" and not isinstance(truth, Mapping):
        return as_text(truth[0] if isinstance(truth, list) else truth)  # the first of several that all count
    if record.answer.accepted and team_grade(record) == 1:
        return record.answer.value
    for proposal in record.round.proposals:
        if grades.get(proposal.key or "") == 1:
            return proposal.answer
    if task.format == "code":  # its truth is tests, which no reply passed
        return None
    format = find_format(task.format)
    # Truths are read more loosely than replies, so each reading is checked against the truth itself.
    readings = [format.read(task, text) for text in (as_text(truth), f"Answer: {as_text(truth)}")]
    for candidate in (*readings, *(options_of(task) if task.format == "choice" else ())):
        with suppress(InputError):
            if candidate is not None and format.grade(task, [candidate], truth)[0] == 1:
                return candidate
    return truth
