"""The one live orchestrator. The library, the CLI and the server all ask through it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from weighin.config import Config, Options
from weighin.core import Agent, InputError, Proposal, Round, State, Task
from weighin.engine.budget import Budget, QuestionBudget
from weighin.engine.caller import Caller
from weighin.engine.conclude import conclude
from weighin.engine.gather import ask_in_waves, gather_evidence, take_bids
from weighin.engine.grading import feedback_from_thumbs, feedback_from_truth
from weighin.engine.question import Question
from weighin.formats import find_format
from weighin.methods import Method, find_method
from weighin.providers import Member, enlist
from weighin.runtime.sandbox import unconfined
from weighin.store.record import Feedback, Record

if TYPE_CHECKING:
    from weighin.store.journal import Journal
    from weighin.store.receipts import RowReceipts
    from weighin.store.spending import TotalBudget

TRUTH_NOT_USED = "truth not used: "
_IN_MEMORY = "sqlite://"


class Orchestrator:
    """A team at work. With no store in its config it only learns, and keeps no decisions."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.members, self.verifier = _enlist_team(config)
        self._states: dict[str, State] = {}  # by method, when there is no store
        self._methods: dict[str, Method] = {}
        self._remember(config.options.tuned_method)

    @cached_property
    def journal(self) -> "Journal":
        from weighin.store.database import Database
        from weighin.store.journal import Journal

        return Journal(Database(self.config.store or _IN_MEMORY), self.config.name)

    @cached_property
    def total_budget(self) -> "TotalBudget | None":
        if self.config.budget is None:
            return None
        from weighin.store.spending import TotalBudget

        timeout = self.config.timeout or max(member.timeout for member in self.members.values())
        return TotalBudget(self.journal.database, self.config.name, self.config.budget, timeout)

    async def answer(
        self,
        question: Question,
        options: Options | None = None,
        *,
        receipts: "RowReceipts | None" = None,
        turn: Callable[[], Awaitable[Any]] | None = None,
        on_proposal: Callable[[Proposal], None] | None = None,
    ) -> Record:
        """Gather evidence, decide, learn and store.

        A batch passes its row's `receipts`, and may pass `turn`, which is awaited before deciding.
        """
        options = options or self.config.options
        method, task = self._remember(options.tuned_method), question.task
        with unconfined(self.config.unconfined_code):
            find_format(task.format).check(task)
            caller, notes = self.seat(task, options, live=question.answers is None)
            caller.receipts, caller.on_proposal = receipts, on_proposal
            state = (
                await self.state(method) if caller.members else {}
            )  # a bad store shows before any download
            await caller.prepare()
            round = Round(task, question.answers or (), options.seed, ratings=question.ratings, notes=notes)
            if question.answers is None:
                round = await ask_in_waves(method, state, round, caller)
            else:
                round = await caller.read(round)
            round = await gather_evidence(method, round, caller)
            self._require_funds(round, caller)
            round, feedback = await _grade(round, question.truth)
        if turn:
            await turn()
        decide = partial(conclude, task.id or uuid4().hex[:16], options, round, caller.usage_by_agent)
        if self.config.store is None:
            before = self._states.get(method.name, {})
            truth = feedback.as_truth() if feedback else None
            after = self._states[method.name] = method.learn(before, round, truth)
            return Record(decide(before, after), round, feedback)
        # A row that no agent replied to is not finished: the next run of its batch asks it again.
        replied = question.answers is not None or not round.nobody_replied
        fingerprint = receipts.fingerprint if receipts and replied else None
        return await self.journal.database.run(
            self.journal.record, method, round, decide, feedback, fingerprint
        )

    def seat(self, task: Task, options: Options, *, live: bool = True) -> tuple[Caller, tuple[str, ...]]:
        """The caller for one question, and a note on each agent that declined it."""
        members = list(self.members.values()) if live else []
        bids, declined = take_bids(members, task)
        budgets: list[Budget] = []
        if options.budget_per_question is not None:
            budgets.append(QuestionBudget(options.budget_per_question))
        if (live or self.verifier) and self.total_budget:
            budgets.append(self.total_budget)
        seated = {member.name: member for member in members if member.name not in declined}
        rounds = options.tuned_method.rounds if options.rounds is None else options.rounds
        caller = Caller(
            seated, self.verifier, rounds, self.config.timeout, task.id, budgets, bids, options.debate
        )
        return caller, tuple(f"{name} {reason}" for name, reason in declined.items())

    async def state(self, method: Method) -> State:
        if self.config.store is None:
            return self._states.get(method.name, {})
        journal = self.journal
        return await journal.database.run(journal.state, method)

    async def find(self, id: str) -> Record:
        """The latest stored decision with this id."""
        journal = self.journal
        return await journal.database.run(journal.history.find, str(id))

    async def feed_back(self, record: Record, *, truth: Any = None, correct: bool | None = None) -> Record:
        """Tell a stored decision its `truth`, or only whether its answer was `correct`."""
        if (truth is None or truth == "") == (correct is None):
            raise InputError("give either the truth or whether the answer was correct, and not both")
        journal = self.journal
        if correct is None:
            with unconfined(self.config.unconfined_code):
                feedback = await asyncio.to_thread(feedback_from_truth, record.round, truth)
        else:
            feedback = feedback_from_thumbs(record, correct)
        await journal.database.run(journal.add_feedback, record, feedback)
        return replace(record, feedback=feedback)

    def method_named(self, name: str) -> Method:
        """The method of a stored decision, which may be one that the caller built."""
        return self._methods.get(name) or find_method(name)

    def close(self) -> None:
        for member in {*self.members.values(), *([self.verifier] if self.verifier else [])}:
            member.close()
        if "journal" in vars(self):
            self.journal.database.close()
            del self.journal
            vars(self).pop("total_budget", None)

    def _remember(self, method: Method) -> Method:
        self._methods[method.name] = method
        return method

    def _require_funds(self, round: Round, caller: Caller) -> None:
        """An answer from those who could be paid will do, except in a batch, which stops to resume later."""
        for budget, refusal in caller.refusals.items():
            if (round.nobody_replied and not caller.usage.calls) or (
                caller.receipts and budget is self.total_budget
            ):
                raise refusal


def _enlist_team(config: Config) -> tuple[dict[str, Member], Member | None]:
    members = {member.name: member for member in enlist(config.agents)}
    verifier = config.verifier
    if verifier is None:
        return members, None
    for member in members.values():
        if verifier in (member.name, member.agent):
            return members, member
    agent = Agent(verifier) if isinstance(verifier, str) else verifier
    return members, enlist([replace(agent, name=agent.name or "verifier")])[0]


async def _grade(round: Round, truth: Any) -> tuple[Round, Feedback | None]:
    if truth is None:
        return round, None
    try:
        if find_format(round.task.format).blocking:
            return round, await asyncio.to_thread(feedback_from_truth, round, truth)
        return round, feedback_from_truth(round, truth)
    except InputError as error:
        # The answers are paid for, so the decision stands.
        return round.with_note(f"{TRUTH_NOT_USED}{error}"), None
