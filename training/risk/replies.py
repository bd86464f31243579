"""Real replies, all taken to be honest, in three parts by task."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from weighin.providers.recording import read_rows

Part = Literal["train", "dev", "held-out"]
_EIGHTHS = ("train",) * 3 + ("dev",) + ("held-out",) * 4

BARE = ("goemotions", "mmlu-helm")  # their replies are only labels or letters
UNSEEN = ("mmlu-pro", "peer-math")  # never trained on, to show how the model does on other work


def recordings(data: Path) -> list[Path]:
    found = sorted(path.parent for path in data.glob("recordings/*/responses.jsonl.gz"))
    if not found:
        raise SystemExit(f"no recordings in {data}; docs/benchmarks/README.md lists their sources")
    return found


def tasks(folder: Path, part: Part) -> dict[str, dict[str, Any]]:
    rows = {str(row["id"]): row for row in read_rows(folder / "tasks.jsonl.gz")}
    return {each: row for each, row in rows.items() if _EIGHTHS[zlib.crc32(each.encode()) % 8] == part}


def replies(folder: Path, part: Part) -> Iterator[tuple[str, str]]:
    """Each reply, with its question."""
    asked = tasks(folder, part)
    for row in read_rows(folder / "responses.jsonl.gz"):
        if task := asked.get(str(row["task"])):
            yield row["text"], task["prompt"]
