"""Loading a recording: a folder of `tasks`, `responses` and perhaps `ratings`, each JSON Lines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from weighin.bench.cache import digest
from weighin.bench.items import Item, item_from_row
from weighin.bench.rows import find_rows, read_rows
from weighin.core import InputError, Rating, Usage, seeded

Split = Literal["tune", "test", "all"]

# The public recordings do not state their format.
_FORMATS = {
    "math": ("math-l5", "gsm8k", "peer-gsm8k", "peer-gsm8k-13judges", "peer-math"),
    "literal": ("cruxeval",),
    "labels": ("goemotions",),
    "text": ("peer-triviaqa",),
}
_SMALL_SET = 300


@dataclass(frozen=True, slots=True)
class Response:
    text: str
    usage: Usage | None = None  # None if it was not measured
    error: str | None = None


@dataclass(frozen=True)
class Recording:
    name: str
    fingerprint: str
    items: Mapping[str, Item]  # by task id
    responses: Mapping[str, Mapping[str, Response]]  # by task id, then by model
    groups: Mapping[str, str]  # every model's clone group
    ratings: Mapping[str, Sequence[Rating]]  # by task id; raters and agents are models

    def ids(self, split: Split = "all") -> list[str]:
        """Task ids, split by their hash: half are for tuning, or a quarter of a small set."""
        share = 0.25 if len(self.items) < _SMALL_SET else 0.5
        if split == "all":
            return list(self.items)
        return [each for each in self.items if (seeded("split", each).random() < share) == (split == "tune")]


def sample_ids(ids: Sequence[str], limit: int | None) -> Sequence[str]:
    """A fixed sample, which every larger one contains."""
    return ids if limit is None else sorted(ids, key=lambda each: seeded("sample", each).random())[:limit]


def find_recording(name: str, data: Path | None = None) -> Path:
    """The folder of a recording, given its name in the data folder or its path."""
    shelves = [data / "recordings", data] if data else []
    for folder in [*(shelf / name for shelf in shelves), Path(name)]:
        if find_rows(folder, "responses"):
            return folder
    there = sorted(path.parent.name for shelf in shelves for path in shelf.glob("*/responses.jsonl*"))
    fix = f"use one of: {', '.join(there)}" if there else "run `weighin bench download` or `record` first"
    raise InputError(f"no recording {name!r}{f' in {data}' if data else ''}; {fix}")


def load_recording(folder: Path) -> Recording:
    tasks, replies, scores = (find_rows(folder, stem) for stem in ("tasks", "responses", "ratings"))
    if tasks is None or replies is None:
        raise InputError(f"{folder} is not a recording: it needs tasks.jsonl and responses.jsonl")
    name = folder.resolve().name
    items = _items(name, tasks)
    responses: dict[str, dict[str, Response]] = {each: {} for each in items}
    groups: dict[str, str] = {}
    for row in read_rows(replies, "task", "model", "text"):
        if "round" in row:
            raise InputError(f"{folder} holds debates; a replay needs one reply for each task and model")
        if str(row["task"]) not in items:
            raise InputError(f"{replies} answers task {row['task']!r}, which is not in {tasks.name}")
        model = f"{row['model']}#{row['sample']}" if "sample" in row else str(row["model"])
        groups[model] = str(row.get("group") or row.get("base_model") or row["model"])
        # A later row replaces an earlier one: that is how a failed call is retried.
        responses[str(row["task"])][model] = _checked(_response, row, replies)
    if not groups:
        raise InputError(f"{replies} is empty; run `weighin bench record` first")
    fingerprint = digest(name, tasks, replies)
    return Recording(name, fingerprint, items, responses, groups, _ratings(scores) if scores else {})


def _checked(build: Callable[[Mapping[str, Any]], Any], row: Mapping[str, Any], path: Path) -> Any:
    try:
        return build(row)
    except (TypeError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"{path}, task {row.get('task', row.get('id'))!r}: {error}") from error


def _response(row: Mapping[str, Any]) -> Response:
    usage = Usage(**row["usage"]) if row.get("usage") else None
    return Response(str(row["text"] or ""), usage, row.get("error"))


def _items(name: str, path: Path) -> dict[str, Item]:
    rows = list(read_rows(path, "id", "prompt"))
    known = next((format for format, names in _FORMATS.items() if name in names), None)
    defaults: dict[str, Any] = {"format": known}
    if known == "labels":
        defaults["choices"] = sorted({label for row in rows for label in row.get("gold") or ()})
    items: dict[str, Item] = {}
    for row in rows:
        item = _checked(item_from_row, defaults | row, path)
        if item.truth is None:
            raise InputError(f"{path}: task {item.task.id!r} has no 'gold'; a benchmark needs right answers")
        if items.setdefault(item.task.id, item) is not item:
            raise InputError(f"{path}: two tasks have the id {item.task.id!r}; make ids unique")
    return items


def _ratings(path: Path) -> dict[str, list[Rating]]:
    """One rating for each rater and reply: the first mode recorded, which shows one answer at a time."""
    found: dict[str, dict[tuple[str, str], Rating]] = {}
    for row in read_rows(path, "task", "rater", "model", "score"):
        rating = _checked(_rating, row, path)
        found.setdefault(str(row["task"]), {}).setdefault((rating.rater, rating.agent), rating)
    return {task: list(ratings.values()) for task, ratings in found.items()}


def _rating(row: Mapping[str, Any]) -> Rating:
    score = (row["score"] - 1) / (row["scale_max"] - 1) if "scale_max" in row else row["score"]
    if not 0 <= score <= 1:
        raise ValueError(f"score {row['score']!r} is out of range; use 0 to 1, or 1 to `scale_max`")
    return Rating(str(row["rater"]), str(row["model"]), float(score))
