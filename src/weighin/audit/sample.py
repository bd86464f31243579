"""Drawing rows at random for a person to label."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from secrets import token_hex
from typing import Any

from weighin.core import InputError, Task
from weighin.core.errors import unknown
from weighin.core.lettering import options_of
from weighin.core.record import Record
from weighin.methods.trust.auto import Auto
from weighin.orchestrator import Orchestrator
from weighin.store.audits import Audit, AuditRow

# A fifth of a sample teaches, since better decisions gain more than a fifth more tests would.
_TEACHING, _MOST_LESSONS, _LEAST_TO_SHARE = 5, 100, 150


def find_audit(team: Orchestrator, batch: str | None) -> tuple[str | None, Audit | None]:
    """The batch that is meant, and its audit. None is all rows, with the only batch's audit if need be."""
    known = team.log.reader.batches()
    if batch is not None and batch not in known:
        named = [name for name in known if name]
        raise (
            unknown("batch", batch, named) if named else InputError("no batch has a name; leave the name out")
        )
    if batch is None and len(known) == 1:
        [batch] = known
    audits, files = team.log.audits.all(), known - {None}
    return batch, audits.get(batch) or (
        audits.get(files.pop()) if batch is None and len(files) == 1 else None
    )


def draw(
    team: Orchestrator, size: int, batch: str | None = None, *, restart: bool = False, seed: int | None = None
) -> list[dict[str, Any]]:
    """`size` rows to label: those of the sample that still have no label, and then new ones. Blocks."""
    if type(size) is not int or size < 1:
        raise InputError(f"the sample must be a whole number of rows from 1 up, not {size!r:.40}")
    log = team.log
    batch, audit = find_audit(team, batch)
    if audit is None or restart:
        _begin(team, batch, restart, seed)
    else:
        batch = audit.batch
    while True:  # until no other process has come between
        audit = log.audits.all()[batch]
        rows = log.audits.rows(audit)
        if not (wanted := [row for row in rows if not row.is_labelled][:size]):
            raise InputError(_ALL_LABELLED)
        if (grown := _including(team, audit, rows, wanted[-1].lot + 1)) == audit:
            return [to_label(row.record) for row in log.reader.rows([row.seq for row in wanted])]
        log.audits.update(audit, grown)


def lessons_among(size: int, known: int = 0) -> int:
    """How many rows of a sample teach, when the team has had `known` pieces of feedback."""
    return max(0, min(size // _TEACHING, _MOST_LESSONS - known)) if size >= _LEAST_TO_SHARE else 0


def to_label(record: Record) -> dict[str, Any]:
    """All that is needed to judge a row, and nothing of what the team said."""
    task = record.round.task
    return {"ref": record.ref, "id": record.id, "prompt": _question(task), **_options(task), "truth": ""}


_ALL_LABELLED = "no row is without a label, so there is nothing to draw; rows that are newer need a restart"


def _begin(team: Orchestrator, batch: str | None, restart: bool, seed: int | None) -> None:
    log = team.log
    audit, listing = Audit(batch, token_hex(8), log.audits.heads()), log.reader.listing(batch)
    if not listing:
        raise InputError(f"team {team.config.name!r} has no rows in this store; run or decide a file into it")
    rows = [
        (seq, record.answer.confidence if record.answer.sources else None)
        for seq, record, _ in log.reader.rows(listing)
        if record.feedback is None
    ]
    if not rows:
        raise InputError("every row has a label already, so there is nothing to draw")
    Random(seed).shuffle(rows)
    log.audits.begin(audit, rows, restart=restart)


def _including(team: Orchestrator, audit: Audit, rows: Sequence[AuditRow], size: int) -> Audit:
    """The audit with the first `size` lots drawn. A draw that nobody has begun on is resized."""
    sizes = list(audit.sizes)
    before = sizes[-2] if len(sizes) > 1 else 0
    if sizes and not any(row.is_labelled for row in rows if before <= row.lot < audit.drawn):
        sizes.pop()
    if sizes:
        return replace(audit, sizes=[*sizes, size]) if size > sizes[-1] else audit
    if [size] == audit.sizes:
        return audit
    return replace(audit, sizes=[size], lessons=_lessons(team, rows, size), taught=None)


def _lessons(team: Orchestrator, rows: Sequence[AuditRow], size: int) -> int:
    """Only `auto` is taught, and only until it has had enough feedback."""
    latest = next(team.log.reader.rows([max(row.seq for row in rows)])).record
    method = team.stored_methods().get(latest.method)
    return lessons_among(size, latest.answer.basis) if method and isinstance(method.trust, Auto) else 0


def _question(task: Task) -> str:
    if len(task.messages) > 1:
        return "\n\n".join(
            f"{each.role}: {each.text or each.extras.get('tool_calls')}" for each in task.messages
        )
    return task.prompt


def _options(task: Task) -> dict[str, Any]:
    if task.candidates:
        return {
            "options": "A, B or tie",
            "candidate_a": task.candidates[0],
            "candidate_b": task.candidates[1],
        }
    if task.scale:
        return {"options": f"a number from {task.scale[0]} to {task.scale[1]}"}
    if task.format == "json" and task.schema:
        return {"schema": task.schema}
    if task.format == "choice" and task.choices:
        names = [f"{letter}. {text}" for letter, text in options_of(task).items()]
    else:
        names = list(task.choices)
    described = zip(names, task.descriptions or [""] * len(names), strict=True)
    return (
        {"options": "\n".join(f"{name}: {text}" if text else name for name, text in described)}
        if names
        else {}
    )
