"""Reading a recording through the product's own formats, once."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import weighin.formats
from weighin.bench.cache import cache_file, cached, digest
from weighin.bench.items import Item
from weighin.bench.prices import estimated_usage
from weighin.bench.recording import Recording, Split, load_recording, sample_ids
from weighin.bench.sheets import Answer, Reading, Sheet
from weighin.core import InputError, Proposal, Round
from weighin.formats import find_format, read_round

_HERE = Path(__file__).parent


def read_recording(folder: Path, split: Split = "all", *, limit: int | None = None) -> Reading:
    """The tasks of one split, or a fixed sample of `limit` of them, with all replies read and graded."""
    recording = load_recording(folder)
    ids = sample_ids(recording.ids(split), limit)
    if not ids:
        raise InputError(f"{recording.name} has no tasks in its {split} split; record more tasks")
    sources = [_HERE / name for name in ("reading.py", "recording.py", "items.py")]
    code = digest(Path(weighin.formats.__file__).parent, *sources)
    path = cache_file("read", inputs=recording.fingerprint, code=code)
    rows = cached(path, ids, lambda each: _read(recording, each))
    sheets = [_sheet(recording, each, row) for each, row in rows.items()]
    return Reading(recording.name, digest(path.name), sheets, recording.groups)


def mark(
    item: Item, proposals: Sequence[Proposal], needs_grade: Callable[[Proposal], bool] = lambda _: True
) -> dict[str, Any]:
    """Compare and grade replies together: [value, key, grade, notes] by name, and the keys' closeness."""
    task, format = item.task, find_format(item.task.format)
    own = {p.agent: format.read(task, p.text) if p.answer is None and p.text else p.answer for p in proposals}
    round = read_round(Round(task, tuple(replace(p, answer=own[p.agent]) for p in proposals)))
    # Each reply gets its own grade: programs that agree on every visible input may differ on hidden tests.
    answers = (own[p.agent] for p in round.proposals if needs_grade(p))
    distinct = {json.dumps(answer): answer for answer in answers if answer is not None}
    found = format.grade(task, list(distinct.values()), item.truth) if distinct else []
    grades = dict(zip(distinct, found, strict=True))
    marks = {
        p.agent: [p.answer, p.key, grades.get(json.dumps(own[p.agent]), 0.0), p.notes]
        for p in round.proposals
    }
    return {"marks": marks, "closeness": round.closeness}


def _read(recording: Recording, task_id: str) -> dict[str, Any]:
    replies = recording.responses[task_id]
    return mark(recording.items[task_id], [Proposal(model, each.text) for model, each in replies.items()])


def _sheet(recording: Recording, task_id: str, row: Mapping[str, Any]) -> Sheet:
    item = recording.items[task_id]
    answers = {}
    for model, reply in recording.responses[task_id].items():
        value, key, grade, notes = row["marks"][model]
        usage = reply.usage or estimated_usage(model, item.task, reply.text)
        answers[model] = Answer(model, reply.text, value, key, grade, notes, reply.error, usage)
    return Sheet(item.task, item.truth, answers, row["closeness"], recording.ratings.get(task_id, ()))
