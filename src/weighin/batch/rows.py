"""A batch of rows that are all at hand, in which a bad one stops everything before anything is paid."""

import logging
from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing
from pathlib import Path
from typing import Any

from weighin.batch.jobs import Job, placed
from weighin.batch.runner import run_jobs
from weighin.core import InputError
from weighin.core.record import Record
from weighin.engine.question import Question, plain_json, question_from_row
from weighin.files.images import ImageFilter
from weighin.orchestrator import Orchestrator


async def run_rows(
    team: Orchestrator,
    rows: Iterable[Mapping[str, Any]],
    concurrency: int,
    batch: str = "",
    *,
    folder: Path | None,
    fill_in: bool = False,
) -> AsyncGenerator[Record]:
    """Each row's record, in order. The paths of images start at `folder`."""
    jobs, to_ask = [], ImageFilter(team.members.values(), folder)
    for number, row in enumerate(rows, 1):
        try:
            jobs.append(Job(question_from_row(to_ask(row), folder=folder), number, plain_json(row)))
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None
    if any(_hides_candidates(job) for job in jobs):
        logging.getLogger("weighin").warning('`candidates` are sent only in rows with "format": "pair"')
    jobs = list(placed(jobs, team.config, batch, fill_in=fill_in))
    for job in jobs:
        if isinstance(job.question, InputError):
            raise InputError(f"row {job.source}: {job.question}")
    async with aclosing(run_jobs(team, jobs, concurrency)) as outcomes:
        async for outcome in outcomes:
            if isinstance(outcome.result, InputError):
                raise InputError(f"row {outcome.job.source}: {outcome.result}")
            yield outcome.result


def _hides_candidates(job: Job) -> bool:
    """A row's own field may have that name, so it does not name the format as the argument does."""
    given = (job.cells or {}).get("candidates")
    is_pair = isinstance(given, list) and [type(each) for each in given] == [str, str]
    return is_pair and isinstance(job.question, Question) and not job.question.task.candidates
