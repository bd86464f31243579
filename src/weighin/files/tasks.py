"""A file's records as the rows that `run` and `decide` take."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from weighin.core import InputError
from weighin.files import columns as names
from weighin.files.entries import read_entries
from weighin.files.images import image_column, images_in, with_images_read
from weighin.files.long_table import is_long, regrouped
from weighin.files.source import Entry, FileError, NotARow, located

_TASK_FIELDS = ("id", "format", "choices", "schema", "domain", "scale", "candidates", "vote_on")
_LISTS, _OBJECTS = ("choices", "vote_on"), ("schema", "answers", "ratings", "messages")
_OF_EACH_ROW = ("choices", "candidates", "images")  # with these, rows may share one prompt
_KEPT = ("scale", "candidates", "vote_on", "images")  # a row may use these names for something else
_NEVER_AGENTS = ("worker", "worker_id", "annotator", "rater")


@dataclass(frozen=True)
class Reading:
    """What the user said about how to read the file."""

    answered: bool = False  # rows bring their own answers
    template: str | None = None
    truth_column: str | None = None  # empty for none
    agents: tuple[str, ...] = ()  # the answer columns of a wide table
    sheet: str | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict, hash=False)  # for fields that a row leaves out
    header: tuple[str, ...] = ()  # of a table that has none


@dataclass(frozen=True)
class Layout:
    """Where one set of columns holds each field."""

    fields: Mapping[str, str]
    placeholders: Mapping[str, str]
    options: Sequence[str]
    agents: Sequence[str]
    typed: bool  # from JSON, where each row has columns of its own
    candidates: Sequence[str] = ()
    unread: Sequence[str] = ()  # columns that no model sees, and that do not vote

    @property
    def used(self) -> set[str]:
        """Those that the decision stands for."""
        ours = (column for name, column in self.fields.items() if name not in _KEPT)
        return {*ours, *self.options, *self.agents}


@dataclass(frozen=True, slots=True)
class FileRow:
    line: int
    row: dict[str, Any] | InputError
    cells: Mapping[str, Any] = field(default_factory=dict)  # the user's own columns
    layout: Layout | None = None


def read_rows(path: Path, reading: Reading) -> Iterator[FileRow]:
    """Each row, or what is wrong with it. Raises `FileError` when the rest cannot be read."""
    expected = [*names.placeholders(reading.template or ""), *reading.agents, reading.truth_column or ""]
    recognise = partial(names.count_known, also=list(filter(None, expected)))
    for entry in _as_tasks(read_entries(path, recognise, reading.sheet, reading.header), reading):
        if isinstance(entry.cells, InputError):
            yield FileRow(entry.line, entry.cells)
            continue
        try:
            images = None if reading.answered else image_column(entry.cells)
            layout = _layout(tuple(entry.cells), reading, entry.typed, images)
        except InputError as error:
            if not entry.typed or isinstance(
                error, FileError
            ):  # the header is at fault, and every row with it
                raise FileError(str(error)) from None
            yield FileRow(entry.line, error)
            continue
        try:
            yield FileRow(entry.line, _row(entry.cells, layout, reading, path.parent), entry.cells, layout)
        except InputError as error:
            yield FileRow(entry.line, error)


def _as_tasks(entries: Iterator[Entry], reading: Reading) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry.cells, InputError):
            yield entry
            continue
        rest = chain([entry], entries)
        yield from (
            regrouped(rest)
            if reading.answered and not reading.agents and is_long(list(entry.cells))
            else rest
        )


@lru_cache(maxsize=64)
def _layout(columns: tuple[str, ...], reading: Reading, typed: bool, images: str | None) -> Layout:
    agents = [names.named_column(columns, name) for name in reading.agents]
    slots = {name: names.named_column(columns, name) for name in names.placeholders(reading.template or "")}
    free = [column for column in columns if column not in agents]
    wanted = [
        *_TASK_FIELDS,
        *(() if reading.template else ["prompt"]),
        *(("answers", "ratings") if reading.answered else ()),
    ]
    fields = {name: column for name in wanted if (column := names.find_column(free, name))}
    if not ("format" in reading.defaults or fields.keys() & {"format", "answers"}):
        fields = {
            name: column
            for name, column in fields.items()
            if name not in _KEPT or (typed and name == "scale")
        }
    if images and images not in slots.values():
        fields["images"] = images
    if truth := _truth_column([column for column in free if column not in slots.values()], reading):
        fields["truth"] = truth
    if "prompt" not in fields and not reading.template:
        if chat := names.find_column(free, "messages"):
            fields["messages"] = chat
        elif not reading.answered and names.plain(fields.get("id", "")) == "task":
            fields["prompt"] = fields.pop("id")
        elif not (reading.answered and "id" in fields):
            raise InputError(
                f"no prompt among the columns ({names.listed(columns)}); name one prompt or question,"
                ' or build it with --prompt "{column}"'
                + ("" if typed else "; a file with no header needs --columns")
            )
    if names.plain(fields.get("id", "")) in ("task", "item") and not reading.answered:
        del fields["id"]  # beside a prompt, these more often name a kind of task than one task
    is_pair = str(reading.defaults.get("format")).lower() == "pair" and "candidates" not in fields
    candidates = names.candidate_columns(free) if is_pair else []
    if reading.answered and candidates and len(candidates[0]) == 1:
        candidates = []  # judges are often named so
    if reading.template and not (slots or reading.answered or candidates or fields.keys() & _OF_EACH_ROW):
        raise FileError(
            f"the prompt {reading.template!r:.60} names no column, so every row would ask the same;"
            f" put one of ({names.listed(columns)}) in braces, or name a file with --prompt-file"
        )
    taken = {*fields.values(), *slots.values(), *candidates}
    if reading.answered and not agents and "answers" not in fields:
        agents = [c for c in free if c not in taken and not c.startswith(("(column ", "Unnamed: "))]
        agents = [column for column in agents if not names.is_remark(column)]
        if worker := next((c for c in agents if names.plain(c) in _NEVER_AGENTS), None):
            raise InputError(
                f"beside {worker!r} there is no label column; name it label, or name the answers with --agent"
            )
        if len(agents) < (2 if typed else 1):
            raise InputError(
                'answers is missing; give a list of {"agent": ..., "text": ...}, or a column for each agent'
            )
    options = (
        [] if reading.answered or "choices" in fields or reading.template else names.lettered_columns(free)
    )
    unread = [
        c
        for c in columns
        if c not in {*taken, *options, *agents} and names.plain(c) not in ("user", "metadata")
    ]
    # Beside a list of answers, or columns that the user named, the others are plainly no agents.
    is_plain = reading.answered and (reading.agents or "answers" in fields)
    return Layout(fields, slots, options, agents, typed, candidates, () if is_plain else unread)


def _truth_column(columns: Sequence[str], reading: Reading) -> str | None:
    if reading.truth_column is not None:
        return names.named_column(columns, reading.truth_column) if reading.truth_column else None
    present = {names.plain(column): column for column in columns}
    # Beside a confidence, `answer` is an earlier result and not the truth.
    fallback = None if "confidence" in present else present.get("answer") or present.get("label")
    return names.find_column(columns, "truth") or (None if reading.answered else fallback)


def _row(cells: Mapping[str, Any], layout: Layout, reading: Reading, folder: Path) -> dict[str, Any]:
    row = dict(reading.defaults)
    for column in (
        () if layout.typed else (*layout.fields.values(), *layout.placeholders.values(), *layout.candidates)
    ):
        if cells[column] in names.SPREADSHEET_ERRORS:
            raise InputError(f"column {column!r} holds the error {cells[column]}; fix that cell's formula")
    for name, column in layout.fields.items():
        value = cells[column]
        if value is None or value == "":
            continue
        if isinstance(value, str) and (name in _LISTS or (name == "candidates" and value.startswith("["))):
            value = names.as_list(value)
        row[name] = names.as_json(value, name) if isinstance(value, str) and name in _OBJECTS else value
    if "images" in layout.fields and "images" in row:
        row["images"] = images_in(row["images"], folder)
    if layout.candidates:
        row["candidates"] = [names.as_text(cells[column]) for column in layout.candidates]
    if reading.template:
        row["prompt"] = names.fill(reading.template, layout.placeholders, cells)
    if layout.options:
        options = [names.as_text(cells[column]) for column in layout.options]
        while options and not options[-1]:
            options.pop()
        row["choices"] = options or row.get("choices")
    if layout.agents:
        given = (agent for agent in layout.agents if cells[agent] not in (None, ""))
        row["answers"] = [{"agent": agent, **names.as_given(cells[agent], layout.typed)} for agent in given]
    return row


def every_row(path: Path, reading: Reading) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row with its place, for a file that is of no use unless all of it can be read."""
    try:
        for each in read_rows(path, reading):
            if isinstance(each.row, dict):
                yield (place := located(path, each.line)), with_images_read(each.row, place)
            elif not isinstance(each.row, NotARow):
                raise InputError(f"{located(path, each.line)}: {each.row}")
    except FileError as error:
        raise InputError(f"{located(path, error.line)}: {error}") from None
