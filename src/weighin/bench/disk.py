"""Files that survive a crash: whole writes, appended rows, a folder's lock, and a cache of costly results."""

import gzip
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from weighin.core import InputError
from weighin.providers.recording import Check, Row, read_rows
from weighin.providers.weights import cache_folder

_KEEP_STALE = "WEIGHIN_STALE_CACHE"  # while you edit a format: reuse what its older code read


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


def resume_rows(path: Path, *required: str, check: Check | None = None) -> list[Row]:
    """The rows that were appended to a file. A last one that a crash tore is dropped."""
    with path.open("ab+") as file:
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
    return list(read_rows(path, *required, check=check))


def append_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write("".join(json.dumps(row) + "\n" for row in rows))


@contextmanager
def sole_use(folder: Path, *, busy: str, fix: str) -> Iterator[None]:
    """`busy` says what another process is doing there, and `fix` what to do if it cannot be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=0):
            yield
    except Timeout:
        raise InputError(f"{busy} {folder}; wait for it") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}; {fix}") from error


def digest(*parts: str | Path) -> str:
    """A fingerprint of strings, and of the contents of files and folders."""
    state = blake2b(digest_size=6)
    for part in parts:
        for chunk in [part.encode()] if isinstance(part, str) else _contents(part):
            state.update(blake2b(chunk).digest())
    return state.hexdigest()


def _contents(path: Path) -> Iterable[bytes]:
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return (file.read_bytes() for file in files if file.is_file() and "__pycache__" not in file.parts)


def cache_file(label: str, *, inputs: str, code: str) -> Path:
    """Where results are kept, given the fingerprints of their inputs and of the code that makes them."""
    folder = cache_folder() / "bench"
    if os.environ.get(_KEEP_STALE, "0") not in ("", "0"):
        older = list(folder.glob(f"{label}-{inputs}-*.jsonl"))
        if older:
            return max(older, key=lambda path: path.stat().st_mtime)
    return folder / f"{label}-{inputs}-{code}.jsonl"


def cached(path: Path, ids: Sequence[str], compute: Callable[[str], Any]) -> dict[str, Any]:
    """`compute(id)` as JSON values for each id. One process computes at a time, and work is never lost."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            found = {row["id"]: row["value"] for row in resume_rows(path, "id", "value")}
            for missing in (each for each in ids if each not in found):
                found[missing] = json.loads(json.dumps(compute(missing)))
                append_rows(path, [{"id": missing, "value": found[missing]}])
    except OSError as error:
        raise InputError(f"cannot use the cache: {error}; set WEIGHIN_CACHE to a writable folder") from error
    return {each: found[each] for each in ids}
