"""JSON Lines files, plain or gzipped."""

import gzip
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from weighin.bench.fields import check_fields
from weighin.core import InputError


def find_rows(folder: Path, stem: str) -> Path | None:
    """The file `stem.jsonl` or `stem.jsonl.gz` in `folder`."""
    return next((p for p in (folder / f"{stem}.jsonl", folder / f"{stem}.jsonl.gz") if p.is_file()), None)


def read_rows(path: Path, *required: str) -> Iterator[dict[str, Any]]:
    """Each line's object. A line that is not one, or lacks a `required` field, is an `InputError`."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parse(line, required, path, number)
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"cannot read {path}: {error}") from error


def _parse(line: str, required: Iterable[str], path: Path, number: int) -> dict[str, Any]:
    place = f"{path}, line {number}"
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise InputError(f"{place}: not a JSON object; fix or remove the line")
    for name in required:
        if name not in row:
            raise InputError(f"{place}: no {name!r} field; add it")
    try:
        check_fields(path.name, row)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
    return row


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    """Write the whole file or nothing."""
    data = "".join(json.dumps(row) + "\n" for row in rows).encode()
    write_whole(path, gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def write_whole(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def drop_torn_line(path: Path) -> None:
    """Make a file that rows are appended to end with a whole row, as it may not after a crash."""
    with path.open("ab+") as file:
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
