"""The rows of a batch, and how the store knows each of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from weighin.config import Config
from weighin.core import InputError
from weighin.core.images import has_images
from weighin.core.record import Place, Record
from weighin.engine.question import Question
from weighin.formats import find_format
from weighin.options import Options
from weighin.orchestrator import with_briefing
from weighin.runtime.sandbox import unconfined
from weighin.store.payloads import digest, input_id

DEFAULT_CONCURRENCY = 8


@dataclass(frozen=True, slots=True)
class Job:
    question: Question | InputError  # an error stands for a row that cannot be asked
    source: Any = None  # the caller's own, handed back with the outcome
    cells: Mapping[str, Any] | None = None  # the user's own columns, as JSON values
    subject: Any = None  # what the row is about, where a template that may change makes its prompt


@dataclass(frozen=True, slots=True)
class Outcome:
    job: Job
    result: Record | InputError
    resumed: bool = False  # another run decided it
    corrected: Record | None = None  # another decision of this row, which a person judged

    @property
    def settling(self) -> Record:
        """The decision that gives the row's final answer, as in an export."""
        record = self.result
        assert isinstance(record, Record)
        return record if record.feedback and record.feedback.given_by != "row" else self.corrected or record


def placed(
    jobs: Iterable[Job], config: Config, batch: str, file: str = "", *, fill_in: bool = False
) -> Iterator[Job]:
    """Name each row by what it says, so that rows may be added or moved and an edited one is asked again.

    The truth, the threshold, the budgets, the deadline and the agents are left out: changing them must not
    make finished rows cost again. A changed guideline asks again, but its answer is to the same row.
    """
    options = config.options
    setting, former = (
        digest(batch, config.name, options.tuned_method.name, *_dials(options, threshold))
        for threshold in (0, options.min_confidence)
    )
    repeats: Counter[int] = Counter()
    subjects: Counter[int] = Counter()
    input = None
    for line, job in enumerate(jobs):
        if isinstance(question := _checked(job.question, config), InputError):
            yield replace(job, question=question)
            continue
        task, said = question.task, _content(question)
        content = subject = int(digest(*said)[:15], 16)
        repeats[content] += 1
        count = repeats[content]
        if job.subject is not None:
            # The turn that carries a row's images also holds the template's words.
            about = _content(replace(question, task=replace(task, messages=()))) if has_images(task) else said
            subject = int(digest(about[0], job.subject, *about[2:])[:15], 16)
            subjects[subject] += 1
        row = f"{subject:x}.{count if job.subject is None else subjects[subject]}"
        input = input_id(file, row) if input is None else input
        guideline = (task.briefing, task.descriptions) if task.briefing or task.descriptions else ()
        fingerprint = f"{digest(setting, *said, *guideline)}.{count}"
        before = None if former == setting else f"{digest(former, *said, *guideline)}.{count}"
        is_asked = question.answers is None
        place = Place(
            str(batch), input, line, row, fingerprint, is_asked, job.cells, before, fill_in and is_asked
        )
        # Where nothing is kept, the same file gives the same output.
        ref = "" if config.store else f"ref_{digest(fingerprint)[:24]}"
        yield Job(replace(question, place=place, ref=ref), job.source)


def _checked(question: Question | InputError, config: Config) -> Question | InputError:
    if isinstance(question, Question):
        try:
            with unconfined(config.unconfined_code):
                find_format(question.task.format).check(question.task)
            return with_briefing(question, config)
        except InputError as error:
            return error
    return question


def _dials(options: Options, threshold: float) -> tuple[Any, ...]:
    dials = options.rounds, options.care, options.k, float(threshold), options.seed
    return dials if options.debate == "always" else (*dials, options.debate)


def _content(question: Question) -> tuple[Any, ...]:
    task = question.task
    answers = None if question.answers is None else [(p.agent, p.group, p.text) for p in question.answers]
    ratings = [(r.rater, r.agent, r.score) for r in question.ratings]
    said = task.id, task.prompt, task.format, task.domain, task.choices, task.schema, answers, ratings
    swapped = {p.agent: p.swapped for p in question.answers or () if p.swapped is not None}
    more = task.messages, task.scale, task.candidates, task.fields, swapped
    return (*said, *more) if any(more) else said  # rows without these keep the fingerprints that are stored
