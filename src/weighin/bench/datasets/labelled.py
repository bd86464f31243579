"""What a benchmark needs of a recording: tasks with their truths, checked fields, usage and ratings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any, Literal

from weighin.bench.disk import digest
from weighin.core import InputError, Rating, Task, Usage, seeded
from weighin.core.task import DEFAULT_DOMAIN
from weighin.engine.question import implied_format, question_from_row
from weighin.formats import infer_format
from weighin.providers import Price
from weighin.providers.recording import Author, Row, find_rows, load_recording, read_rows

Split = Literal["tune", "test", "all"]

# The public recordings do not state their format.
_FORMATS = {
    "math": ("math-l5", "gsm8k", "peer-gsm8k", "peer-gsm8k-13judges", "peer-math"),
    "literal": ("cruxeval",),
    "choice": ("route-priced",),
    "labels": ("goemotions",),
    "text": ("peer-triviaqa",),
}
_SMALL_SET = 300
_ASKED_WITH = ("messages", "fields", "descriptions", "briefing")  # fields of a task


@dataclass(frozen=True, slots=True)
class Example:
    """A task with its right answer."""

    task: Task
    truth: Any  # as the task's format grades it; for code, the hidden tests


def example_from_row(row: Mapping[str, Any]) -> Example:
    prompt, truth, schema = str(row["prompt"]), row.get("gold"), row.get("schema")
    choices = tuple(str(choice) for choice in row.get("choices") or ())
    format, more = row.get("format"), dict[str, Any]()
    if "tests" in row:
        format, truth = "code", row["tests"]
    domain = str(row.get("domain") or row.get("subject") or DEFAULT_DOMAIN)
    judged = {name: row.get(name) for name in ("scale", "candidates")}
    if not (format or choices or schema is not None):
        format = implied_format(judged).get("format")
    if format in ("score", "pair"):
        task = question_from_row(judged | {"prompt": "?", "format": format}).task
        more = {"scale": task.scale, "candidates": task.candidates}
    more |= {name: tuple(each) for name, each in row.get("asked_with", {}).items() if name in _ASKED_WITH}
    format = format or infer_format(prompt, choices, schema)
    return Example(Task(prompt, format, str(row["id"]), domain, choices, schema, **more), truth)


def example_to_row(example: Example) -> dict[str, Any]:
    task = example.task
    row = {"id": task.id, "prompt": task.prompt, "format": task.format, "domain": task.domain}
    extra = {"choices": list(task.choices), "schema": task.schema, "scale": list(task.scale)}
    extra["candidates"] = list(task.candidates)
    extra["asked_with"] = {name: list(getattr(task, name)) for name in _ASKED_WITH if getattr(task, name)}
    return row | {name: value for name, value in extra.items() if value} | {"gold": example.truth}


@dataclass(frozen=True, slots=True)
class Response:
    text: str
    usage: Usage | None = None  # None if it was not measured
    error: str | None = None
    price: Price | None = None  # what its model charged, if that was written down
    cost: float | None = None  # what this reply was billed, in US dollars, if that was written down
    swapped: str | None = None  # its reply to a pair in reverse


@dataclass(frozen=True)
class LabelledRecording:
    """A recording that is fit for a benchmark: each task has its truth, and each field has been checked."""

    name: str
    fingerprint: str
    examples: Mapping[str, Example]  # by task id
    responses: Mapping[str, Mapping[str, Response]]  # by task id, then by model
    groups: Mapping[str, str]  # every model's clone group
    ratings: Mapping[str, Sequence[Rating]]  # by task id; raters and agents are models

    def ids(self, split: Split = "all") -> list[str]:
        """Task ids, split by their hash: half are for tuning, or a quarter of a small set."""
        share = 0.25 if len(self.examples) < _SMALL_SET else 0.5
        if split == "all":
            return list(self.examples)
        return [
            each for each in self.examples if (seeded("split", each).random() < share) == (split == "tune")
        ]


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


def load_labelled(folder: Path) -> LabelledRecording:
    tasks, replies, scores = (find_rows(folder, stem) for stem in ("tasks", "responses", "ratings"))
    if tasks is None or replies is None:
        raise InputError(f"{folder} is not a recording: it needs tasks.jsonl and responses.jsonl")
    name, recording = folder.resolve().name, load_recording(replies, check_task, check_response)
    examples = _examples(name, recording.tasks, tasks)
    responses: dict[str, dict[str, Response]] = {each: {} for each in examples}
    for task, rows in recording.responses.items():
        if task not in examples:
            raise InputError(f"{replies} answers task {task}, which is not in {tasks.name}")
        responses[task] = {_model(author): _checked(_response, row, replies) for author, row in rows.items()}
    if not recording.groups:
        raise InputError(f"{replies} is empty; run `weighin bench record` first")
    groups = {_model(author): group for author, group in recording.groups.items()}
    ratings = _ratings(scores) if scores else {}
    return LabelledRecording(name, digest(name, tasks, replies), examples, responses, groups, ratings)


def _model(author: Author) -> str:
    """Each sample of a model counts as a model of its own."""
    return "#".join(part for part in author if part is not None)


def _checked(build: Callable[[Mapping[str, Any]], Any], row: Mapping[str, Any], path: Path) -> Any:
    try:
        return build(row)
    except (TypeError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"{path}, task {row.get('task', row.get('id'))!r}: {error}") from error


def _response(row: Mapping[str, Any]) -> Response:
    usage = Usage(**row["usage"]) if row.get("usage") else None
    price, reverse = None, row.get("in_reverse")
    swapped = str(reverse["text"] or "") if reverse else None
    match row.get("price"):
        case {"input": int(read) | float(read), "output": int(written) | float(written)}:
            price = Price(_amount(read), _amount(written))
    return Response(str(row["text"] or ""), usage, row.get("error"), price, row.get("cost"), swapped)


def _examples(name: str, rows: Sequence[Row], path: Path) -> dict[str, Example]:
    known = next((format for format, names in _FORMATS.items() if name in names), None)
    defaults: dict[str, Any] = {"format": known}
    if known == "labels":
        defaults["choices"] = sorted({label for row in rows for label in row.get("gold") or ()})
    examples: dict[str, Example] = {}
    for row in rows:
        example = _checked(example_from_row, defaults | row, path)
        if example.truth is None:
            raise InputError(
                f"{path}: task {example.task.id!r} has no 'gold'; a benchmark needs right answers"
            )
        if examples.setdefault(example.task.id, example) is not example:
            raise InputError(f"{path}: two tasks have the id {example.task.id!r}; make ids unique")
    return examples


def _ratings(path: Path) -> dict[str, list[Rating]]:
    """One rating for each rater and reply: the first mode recorded, which shows one answer at a time."""
    found: dict[str, dict[tuple[str, str], Rating]] = {}
    for row in read_rows(path, "task", "rater", "model", "score", check=check_rating):
        rating = _checked(_rating, row, path)
        found.setdefault(str(row["task"]), {}).setdefault((rating.rater, rating.agent), rating)
    return {task: list(ratings.values()) for task, ratings in found.items()}


def _rating(row: Mapping[str, Any]) -> Rating:
    score = (row["score"] - 1) / (row["scale_max"] - 1) if "scale_max" in row else row["score"]
    if not 0 <= score <= 1:
        raise ValueError(f"score {row['score']!r} is out of range; use 0 to 1, or 1 to `scale_max`")
    return Rating(str(row["rater"]), str(row["model"]), float(score))


def check_task(row: Row) -> None:
    _check_fields(row, id=_name, prompt=_question, choices=_list, asked_with=_lists)


def check_response(row: Row) -> None:
    if "model" not in row:
        raise ValueError("no 'model' field; add it")
    if "round" in row:
        raise ValueError("it holds debates; a replay needs one reply for each task and model")
    _check_fields(row, task=_name, model=_name, sample=_name, usage=_usage, cost=_cost)


def check_rating(row: Row) -> None:
    _check_fields(row, task=_name, rater=_name, model=_name, score=_amount, scale_max=_amount)


def _check_fields(row: Row, **checks: Callable[[Any], Any]) -> None:
    for field, check in checks.items():
        if field in row:
            try:
                row[field] = check(row[field])
            except ValueError as wanted:
                raise ValueError(f"{field!r} must be {wanted}, not {row[field]!r:.80}") from None


def _name(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)  # as a spreadsheet or a data frame writes 7
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        raise ValueError("a name or a number")
    return value


def _question(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("text that is not empty")
    return value


def _amount(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < inf:
        raise ValueError("a number from 0 up, without quotes")
    return value


def _cost(value: Any) -> Any:
    return None if value is None else _amount(value)


def _list(value: Any) -> Any:
    if value is not None and not isinstance(value, list):
        raise ValueError("a list")
    return value


def _lists(value: Any) -> Any:
    if not isinstance(value, dict) or not all(isinstance(each, list) for each in value.values()):
        raise ValueError("an object of lists")
    return value


def _usage(value: Any) -> Any:
    try:
        for name, each in (value or {}).items():
            if name != "estimated" and (name, each) != ("cost", None):
                _amount(each)
    except (AttributeError, ValueError):
        raise ValueError("an object of numbers from 0 up, with a cost of null if it is unknown") from None
    return value
