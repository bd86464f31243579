"""Recordings: what models said earlier. Their one loader, and the backend that plays them back."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from weighin.core import CallError, InputError, Reply, Request, Usage
from weighin.core.errors import unknown
from weighin.providers.base import Backend
from weighin.providers.prices import FREE, Price

Row: TypeAlias = dict[str, Any]
Check: TypeAlias = Callable[[Row], object]  # may tidy a row in place, or refuse it with a `ValueError`
Author: TypeAlias = tuple[str, str | None]  # a model, and its sample if the recording numbers them


@dataclass(frozen=True)
class Recording:
    tasks: Sequence[Row]  # empty if there is no such file
    responses: Mapping[str, Mapping[Author, Row]]  # by task id
    groups: Mapping[Author, str]  # every author's clone group

    @cached_property
    def questions(self) -> dict[str, tuple[str, ...]]:
        """Each task's prompt and choices, ready to be looked for in a request."""
        return {
            str(row["id"]): tuple(_lines(str(part)) for part in (row["prompt"], *(row.get("choices") or ())))
            for row in self.tasks
        }


def load_recording(
    file: Path, check_task: Check | None = None, check_response: Check | None = None
) -> Recording:
    """A file of responses (`task`, `model`, `text`), and the `tasks` (`id`, `prompt`) that lie beside it."""
    responses: dict[str, dict[Author, Row]] = {}
    groups: dict[Author, str] = {}
    for row in read_rows(file, "task", "text", check=check_response):
        if not row.get("round"):  # later rounds answer a debate
            model = str(row.get("model", ""))
            author = model, str(row["sample"] or 0) if "sample" in row else None
            groups[author] = str(row.get("group") or row.get("base_model") or model)
            # A later row replaces an earlier one: that is how a failed call is retried.
            rows = responses.setdefault(str(row["task"]), {})
            if row.get("swapped") is True:
                rows[author] = rows.get(author, {**row, "text": ""}) | {"in_reverse": row}
            else:
                rows[author] = row | {"in_reverse": rows.get(author, {}).get("in_reverse")}
    tasks = find_rows(file.parent, "tasks")
    return Recording(
        list(read_rows(tasks, "id", "prompt", check=check_task)) if tasks else [], responses, groups
    )


def find_rows(folder: Path, stem: str) -> Path | None:
    """The file `stem.jsonl` or `stem.jsonl.gz` in `folder`."""
    return next((p for p in (folder / f"{stem}.jsonl", folder / f"{stem}.jsonl.gz") if p.is_file()), None)


def read_rows(path: Path, *required: str, check: Check | None = None) -> Iterator[Row]:
    """Each line's object. A line that is not one, lacks a `required` field or fails `check` is refused."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8", errors="surrogatepass") as lines:
            for number, line in enumerate(lines, 1):
                if text := line.lstrip("\ufeff").strip():
                    try:
                        yield _parse(text, required, check)
                    except ValueError as error:
                        raise InputError(f"{path}, line {number}: {error}") from None
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"cannot read {path}: {error}") from error


def _parse(line: str, required: Sequence[str], check: Check | None) -> Row:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise ValueError("not a JSON object; fix or remove the line")
    for name in required:
        if name not in row:
            raise ValueError(f"no {name!r} field; add it")
    if check:
        check(row)
    return row


class Playback(Backend):
    sees_images = False

    provider = "recording"

    def __init__(self, spec: str) -> None:
        """`spec` is `PATH#MODEL#SAMPLE`. The model may be left out if it is the only one, the sample if 0."""
        path, _, rest = spec.partition("#")
        self._model, _, self._sample = rest.partition("#")
        if not path:
            raise InputError(f"model 'recording:{spec}' must have the form recording:PATH#MODEL")
        self._path = Path(path).expanduser().absolute()
        self.name = self.identity = self._model or self._path.name.partition(".")[0]
        self.endpoint = ("recording", self._path)

    def list_price(self) -> Price:
        return FREE

    def load(self) -> None:
        file = find_rows(self._path, "responses") if self._path.is_dir() else self._path
        if file is None or not file.is_file():
            raise InputError(f"no recording at {self._path}; name a responses.jsonl file or its folder")
        recording = _shared(file, file.stat().st_mtime_ns)
        models = dict.fromkeys(model for model, _ in recording.groups)
        model = self._model or (next(iter(models)) if len(models) == 1 else "")
        if model not in models:
            raise unknown(f"model in {self._path.name}:", model, models)
        samples = {sample or "0" for each, sample in recording.groups if each == model}
        if (sample := self._sample or "0") not in samples:
            raise unknown(f"sample of {model}:", sample, sorted(samples))
        self._tasks = recording.questions
        self._replies = {
            task: row
            for task, rows in recording.responses.items()
            for author, row in rows.items()
            if (author[0], author[1] or "0") == (model, sample)
        }

    async def complete(self, request: Request) -> Reply:
        if request.purpose not in ("answer", "swapped"):
            raise CallError(f"a recording holds only answers, and cannot {request.purpose}", status=400)
        row = self._replies.get(self._task_asked(request) or "", {})
        row = row.get("in_reverse") or {} if request.purpose == "swapped" else row
        if row.get("error") and not row["text"]:
            raise CallError(str(row["error"]), status=400)
        if not isinstance(row.get("text"), str):
            raise CallError("the recording has no reply to this question", status=400)
        match row.get("usage"):  # what was measured includes hidden reasoning
            case {"input_tokens": int(read), "output_tokens": int(written)} if min(read, written) >= 0:
                cached = row["usage"].get("cached_tokens")
                return Reply(row["text"], Usage(1, read, written, None, cached if type(cached) is int else 0))
        return Reply(row["text"])

    def _task_asked(self, request: Request) -> str | None:
        """The task with this id unless its prompt differs, else the only one whose prompt was asked."""
        if not self._tasks:
            return request.task_id
        asked = _lines("\n".join(message.text for message in request.messages))

        def fits(prompt: str, *choices: str) -> bool:
            return prompt in asked and all(choice.strip() in asked for choice in choices)

        known = self._tasks.get(request.task_id)
        if known and known[0] in asked:
            return request.task_id
        found = [task for task, parts in self._tasks.items() if fits(*parts)]
        return found[0] if len(found) == 1 else None


@lru_cache(maxsize=2)  # the agents of a team mostly share one recording
def _shared(file: Path, _changed: int) -> Recording:
    return load_recording(file)


def _lines(text: str) -> str:
    """Evenly spaced and between line breaks, so that "2 + 2" is not found in "2 + 2 * 3"."""
    return "".join(f"\n{' '.join(words)}" for line in text.splitlines() if (words := line.split())) + "\n"
