"""Stored rows as a finished file: each with its final answer, and whose that is."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from weighin.audit.final import Source, final_answer
from weighin.audit.proof import Guarantee, prove
from weighin.audit.revision import audited_rows
from weighin.audit.sample import find_audit
from weighin.core.record import Record
from weighin.files.results import ResultFile, json_row
from weighin.orchestrator import Orchestrator


class Exported(NamedTuple):
    record: Record
    cells: Mapping[str, Any]
    final: Any
    source: Source

    @property
    def outcome(self) -> dict[str, Any]:
        return {"final": self.final, "source": self.source}

    def to_dict(self) -> dict[str, Any]:
        return json_row(self.record.decision, self.cells, self.outcome, finished=True)


class Export:
    """With `max_error`, the team's answer is taken only where the audit proves it. Blocks on the store."""

    def __init__(self, team: Orchestrator, batch: str | None = None, max_error: float | None = None) -> None:
        batch, audit = find_audit(team, batch)
        proof = None if max_error is None else prove(team, audit, max_error)
        self.guarantee: Guarantee | None = proof.guarantee if proof else None
        self.sources: Counter[Source] = Counter()  # of the rows that were given out last
        self._newer = 0  # of those, the ones that came after the audit's sample
        self._held_back = 0  # and the ones under a run's threshold
        self._repeated = 0  # and the ones that had come before, as another question
        self._batch = batch
        self._team, self._audit = team, proof.audit if proof else None
        self._audited = {row.seq for row in proof.rows} if proof else set()
        self._covered = (
            {r.seq for r in proof.rows if r.is_labelled or r.lot >= proof.held} if proof else set()
        )
        self._listing = team.log.reader.listing(batch, self._audited)

    def __len__(self) -> int:
        return len(self._listing)

    def __iter__(self) -> Iterator[Exported]:
        self.sources, self._newer, self._held_back, self._repeated = Counter(), 0, 0, 0
        questions: dict[int, int] = {}  # how each of the user's rows was first asked
        for seq, record, cells in audited_rows(self._team, self._audit, self._listing):
            self._newer += bool(self._audit and seq not in self._audited and not record.feedback)
            if self.guarantee:
                record = self._judged(seq, record, self.guarantee.threshold)
            row = Exported(record, _own_fields(record) if cells is None else cells, *final_answer(record))
            self.sources[row.source] += 1
            self._held_back += bool(
                not (self.guarantee or record.feedback or record.answer.accepted) and record.answer.sources
            )
            if cells:
                task = record.round.task
                asked = hash(repr((task.format, task.choices, task.schema, task.scale, task.fields)))
                self._repeated += questions.setdefault(hash(repr(cells)), asked) != asked
            yield row

    def write(self, path: Path) -> None:
        with closing(ResultFile(path, Path(self._team.log.database.label), finished=True)) as file:
            if file.is_table:  # several files may have been decided, each with columns of its own
                file.plan((row.record, row.cells) for row in self)
            for row in self:
                file.write(row.record, row.cells, row.outcome)

    def notes(self) -> list[str]:
        """Once the rows have been given out."""
        notes = left_out(self._team, self._batch, self._listing, self._newer) if self._audit else []
        if self._held_back:
            notes.append(
                f"min_confidence held back {self._held_back:,} of the answers. Running with another is free."
            )
        if self._repeated:
            notes.append(
                f"{self._repeated:,} of the rows repeat an earlier one with other options or another format,"
                " so their letters may differ in meaning. Give each question a --batch of its own."
            )
        return notes

    def _judged(self, seq: int, record: Record, threshold: float | None) -> Record:
        if threshold is not None and seq in self._covered:
            return replace(record, answer=record.answer.at_threshold(threshold))
        if record.feedback or not record.answer.sources:
            return record
        answer = record.answer.at_threshold(0)
        return replace(record, answer=replace(answer, accepted=False, notes=(*answer.notes, _UNPROVEN)))


_UNPROVEN = "held back: no audit proves its error"


def left_out(team: Orchestrator, batch: str | None, listing: Collection[int], newer: int) -> list[str]:
    """What came after the sample was drawn, and so is no part of the audit."""
    again = len(set(listing).difference(team.log.reader.listing(batch)))
    notes = [f"It does not cover {newer:,} of the rows, which came later and stay pending."] if newer else []
    notes += (
        [f"It uses the earlier answers to {again:,} of the rows, which were asked again."] if again else []
    )
    return (
        ["The sample is out of date. " + " ".join(notes) + " Restart the audit to renew it."] if notes else []
    )


def _own_fields(record: Record) -> dict[str, Any]:
    """For a question that came from no file."""
    fields = {"prompt": record.round.task.prompt, "user": record.user, "metadata": record.metadata}
    return {name: value for name, value in fields.items() if value is not None}
