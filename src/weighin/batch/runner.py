"""Running a batch on this machine."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from weighin.config import Options
from weighin.core import InputError, WeighinError
from weighin.engine.grading import as_json
from weighin.engine.question import Question
from weighin.formats import find_format
from weighin.orchestrator import TRUTH_NOT_USED, Orchestrator
from weighin.providers import in_thread
from weighin.runtime.sandbox import unconfined
from weighin.store.record import Record, digest

if TYPE_CHECKING:
    from weighin.store.receipts import RowReceipts

T = TypeVar("T")

DEFAULT_CONCURRENCY = 8
_WAITING_PER_SLOT = 16  # finished rows held back behind a slow one
_LONGEST_PAUSE_SECONDS = 20.0


@dataclass(frozen=True, slots=True)
class Job:
    """One row of a batch."""

    question: Question | InputError  # an error stands for a row that could not be read
    source: Any = None  # the caller's own, handed back with the outcome
    fingerprint: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    job: Job
    result: Record | InputError
    resumed: bool = False  # an earlier run decided it


def fingerprinted(jobs: Iterable[Job], team: Orchestrator, batch: str) -> Iterator[Job]:
    """Name each row by what it says, so that rows may be added or moved and an edited one is asked again.

    The truth, the budgets and the agents are left out: changing them must not make finished rows cost again.
    """
    options = team.config.options
    setting = digest(batch, team.config.name, options.tuned_method.name, *_dials(options))
    repeats: Counter[int] = Counter()
    for job in jobs:
        if isinstance(job.question, InputError) or team.config.store is None:
            yield job
            continue
        content = digest(setting, *_content(job.question))
        repeats[short := int(content[:15], 16)] += 1
        yield replace(job, fingerprint=f"{content}.{repeats[short]}")


def _dials(options: Options) -> tuple[Any, ...]:
    dials = options.rounds, options.care, options.k, float(options.min_confidence), options.seed
    return dials if options.debate == "always" else (*dials, options.debate)


def _content(question: Question) -> tuple[Any, ...]:
    task = question.task
    answers = None if question.answers is None else [(p.agent, p.group, p.text) for p in question.answers]
    ratings = [(r.rater, r.agent, r.score) for r in question.ratings]
    return task.id, task.prompt, task.format, task.domain, task.choices, task.schema, answers, ratings


async def run_jobs(
    team: Orchestrator, jobs: Iterable[Job], concurrency: int, read_ahead: int = 64
) -> AsyncGenerator[Outcome]:
    """The outcome of every job, in order. An error that would fail every later row stops the batch."""
    if not isinstance(concurrency, int) or concurrency < 1:
        raise InputError(f"concurrency must be a whole number from 1 up, not {concurrency!r}")
    slots = asyncio.Semaphore(concurrency)
    started: asyncio.Queue[asyncio.Task[Outcome] | None] = asyncio.Queue(concurrency * _WAITING_PER_SLOT)
    unreported: deque[asyncio.Task[Outcome]] = deque()
    failed = False

    def finished(task: asyncio.Task[Outcome]) -> None:
        nonlocal failed
        failed = failed or task.cancelled() or task.exception() is not None
        slots.release()

    async def feed() -> None:
        try:
            async for job, known in _looked_up(team, iter(jobs), read_ahead):
                await slots.acquire()
                if failed:
                    break
                task = asyncio.create_task(_work(team, job, known, unreported[-1] if unreported else None))
                task.add_done_callback(finished)
                unreported.append(task)
                await started.put(task)
        finally:
            if not (current := asyncio.current_task()) or not current.cancelling():
                await started.put(None)

    feeder = asyncio.create_task(feed())
    try:
        while task := await started.get():
            try:
                outcome = await task
            except Exception:
                await asyncio.wait(unreported)  # calls in flight are being paid for, so let them be stored
                raise
            unreported.popleft()
            yield outcome
        await feeder
    finally:
        for each in (feeder, *unreported):
            each.cancel()
        await asyncio.gather(feeder, *unreported, return_exceptions=True)


async def _looked_up(
    team: Orchestrator, jobs: Iterator[Job], read_ahead: int
) -> AsyncGenerator[tuple[Job, "Record | RowReceipts | None"]]:
    # In a thread, since the rows may come from a pipe.
    while chunk := await in_thread(lambda: list(islice(jobs, read_ahead))):
        known = await team.journal.database.run(look_up, team, chunk) if team.config.store else {}
        for job in chunk:
            yield job, known.get(job.fingerprint)


def look_up(team: Orchestrator, jobs: Sequence[Job]) -> dict[str, "Record | RowReceipts"]:
    """By fingerprint: each finished row's record, and each other row's receipts."""
    fingerprints = [job.fingerprint for job in jobs if job.fingerprint]
    done = team.journal.history.by_fingerprint(team.config.options.tuned_method.name, fingerprints)
    return {**team.journal.receipts.open([each for each in fingerprints if each not in done]), **done}


async def _work(
    team: Orchestrator, job: Job, known: "Record | RowReceipts | None", previous: asyncio.Task[Outcome] | None
) -> Outcome:
    question = job.question
    if isinstance(question, InputError):
        return await _after(previous, Outcome(job, question))
    if isinstance(known, Record):
        if question.answers is not None:
            await _after(previous, None)
        return Outcome(job, await _with_new_truth(team, known, question.truth), resumed=True)
    if problem := _problem_with(team, question):
        return await _after(previous, Outcome(job, problem))
    if question.answers is None:
        await _wait_out_outage(team)
        return Outcome(job, await team.answer(question, receipts=known))
    # Given answers are decided in input order, so that the result does not depend on timing.
    return Outcome(job, await team.answer(question, receipts=known, turn=partial(_after, previous, None)))


async def _wait_out_outage(team: Orchestrator) -> None:
    """While every agent rests, rows would fail by the thousand each second."""
    while True:
        rests = {name: member.resting for name, member in team.members.items()}
        wait = min(seconds for seconds, _ in rests.values())
        if not wait:
            return
        if wait > _LONGEST_PAUSE_SECONDS:
            causes = "; ".join(f"{name}: {cause}" for name, (_, cause) in rests.items())
            raise WeighinError(f"every agent keeps failing ({causes}); fix that, and run the batch again")
        await asyncio.sleep(wait)


async def _after(previous: asyncio.Task[Outcome] | None, value: T) -> T:
    if previous and not previous.done():
        await asyncio.wait([previous])
    return value


def _problem_with(team: Orchestrator, question: Question) -> InputError | None:
    try:
        with unconfined(team.config.unconfined_code):
            find_format(question.task.format).check(question.task)
    except InputError as error:
        return error
    return None


async def _with_new_truth(team: Orchestrator, record: Record, truth: Any) -> Record:
    """Feed back a truth that was added or changed since, but never undo a later correction."""
    if truth is None:
        return record
    truth, journal = as_json(truth, record.round.task.format), team.journal
    if record.feedback:
        if record.feedback.truth == truth:
            return record
        if any(each.truth == truth for each in await journal.database.run(journal.history.feedback, record)):
            return record
    try:
        return await team.feed_back(record, truth=truth)
    except InputError as error:
        notes = (*record.decision.notes, f"{TRUTH_NOT_USED}{error}")
        return replace(record, decision=replace(record.decision, notes=tuple(dict.fromkeys(notes))))
