"""The rows of a batch, and how the store knows each of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from weighin.config import Config
from weighin.core import InputError
from weighin.core.record import Place, Record
from weighin.engine.question import Question
from weighin.formats import find_format
from weighin.options import Options
from weighin.runtime.sandbox import unconfined
from weighin.store.payloads import digest

DEFAULT_CONCURRENCY = 8


@dataclass(frozen=True, slots=True)
class Job:
    question: Question | InputError  # an error stands for a row that cannot be asked
    source: Any = None  # the caller's own, handed back with the outcome
    cells: Mapping[str, Any] | None = None  # the user's own columns, as JSON values


@dataclass(frozen=True, slots=True)
class Outcome:
    job: Job
    result: Record | InputError
    resumed: bool = False  # another run decided it


def placed(jobs: Iterable[Job], config: Config, batch: str, file: str = "") -> Iterator[Job]:
    """Name each row by what it says, so that rows may be added or moved and an edited one is asked again.

    The truth, the budgets, the deadline and the agents are left out: changing them must not make finished
    rows cost again.
    """
    setting = digest(batch, config.name, config.options.tuned_method.name, *_dials(config.options))
    repeats: Counter[int] = Counter()
    input = None
    for line, job in enumerate(jobs):
        if isinstance(question := _checked(job.question, config), InputError):
            yield replace(job, question=question)
            continue
        said = _content(question)
        content = int(digest(*said)[:15], 16)
        repeats[content] += 1
        input = int(digest(file, content)[:15], 16) if input is None else input
        fingerprint = f"{digest(setting, *said)}.{repeats[content]}"
        asked = question.answers is None
        place = Place(
            str(batch), input, line, f"{content:x}.{repeats[content]}", fingerprint, asked, job.cells
        )
        # Where nothing is kept, the same file gives the same output.
        ref = "" if config.store else f"ref_{digest(fingerprint)[:24]}"
        yield Job(replace(question, place=place, ref=ref), job.source)


def _checked(question: Question | InputError, config: Config) -> Question | InputError:
    if isinstance(question, Question):
        try:
            with unconfined(config.unconfined_code):
                find_format(question.task.format).check(question.task)
        except InputError as error:
            return error
    return question


def _dials(options: Options) -> tuple[Any, ...]:
    dials = options.rounds, options.care, options.k, float(options.min_confidence), options.seed
    return dials if options.debate == "always" else (*dials, options.debate)


def _content(question: Question) -> tuple[Any, ...]:
    task = question.task
    answers = None if question.answers is None else [(p.agent, p.group, p.text) for p in question.answers]
    ratings = [(r.rater, r.agent, r.score) for r in question.ratings]
    return task.id, task.prompt, task.format, task.domain, task.choices, task.schema, answers, ratings
