"""Replies that a model gave earlier, played back."""

import gzip
import json
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from weighin.core import CallError, InputError, Reply, Request
from weighin.core.errors import unknown
from weighin.providers.base import Backend
from weighin.providers.messages import described
from weighin.providers.prices import FREE, Price

_Replies = dict[str, dict[str, dict[str, str]]]  # by model, sample and task


class Recording(Backend):
    """`responses.jsonl` has `task`, `model` and `text`; `tasks.jsonl` beside it has `id` and `prompt`."""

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
        file = _table(self._path, "responses") if self._path.is_dir() else self._path
        if file is None or not file.is_file():
            raise InputError(f"no recording at {self._path}; name a responses.jsonl file or its folder")
        replies, self._tasks = _read(file, file.stat().st_mtime_ns)
        model = self._model or (next(iter(replies)) if len(replies) == 1 else "")
        if model not in replies:
            raise unknown(f"model in {self._path.name}:", model, replies)
        if (sample := self._sample or "0") not in replies[model]:
            raise unknown(f"sample of {model}:", sample, replies[model])
        self._replies = replies[model][sample]

    async def complete(self, request: Request) -> Reply:
        if request.purpose != "answer":
            raise CallError(f"a recording holds only answers, and cannot {request.purpose}", status=400)
        text = self._replies.get(self._task_asked(request) or "")
        if text is None:
            raise CallError("the recording has no reply to this question", status=400)
        return Reply(text)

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
def _read(file: Path, _changed: int) -> tuple[_Replies, dict[str, tuple[str, ...]]]:
    """The replies, and each task's prompt and choices."""
    replies: _Replies = {}
    for row in _rows(file, "task", "text"):
        if not row.get("round") and isinstance(row["text"], str):  # later rounds answer a debate
            samples = replies.setdefault(str(row.get("model", "")), {})
            samples.setdefault(str(row.get("sample") or 0), {}).setdefault(str(row["task"]), row["text"])
    tasks = _table(file.parent, "tasks")
    return replies, {
        str(row["id"]): tuple(_lines(str(part)) for part in (row["prompt"], *(row.get("choices") or ())))
        for row in (_rows(tasks, "id", "prompt") if tasks else ())
    }


def _lines(text: str) -> str:
    """Evenly spaced and between line breaks, so that "2 + 2" is not found in "2 + 2 * 3"."""
    return "".join(f"\n{' '.join(words)}" for line in text.splitlines() if (words := line.split())) + "\n"


def _table(folder: Path, name: str) -> Path | None:
    return next((file for end in (".jsonl", ".jsonl.gz") if (file := folder / (name + end)).is_file()), None)


def _rows(file: Path, *needed: str) -> Iterator[dict[str, Any]]:
    number = 0
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
            for number, line in enumerate(lines, 1):  # noqa: B007
                if line.strip():
                    row = json.loads(line)
                    if not isinstance(row, dict) or any(field not in row for field in needed):
                        raise ValueError(f"a row needs {' and '.join(needed)}")
                    yield row
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"{file}, line {number}: {described(error)}") from error
