"""The sandbox's reports, kept on disk, so that a program that sits in many teams runs once."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from weighin.bench.disk import append_rows, cache_file, digest, resume_rows
from weighin.formats.code import behaviour, syntax
from weighin.runtime.sandbox import launch


@contextmanager
def remembered_runs() -> Iterator[None]:
    path = cache_file("runs", inputs="any", code=digest(Path(launch.__file__).parent))
    path.parent.mkdir(parents=True, exist_ok=True)
    known = {row["id"]: row["value"] for row in resume_rows(path, "id", "value")}
    fingerprint = cache(syntax.fingerprint)

    def run_jobs(jobs: Sequence[Mapping[str, Any]]) -> list[Any]:
        names = [digest(json.dumps({**job, "source": fingerprint(job["source"])})) for job in jobs]
        new = {name: job for name, job in zip(names, jobs, strict=True) if name not in known}
        known.update(zip(new, launch.run_jobs(list(new.values())), strict=True))
        append_rows(path, [{"id": name, "value": known[name]} for name in new])
        return [known[name] for name in names]

    with patch.multiple(behaviour, run_jobs=run_jobs, fingerprint=fingerprint):
        yield
