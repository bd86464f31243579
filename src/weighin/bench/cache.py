"""Costly results for each task, kept on disk under a name that changes with their inputs and their code."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

from filelock import FileLock

from weighin.bench.rows import drop_torn_line, read_rows
from weighin.core import InputError
from weighin.providers.weights import cache_folder

_KEEP_STALE = "WEIGHIN_STALE_CACHE"  # while you edit a format: reuse what its older code read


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
            drop_torn_line(path)
            found = {row["id"]: row["value"] for row in read_rows(path, "id", "value")}
            with path.open("a", encoding="utf-8") as file:
                for missing in (each for each in ids if each not in found):
                    line = json.dumps({"id": missing, "value": compute(missing)})
                    print(line, file=file, flush=True)
                    found[missing] = json.loads(line)["value"]
    except OSError as error:
        raise InputError(f"cannot use the cache: {error}; set WEIGHIN_CACHE to a writable folder") from error
    return {each: found[each] for each in ids}
