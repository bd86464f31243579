"""One question's access to the world: its models, and the reading of what they say."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import isfinite
from typing import Any, Self, TypeVar

from weighin.core import CallError, Message, Proposal, Reply, Request, Round, Seat, Task, Usage
from weighin.core.chat import Attachment
from weighin.core.events import Asked, Called, Event, Listener, Replied, Returned, Token
from weighin.core.images import images_of
from weighin.core.record import Feedback, TeamAnswer
from weighin.engine.briefing import after_briefing
from weighin.engine.fill_in import EarlierTry
from weighin.engine.funding import UnfundedError
from weighin.engine.grading import feedback_from_truth
from weighin.engine.memory import Memory
from weighin.engine.meter import LateError, Meter
from weighin.engine.tracer import NO_SPAN, Span
from weighin.formats import TooSlow, find_format, read_round, read_round_soon
from weighin.formats.prompting import answer_prompt
from weighin.formats.shapes import in_words, is_instructed, opening_shape
from weighin.methods.steps.base import Step
from weighin.providers import Member, in_thread
from weighin.providers.base import RefusedError, TimedOutError
from weighin.providers.sight import BlindError
from weighin.runtime.together import all_of

T = TypeVar("T")

_LEAST_HANG = 0.5  # seconds


@dataclass
class Caller(Meter):
    """The agents that a question may call, and what it asks of them.

    A dry run and a replay are subclasses, which take their replies from elsewhere.
    """

    members: Mapping[str, Member] = field(default_factory=dict)  # empty when the answers were given
    verifier: Member | None = None
    notes: tuple[str, ...] = ()  # on who sits this question out, and why
    earlier: EarlierTry = field(default_factory=EarlierTry)  # of a row that is being filled in
    listener: Listener | None = None
    serving: bool = False  # other people's requests share the event loop, so nothing is read on it
    streams: bool = False  # the listener hears the team's answer as it is written, if one agent writes it
    asks_again: bool = False  # for the final answer of a member's reply that cannot be read
    reader: Member | None = None  # who reads such a reply when the answers were given
    chair: Member | None = None  # who writes a council's answer, if the team names one
    reads_whole: bool = False  # see `read_round`
    opens_aloud: bool = False  # the first reply is the team's answer
    pieces_said: int = field(default=0, init=False)  # of that answer
    hung: list[Proposal] = field(
        default_factory=list, init=False
    )  # those that a cancelled question waited for
    span: Span = field(default=NO_SPAN, init=False)  # the question's
    _images: tuple[Attachment, ...] = field(default=(), init=False)  # the task's

    @property
    def first_wave(self) -> set[str]:
        """Whoever is chosen now: those whose answer is paid for, and those that a row is filled in for."""
        return {*(self.receipts.agents if self.receipts else ()), *self.earlier.asked}

    def emit(self, event: Event) -> None:
        if self.listener:
            self.listener(event)

    def say(self, text: str) -> None:
        self.pieces_said += 1
        self.emit(Token(text))

    def afterwards(self) -> Self:
        """A caller under the same budgets, for calls that nobody waits for or hears of."""
        later = replace(self, listener=None, receipts=None, earlier=EarlierTry(), streams=False)
        later._memory, later._images = self._memory, self._images
        return later

    def is_resting(self, agent: str) -> bool:
        return bool(self.members[agent].resting[0])

    async def prepare(self, task: Task | None = None) -> None:
        """Check the task and load the models, so that a bad set-up is raised before anyone is paid."""
        if task:
            self._images = images_of(task)
            await self.compute(task, find_format(task.format).check, task)
        for member in (*self.members.values(), *filter(None, [self.verifier, self.reader, self.chair])):
            with suppress(CallError):  # a failed download only costs that agent its vote
                await member.prepare()
            if self.budgets and member.price is None and member.name not in self.bids:
                member.bounded(Request(()))

    def opening(self, task: Task) -> tuple[Message, ...]:
        is_open = self.reads_whole and task.format == "text"
        asked = task.messages or (Message.user(task.prompt if is_open else answer_prompt(task)),)
        return after_briefing(task.briefing, asked) if task.briefing else asked

    def seats(self, task: Task, memory: Memory) -> list[Seat]:
        """Each member with its bid, or with what its answers have been costing."""
        request, seats, self._memory = Request(self.opening(task), task.settings), [], memory
        for name, tokens in memory.reply_tokens(self.members).items():
            member = self.members[name]
            reply = min(tokens, member.max_tokens(request) or tokens)
            seat = memory.seat(name, member.group, member.price, member.prompt_tokens(request), reply)
            seats.append(replace(seat, cost=self.bids[name]) if name in self.bids else seat)
        return seats

    async def ask(self, task: Task, agents: Sequence[str]) -> Sequence[Proposal]:
        """The opening answers of one wave."""
        messages = self.opening(task)
        calls = [self._open_with(self.members[name], task, messages) for name in agents]
        return [await calls[0]] if len(calls) == 1 else await all_of(calls)

    async def take_step(self, step: Step, round: Round) -> Round:
        return await step(round, self)

    async def propose(
        self,
        member: Member,
        task: Task,
        messages: Sequence[Message],
        purpose: str = "answer",
        *,
        aloud: bool = False,
    ) -> Proposal:
        self.emit(Asked(member.name, purpose))
        started, asking = time.monotonic(), self._hear(member, task, messages, purpose, aloud)
        if task.candidates and purpose == "answer":
            from weighin.formats.pair import in_reverse

            reverse = self._hear(member, task, self.opening(in_reverse(task)), "swapped")
            said = _of_both_orders(*await all_of([asking, reverse]))
        else:
            said = await asking
        seconds = round(time.monotonic() - started, 4)
        proposal = Proposal(member.name, group=member.group, seconds=seconds, **said)
        self.emit(Replied(proposal, purpose))
        return proposal

    async def read(self, round: Round) -> Round:
        try:
            if self.serving:
                return await in_thread(partial(read_round, round, whole=self.reads_whole))
            return await read_round_soon(round, whole=self.reads_whole)
        except TooSlow:
            if not self.members:
                raise
            return await in_thread(partial(_read_what_can_be, round))

    async def grade(self, round: Round, answer: TeamAnswer, truth: Any) -> Feedback:
        work = partial(feedback_from_truth, round, answer, truth)
        may_wait = self.serving or round.task.schema is not None or find_format(round.task.format).blocking
        return await in_thread(work) if may_wait else work()

    async def compute(self, task: Task, work: Callable[..., T], *args: Any) -> T:
        """Work that is quick unless the task has a schema, which may be made to take seconds."""
        return work(*args) if task.schema is None else await in_thread(partial(work, *args))

    async def call(self, member: Member, messages: Sequence[Message], purpose: str, **settings: Any) -> Reply:
        if self._images and purpose in ("rate", "verify"):  # these prompts have only the question's words
            messages = (*messages[:-1], Message.of("user", *self._images, *messages[-1].parts))
        patience = min(self.timeout or member.timeout, max(self.seconds_left, 0))
        self.emit(Called(member.name, purpose, patience, is_resting=bool(member.resting[0])))
        timed_out = False
        try:
            return await super().call(member, messages, purpose, **settings)
        except TimedOutError:
            timed_out = True
            raise
        finally:
            self.emit(Returned(member.name, purpose, timed_out))

    async def _open_with(self, member: Member, task: Task, messages: Sequence[Message]) -> Proposal:
        if kept := self.earlier.answers.get(member.name):
            self.count(member.name, Usage(), "answer")
            return replace(kept, group=member.group)
        return await self.propose(member, task, messages, aloud=self.opens_aloud)

    async def _hear(
        self, member: Member, task: Task, messages: Sequence[Message], purpose: str, aloud: bool = False
    ) -> dict[str, Any]:
        """One call, as fields of a proposal."""
        shape = opening_shape(task, member.takes_shapes, member.max_tokens(Request((), task.settings)))
        settings = {**task.settings, "shape": shape} if shape else task.settings
        if aloud and self.streams and not shape and _is_plain_talk(task):
            settings = {**settings, "on_text": self.say}
        started = time.monotonic()
        try:
            reply = await self.call(member, messages, purpose, **settings)
        except asyncio.CancelledError:
            if self._has_hung(member, started):
                waited = round(time.monotonic() - started, 4)
                self.hung.append(
                    Proposal(member.name, group=member.group, error="hung", seconds=waited, late=True)
                )
            raise
        except RefusedError as error:
            return {"error": str(error), "refusal": error.words, "excused": True}
        except LateError as error:
            return {"error": str(error), "late": True, "excused": not self._has_hung(member, started)}
        except CallError as error:
            return {
                "error": str(error),
                "status": error.status,
                "excused": isinstance(error, UnfundedError | BlindError),
            }
        notes = (*reply.notes, "cut off at its token limit") if reply.truncated else reply.notes
        return {
            "text": in_words(task, reply.text) if shape else reply.text,
            "tool_calls": reply.tool_calls,
            "truncated": reply.truncated,
            "notes": notes,
        }

    def _has_hung(self, member: Member, started: float) -> bool:
        """An asker's impatience is no fault of the agent, unless that was silent far longer than usual."""
        usual = self._memory.habit(member.name).seconds
        return not self.pieces_said and time.monotonic() - started > max(2 * usual, _LEAST_HANG)


def _is_plain_talk(task: Task) -> bool:
    """An answer that was asked for in a format is checked before it is sent."""
    return task.format == "text" or not (task.format == "json" or is_instructed(task))


def take_bids(members: Mapping[str, Member], task: Task) -> tuple[dict[str, float], dict[str, str]]:
    """The bid of each agent that makes one, and the reason of each that sits this task out."""
    bids, declined = {}, {}
    for name, member in members.items():
        bid = member.agent.bid
        if bid is None:
            continue
        try:
            amount = bid(task) if callable(bid) else bid
            if amount is None:
                declined[name] = "declined the task"
            elif isfinite(amount) and amount >= 0:
                bids[name] = float(amount)
            else:
                declined[name] = f"bid {amount}, which is not a price"
        except Exception as error:
            declined[name] = f"failed to bid ({type(error).__name__})"
    return bids, declined


def _of_both_orders(own: dict[str, Any], swapped: dict[str, Any]) -> dict[str, Any]:
    """A judge votes if either of its calls came back."""
    if "error" in own and "error" in swapped:
        return own
    notes = [*own.get("notes", ()), *swapped.get("notes", ())]
    notes += [f"heard in one order only: {each['error']}" for each in (own, swapped) if "error" in each]
    return ({} if "error" in own else own) | {
        "swapped": swapped.get("text"),
        "notes": tuple(dict.fromkeys(notes)),
    }


def _read_what_can_be(round: Round) -> Round:
    """Replies are paid for, so one that takes too long to check loses only its own vote."""

    def alone(proposal: Proposal) -> Proposal:
        try:
            return read_round(Round(round.task, (proposal,))).proposals[0]
        except TooSlow as error:
            return replace(proposal, answer=None, notes=(*proposal.notes, str(error)), unreadable=True)

    return read_round(replace(round, proposals=tuple(map(alone, round.proposals))))
