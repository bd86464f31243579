"""Running a batch on this machine."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncGenerator, Coroutine, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from weighin.batch.jobs import Job, Outcome
from weighin.core import InputError, WeighinError
from weighin.core.record import Record
from weighin.engine.grading import as_json
from weighin.engine.meter import Receipts
from weighin.engine.question import Question
from weighin.formats import TooSlow
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.store.leases import RENEW_SECONDS

if TYPE_CHECKING:
    from weighin.store.claims import Claims, RowState

_WAITING_PER_SLOT = 16  # finished rows held back behind a slow one
_LONGEST_PAUSE_SECONDS = 20.0
_POLL_SECONDS = 0.2


async def run_jobs(
    team: Orchestrator, jobs: Iterable[Job], concurrency: int, read_ahead: int = 64
) -> AsyncGenerator[Outcome]:
    """The outcome of every placed job, in order. An error that would fail every later row stops the batch."""
    if not isinstance(concurrency, int) or concurrency < 1:
        raise InputError(f"concurrency must be a whole number from 1 up, not {concurrency!r}")
    run = _Run(team, concurrency)
    feeder = asyncio.create_task(run.feed(iter(jobs), read_ahead))
    try:
        while task := await run.started.get():
            try:
                outcome = await task
            except Exception:
                await run.finish_calls()
                raise
            run.reported()
            yield outcome
        await feeder
    finally:
        for each in (tasks := [feeder, *run.unreported, *run.chores.values()]):
            each.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if run.claims:
            run.claims.release()


class _Run:
    def __init__(self, team: Orchestrator, concurrency: int) -> None:
        self.started: asyncio.Queue[asyncio.Task[Outcome] | None] = asyncio.Queue()
        self.unreported: deque[asyncio.Task[Outcome]] = deque()
        self.chores: dict[str, asyncio.Task[None]] = {}
        self.claims: Claims | None = None
        self._team = team
        self._method = team.config.options.tuned_method
        self._slots = asyncio.Semaphore(concurrency)
        self._most_unreported = concurrency * _WAITING_PER_SLOT
        self._has_room = asyncio.Event()
        self._working: set[asyncio.Task[Outcome]] = set()
        self._previous: asyncio.Task[Outcome] | None = None
        self._elsewhere: list[tuple[Question, asyncio.Future[RowState]]] = []  # rows that another run has
        self._failure: BaseException | None = None
        self._amended = False

    async def feed(self, jobs: Iterator[Job], read_ahead: int) -> None:
        """Every row that is claimed gets started, so that two runs never wait for each other."""
        try:
            # In a thread, since the rows may come from a pipe.
            while chunk := await in_thread(lambda: list(islice(jobs, read_ahead))):
                states = iter(
                    await self._claim([j.question for j in chunk if isinstance(j.question, Question)])
                )
                for job in chunk:
                    state = next(states, None) if isinstance(job.question, Question) else None
                    state = await self._take_slot(job, state)
                    if state and state.taken:
                        task = asyncio.create_task(self._await_other_run(job, state))
                    else:
                        task = self._previous = self._start(self._work(job, state, self._previous))
                    self.unreported.append(task)
                    self.started.put_nowait(task)
                while len(self.unreported) > self._most_unreported:
                    self._has_room.clear()
                    await self._has_room.wait()
        finally:
            self.started.put_nowait(None)

    def reported(self) -> None:
        self.unreported.popleft()
        self._has_room.set()

    async def finish_calls(self) -> None:
        """Calls in flight are being paid for, so let them be stored."""
        if self._working:
            await asyncio.wait(self._working)

    async def _take_slot(self, job: Job, state: "RowState | None") -> "RowState | None":
        """The row's state once it may start. It takes no slot if another run has it."""
        if state and state.taken:
            return state
        await self._slots.acquire()
        try:
            if self._failure:
                raise self._failure
            if state and self.claims and self.claims.may_have_lost(state):
                assert isinstance(job.question, Question)
                [state] = await self._claim([job.question])
        except BaseException:
            self._slots.release()
            raise
        if state and state.taken:
            self._slots.release()
        return state

    def _start(self, work: Coroutine[Any, Any, Outcome]) -> asyncio.Task[Outcome]:
        def finished(task: asyncio.Task[Outcome]) -> None:
            self._failure = self._failure or (
                asyncio.CancelledError() if task.cancelled() else task.exception()
            )
            self._working.discard(task)
            self._slots.release()

        self._working.add(task := asyncio.create_task(work))
        task.add_done_callback(finished)
        return task

    async def _claim(self, questions: Sequence[Question]) -> "list[RowState]":
        if self._team.config.store is None or not questions:
            return []
        log = self._team.log
        if self.claims is None:
            from weighin.store.claims import Claims

            if questions[0].answers is None:
                await self._team.seat_members()

            def prepare() -> int:
                log.receipts.recover()
                reputation = log.reputation(self._method)
                reputation.exact()  # so that the result does not depend on timing
                return reputation.ledger

            ledger = await in_thread(partial(log.commits.patiently, prepare))
            config = self._team.config
            self.claims = Claims(
                log.commits, log.receipts, config.name, ledger, config.options.min_confidence
            )
            self.chores["renew"] = asyncio.create_task(_keep_renewing(self.claims))
        try:
            return await log.commits.write(partial(self.claims.take, questions=questions))
        except Exception as error:
            self._failure = self._failure or error
            raise

    async def _await_other_run(self, job: Job, state: "RowState | None") -> Outcome:
        assert isinstance(job.question, Question)
        if "watch" not in self.chores:
            logging.getLogger("weighin").warning("Another run is asking some of these rows; they are shared")
            self.chores["watch"] = asyncio.create_task(self._watch())
        while state and state.taken:
            self._elsewhere.append((job.question, freed := asyncio.get_running_loop().create_future()))
            state = await self._take_slot(job, await freed)
        return await self._start(self._work(job, state, None))

    async def _watch(self) -> None:
        """A row comes free when the other run decides it, stops or dies."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            waiting, self._elsewhere = self._elsewhere, []
            try:
                if self._failure:
                    raise self._failure
                states = await self._claim([question for question, _ in waiting])
            except Exception as error:
                for _, freed in waiting:
                    freed.set_exception(error)
                continue
            for (_, freed), state in zip(waiting, states, strict=True):
                freed.set_result(state)

    async def _work(
        self, job: Job, state: "RowState | None", previous: asyncio.Task[Outcome] | None
    ) -> Outcome:
        question, team = job.question, self._team
        if isinstance(question, InputError):
            await _after(previous)
            return Outcome(job, question)
        place = question.place
        assert place
        # Given answers are decided in input order, so that the result does not depend on timing.
        previous = None if question.answers is None else previous
        if state and state.finished:
            await _after(previous)
            record = await self._with_new_truth(state.finished, question.truth)
            return Outcome(job, record, resumed=True, corrected=state.corrected)
        if state and state.failure and (said := state.failure.feedback) and said.given_by != "row":
            question = replace(question, truth=said.truth, truth_given_by="person")
        receipts: Receipts | None = None
        if state:
            receipts = team.log.receipts.open(place.fingerprint, state.paid, question.task.id, question.user)
        if earlier := state.earlier if state else None:
            self._amended = True  # what the earlier try taught has been taken back
        if question.answers is None:
            await _wait_out_outage(team)
        try:
            record = await team.answer(
                question, receipts=receipts, earlier=earlier, turn=partial(self._turn, previous), patient=True
            )
            return Outcome(job, record, corrected=state.corrected if state else None)
        except TooSlow as error:
            if self.claims:
                self.claims.give_up(place)
            await _after(previous)
            return Outcome(job, error)

    async def _turn(self, previous: asyncio.Task[Outcome] | None) -> None:
        await _after(previous)
        if self._amended:
            self._amended = False
            await self._team.log.recall(self._method)

    async def _with_new_truth(self, record: Record, truth: Any) -> Record:
        """Feed back a truth that is new in the row. An unchanged one never undoes a correction."""
        if truth is None:
            return record
        truth, log = as_json(truth, record.round.task.format), self._team.log
        if record.feedback and record.feedback.given_by == "row" and record.feedback.truth == truth:
            return record
        for each in reversed(await log.read(log.reader.feedback, record)):
            if each and each.given_by != "person" and each.truth == truth:
                return record
            if each and each.given_by == "row":
                break
        try:
            record = await self._team.feed_back(record, truth=truth, given_by="row")
        except InputError as error:
            return replace(record, truth_problem=str(error))
        self._amended = True
        return record


async def _keep_renewing(claims: "Claims") -> None:
    """From the event loop, so that claims lapse while that is stuck, say on a pipe that nobody reads."""
    while True:
        await asyncio.sleep(RENEW_SECONDS)
        claims.renew()


async def _wait_out_outage(team: Orchestrator) -> None:
    """While every agent rests, rows would fail by the thousand each second."""
    while all(member.resting[0] for member in team.members.values()):
        rests = {name: member.resting for name, member in team.members.items()}
        wait = min(seconds for seconds, _ in rests.values())
        if wait > _LONGEST_PAUSE_SECONDS:
            causes = "; ".join(f"{name}: {cause}" for name, (_, cause) in rests.items())
            raise WeighinError(f"every agent keeps failing ({causes}); fix that, and run the batch again")
        await asyncio.sleep(wait)


async def _after(previous: asyncio.Task[Outcome] | None) -> None:
    if previous and not previous.done():
        await asyncio.wait([previous])
