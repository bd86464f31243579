"""Tables with a row for each task, worker and label."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from typing import Any

from weighin.core import InputError
from weighin.engine.question import is_swapped
from weighin.files.columns import as_given, as_text, find_column, plain
from weighin.files.source import Entry, FileError


def is_long(columns: Sequence[str]) -> bool:
    try:
        return find_column(columns, "answers") is None and _roles(tuple(columns)) is not None
    except InputError as error:
        raise FileError(str(error)) from None


def regrouped(entries: Iterable[Entry]) -> Iterator[Entry]:
    """One entry for each task, with its `answers`, in order of first appearance."""
    # A task's rows may be far apart, so they wait in a temporary file and not in memory.
    with closing(sqlite3.connect("", check_same_thread=False)) as spool:
        spool.execute("CREATE TABLE answers (task TEXT, line INTEGER, body TEXT)")
        for entry in entries:
            try:
                task, body = _split(entry)
            except InputError as error:
                yield Entry(entry.line, error)
            else:
                spool.execute(
                    "INSERT INTO answers VALUES (?, ?, ?)", (json.dumps(task), entry.line, json.dumps(body))
                )
        ordered = "SELECT min(rowid) OVER (PARTITION BY task), line, body FROM answers ORDER BY 1, rowid"
        for _, rows in groupby(spool.execute(ordered), key=lambda row: row[0]):
            yield from _merged([(line, *json.loads(body)) for _, line, body in rows])


@lru_cache(maxsize=64)
def _roles(columns: tuple[str, ...]) -> tuple[str, str, str, str | None] | None:
    """The columns of the task, the worker, its label and its group."""
    worker = find_column(columns, "worker")
    if worker is None:
        return None
    label = find_column(columns, "label") or next((c for c in columns if plain(c) == "text"), None)
    others = [column for column in columns if column != label]
    # Beside a task column, an id numbers the table's rows.
    named = find_column([column for column in others if plain(column) != "id"], "id")
    task = named or find_column(others, "id") or find_column(others, "prompt")
    return (task, worker, label, find_column(columns, "group")) if task and label else None


def _split(entry: Entry) -> tuple[str, tuple[dict[str, Any], dict[str, Any]]]:
    if isinstance(entry.cells, InputError):
        raise entry.cells
    roles, cells = _roles(tuple(entry.cells)), dict(entry.cells)
    if roles is None or not as_text(cells[roles[0]]) or not as_text(cells[roles[1]]):
        raise InputError("the row needs a task, a worker and a label; fill them in")
    task, worker, label, group = roles
    answer = {
        "agent": as_text(cells.pop(worker)),
        **as_given(cells.pop(label), entry.typed),
        "group": cells.pop(group or "", None),
    }
    if (order := find_column(list(cells), "swapped")) and is_swapped(cells.pop(order)):
        answer["swapped"] = True
    about_task = {name: value for name, value in cells.items() if name == task or plain(name) != "id"}
    return as_text(cells[task]), (about_task, answer)


def _merged(rows: Sequence[tuple[int, dict[str, Any], dict[str, Any]]]) -> Iterator[Entry]:
    cells: dict[str, Any] = {}
    answers: dict[tuple[str, bool], dict[str, Any]] = {}
    for line, about_task, answer in rows:
        cells |= {name: value for name, value in about_task.items() if cells.get(name) in (None, "")}
        is_given, whose = (
            answer["text"] not in (None, "") or "error" in answer,
            (answer["agent"], "swapped" in answer),
        )
        if is_given and answers.setdefault(whose, answer) != answer:
            yield Entry(
                line, InputError(f"{answer['agent']!r} already gave this task another label; keep one")
            )
    yield Entry(rows[0][0], cells | {"answers": list(answers.values())}, typed=True)
