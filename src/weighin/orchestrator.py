"""A team at work. It gives the engine its caller and its log, for the library, the CLI and the server."""

import atexit
import logging
import os
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Protocol
from weakref import WeakSet

from weighin.config import Config
from weighin.core import InputError, Task
from weighin.core.errors import Conflict, unknown
from weighin.core.events import Listener
from weighin.core.images import has_images
from weighin.core.limits import MAX_NAME_CHARACTERS, is_name
from weighin.core.record import Feedback, Record
from weighin.engine.asides import due_audit, run_audit
from weighin.engine.background import Background
from weighin.engine.briefing import briefed
from weighin.engine.budget import Budget, QuestionBudget
from weighin.engine.caller import Caller, take_bids
from weighin.engine.fill_in import EarlierTry
from weighin.engine.grading import feedback_from_thumbs, feedback_from_truth
from weighin.engine.loop import decide
from weighin.engine.memory import Log, Memory, MemoryLog
from weighin.engine.meter import Receipts
from weighin.engine.question import Question
from weighin.engine.tracer import NO_TRACER, Tracer
from weighin.lineup import Lineup, blind_among, has_same_agents
from weighin.methods import Method, find_method, method_names
from weighin.options import Options
from weighin.providers import in_thread
from weighin.runtime.sandbox import unconfined

if TYPE_CHECKING:
    from weighin.store.database import Database
    from weighin.store.keys import KeyBudget
    from weighin.store.log import StoredLog
    from weighin.store.spending import TotalBudget

_key_budget: "ContextVar[KeyBudget | None]" = ContextVar("key_budget", default=None)


@contextmanager
def paid_by(key: "KeyBudget | None") -> Iterator[None]:
    """Whatever is asked in here, of any team and by any route, also counts against this key."""
    token = _key_budget.set(key)
    try:
        yield
    finally:
        _key_budget.reset(token)


class Watcher(Protocol):
    """Is told what may call for an alert. Only `close` blocks."""

    def learned(self, method: str) -> None: ...

    def refused(self, budget: Budget) -> None: ...

    def wind_down(self) -> object: ...

    def close(self) -> None: ...


class Orchestrator:
    """With no store in its config it only learns, and keeps no decisions."""

    def __init__(self, config: Config, host: "Orchestrator | None" = None) -> None:
        """It shares the store of its `host`, and the models too if they are the same. Close it first."""
        self.config = config
        self._host = host
        self.serving = False  # see `Caller`
        self.lineup: Lineup = (
            host.lineup.twin() if host and has_same_agents(config, host.config) else Lineup.of(config)
        )
        self.members, self.verifier, self.reader, self.chair = self.lineup
        self.background = Background()
        self.watcher: Watcher | None = None  # see `alerts.with_alerts`
        self._methods = {config.options.tuned_method.name: config.options.tuned_method}
        self._memory_logs: dict[str, MemoryLog] = {}
        self._database: Database | None = None
        # By process: a fork inherits none of the threads behind these.
        self._opening: dict[int, threading.Lock] = {}
        self._opened: dict[int, tuple[StoredLog, TotalBudget | None]] = {}
        self._tracer = None if config.tracing else NO_TRACER
        self._seated = False
        self._notices: tuple[str, ...] = ()

    @property
    def log(self) -> "StoredLog":
        """Opens the store at its first use."""
        return (self._opened.get(os.getpid()) or self._open())[0]

    @property
    def total_budget(self) -> "TotalBudget | None":
        return None if self.config.budget is None else (self._opened.get(os.getpid()) or self._open())[1]

    @property
    def tracer(self) -> Tracer:
        """Made at its first use, since an application may set up its tracer provider after its team."""
        if self._tracer is None:
            from weighin.tracing import OpenTelemetryTracer

            self._tracer = OpenTelemetryTracer(self.config.name, self.config.trace_text)
        return self._tracer

    async def answer(
        self,
        question: Question,
        options: Options | None = None,
        *,
        listener: Listener | None = None,
        receipts: Receipts | None = None,
        earlier: EarlierTry | None = None,
        turn: Callable[[], Awaitable[object]] | None = None,
        patient: bool = False,
        stream: bool = False,
    ) -> Record:
        """Decide, learn and store. A batch, which passes `receipts`, sees to `recall` itself."""
        options = options or self.config.options
        method = self._methods[options.tuned_method.name] = options.tuned_method
        question = with_briefing(question, self.config)
        caller = self.caller(question.task, options, live=question.answers is None, earlier=earlier)
        caller.receipts, caller.listener, caller.patient = receipts, listener, patient
        caller.streams = stream
        log: Log
        if self.config.store is None:
            log = self._memory_log(method)
        else:
            log = self.log
            if caller.members:
                await self.seat_members()
                caller.notes, self._notices = (*caller.notes, *self._notices), ()
            if receipts is None:
                await self.log.recall(method)  # a bad store shows before any download
        with unconfined(self.config.unconfined_code):
            record = await decide(question, options, caller, log, turn)
            if audit := due_audit(method, record, caller, log):
                auditing = run_audit(method, record, audit, caller, log)
                if patient:  # a batch ends when its rows do
                    await auditing
                else:
                    self.background.start(auditing)
                    _auditing.add(self)
        if self.watcher:
            self.watcher.learned(method.name)
        return record

    def memory(self, method: Method) -> Memory:
        """What the method has learned by now. Blocks."""
        return (
            self.log.reputation(method).totals(0)
            if self.config.store
            else self._memory_log(method).memory(method)
        )

    def caller(
        self, task: Task, options: Options, *, live: bool = True, earlier: EarlierTry | None = None
    ) -> Caller:
        """The caller for one question, without the agents that decline it."""
        members, earlier = self.members if live else {}, earlier or EarlierTry()
        reader, chair = None if live else self.reader, self.chair if options.tuned_method.compose else None
        roles = {each.name: each for each in (self.verifier, reader, chair) if each}
        bids, declined = take_bids(roles | members, task)
        verifier, reader, chair = (
            None if each and each.name in declined else each for each in (self.verifier, reader, chair)
        )
        if members and has_images(task):
            declined |= blind_among(members)
        budgets: list[Budget] = []
        if options.budget_per_question is not None:
            budgets.append(QuestionBudget(options.budget_per_question, earlier.spent))
        key = _key_budget.get()
        if live or self.verifier or self.reader or self.chair:
            budgets += filter(None, [key if key and key.has_limit else None, self.total_budget])
        return Caller(
            {name: member for name, member in members.items() if name not in declined},
            verifier,
            tuple(f"{name} {reason}" for name, reason in declined.items()),
            timeout=self.config.timeout,
            task_id=task.id,
            budgets=budgets,
            tally=key.count if key and not key.has_limit else None,
            bids=bids,
            earlier=earlier,
            serving=self.serving,
            tracer=self.tracer,
            on_refusal=self.watcher.refused if self.watcher else None,
            asks_again=self.config.ask_again,
            reader=reader,
            chair=chair,
        )

    @property
    def models(self) -> dict[str, str]:
        return {name: member.model for name, member in self.members.items() if member.model}

    def swapped(self, roster: Mapping[str, tuple[str, str | None]]) -> dict[str, str]:
        """The stored model of each agent that now has another. The store hears of it at the next question."""
        return {
            name: roster[name][0]
            for name, model in self.models.items()
            if roster.get(name, (model,))[0] != model
        }

    async def seat_members(self) -> None:
        """Tell the store each agent's model, once. A change is logged, and noted in the next decision."""
        if not self._seated and self.models:
            await in_thread(self._seat)

    async def find(self, name: object) -> Record:
        """The stored decision with this ref, or the latest with this id."""
        return await self.log.read(self.log.reader.find, str(name))

    async def feed_back(
        self,
        record: Record,
        *,
        truth: Any = None,
        correct: bool | None = None,
        retract: bool = False,
        given_by: Literal["person", "row"] = "person",
        if_unchanged: bool = False,
    ) -> Record:
        """Tell a stored decision its `truth`, or only whether it was `correct`; or `retract` that.

        With `if_unchanged`, raises `Conflict` if other feedback has come since the record was read.
        """
        if (truth not in (None, "")) + (correct is not None) + bool(retract) != 1:
            raise InputError(
                "give either the truth or whether the answer was correct, and not both; or only retract"
            )
        feedback: Feedback | None = None
        if retract:
            # Taking back a correction uncovers the truth that the row came with.
            history = await self.log.read(self.log.reader.feedback, record)
            rows_own = [each for each in history if each is None or each.given_by == "row"]
            if rows_own and rows_own[-1] != record.feedback and not record.forgotten:
                feedback = rows_own[-1]
        else:
            record.require_text()
            if correct is None:
                work = partial(feedback_from_truth, record.round, record.answer, truth)
            elif await self.log.read(self.log.audits.answers_otherwise, record):
                raise InputError(
                    f"an audit gave decision {record.id!r} a second answer; give the truth instead"
                )
            else:
                work = partial(feedback_from_thumbs, record, correct)
            with unconfined(self.config.unconfined_code):
                feedback = replace(await in_thread(work), given_by=given_by)
        add = partial(
            self.log.writer.add_feedback, record=record, feedback=feedback, if_unchanged=if_unchanged
        )
        if not await self.log.commits.write(add):
            raise Conflict(f"someone else has just labelled decision {record.id!r}; look at it again")
        if self.watcher:
            self.watcher.learned(record.method)
        return replace(record, feedback=feedback)

    def rename(self, old: str, new: str) -> None:
        """Give an agent's history to another name, and learn it again under that name. Blocks."""
        if not is_name(new) or new != new.strip() or new == old:
            raise InputError(f"the new name must be another line of at most {MAX_NAME_CHARACTERS} characters")
        if self.config.names_agents:
            self._seat()
        log = self.log
        reputations = [log.reputation(method) for method in self.stored_methods().values()]
        if (old := str(old)) not in (
            known := {name for each in reputations for name in each.totals().activity}
        ):
            raise (
                unknown("agent", str(old), known)
                if known
                else InputError("nothing is stored; name your store")
            )
        log.commits.submit(partial(log.writer.rename, old=old, new=new)).result()
        for reputation in reputations:
            reputation.exact()

    def forget(self, *, id: object = None, user: object = None, before: object = None) -> int:
        """Erase the text of the decisions that the one argument names. Blocks."""
        from weighin.store.erasure import forget, moment

        if [id, user, before].count(None) != 2 or "" in (id, user):
            raise InputError("say what to forget by exactly one of: an id, a user, or a date to stop before")
        id, user = (None if each is None else str(each).strip() for each in (id, user))
        at = None if before is None else moment(before)
        for member in self.lineup.everyone:
            member.backend.forget()
        self.log.receipts.recover()
        return forget(self.log.commits, self.config.name, id=id, user=user, before=at)

    def method_named(self, name: str) -> Method:
        """The method of a stored decision, which may be one that the caller built."""
        return self._methods.get(name) or find_method(name)

    def stored_methods(self) -> Mapping[str, Method]:
        """Those that have decided something, and that this process has the code of."""
        at_hand = {*self._methods, *method_names()}
        return {name: self.method_named(name) for name in self.log.reader.methods() if name in at_hand}

    def close(self) -> None:
        self.background.close()
        if self.watcher:
            self.watcher.close()
        for member in self.lineup.everyone:
            member.close()
        if opened := self._opened.pop(os.getpid(), None):
            log, budget = opened
            if budget:
                budget.close()
            log.close()
        if self._database:
            self._database.close()
        self._database, self._seated = None, False
        if self._tracer:
            self._tracer.flush()

    def _memory_log(self, method: Method) -> MemoryLog:
        return self._memory_logs.get(method.name) or self._memory_logs.setdefault(method.name, MemoryLog())

    def _seat(self) -> None:
        log, models = self.log, self.models
        with self._opening[os.getpid()]:  # nobody may decide on the trust of the former model
            changed = (
                {} if self._seated else log.commits.submit(partial(log.writer.seat, models=models)).result()
            )
            for name, before in changed.items():
                notice = f"{name} was {before} and is now {models[name]}, so it starts without a record"
                logging.getLogger("weighin").warning(notice)
                self._notices += (notice,)
            if changed:
                log.reputation(self.config.options.tuned_method).exact()
            self._seated = True

    def _open(self) -> "tuple[StoredLog, TotalBudget | None]":
        from weighin.store.database import IN_MEMORY, Database
        from weighin.store.log import StoredLog
        from weighin.store.spending import TotalBudget

        config, process = self.config, os.getpid()
        with self._opening.setdefault(process, threading.Lock()):
            if process not in self._opened:
                if shared := self._host.log if self._host else None:
                    database = shared.database
                else:
                    database = self._database = self._database or Database(config.store or IN_MEMORY)
                log = StoredLog(database, config.name, config.retain_days, shared)
                payer = config.payer or config.name
                budget = None if config.budget is None else TotalBudget(log.commits, payer, config.budget)
                self._opened[process] = log, budget
            return self._opened[process]


def with_briefing(question: Question, config: Config) -> Question:
    """Answers that are given were not asked under the team's guideline."""
    if question.answers is not None or not (config.system or config.examples):
        return question
    return replace(question, task=briefed(question.task, config.system, config.examples))


_auditing: WeakSet[Orchestrator] = WeakSet()


@atexit.register
def _stop_audits() -> None:
    """In a program that ends without closing its team, all that they had reserved would count as spent."""
    for team in list(_auditing):
        if team.background:
            team.background.abandon()
            team.close()
