"""What the engine tells a tracer. These classes record nothing, and `weighin.tracing` has those that do."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from types import TracebackType
from typing import Literal, Self, TypeAlias

from weighin.core import Reply, Request, Usage
from weighin.core.record import Record
from weighin.engine.question import Question
from weighin.providers import Member

OnText: TypeAlias = Callable[[str], object] | None

request_headers: ContextVar[Iterable[tuple[bytes, bytes]] | None] = ContextVar("headers", default=None)
"""Of the HTTP request that is being served. They may name a trace to join."""


class Span:
    """A piece of work, from the start of a `with` block to its end."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        pass

    def timing(self, on_text: OnText) -> OnText:
        """What to stream a call's reply to, so that its first piece is timed."""
        return on_text

    def billed(self, usage: Usage) -> None:
        pass

    def replied(self, reply: Reply) -> None:
        pass

    def decided(self, record: Record) -> None:
        pass


NO_SPAN = Span()


class Tracer:
    def question(self, question: Question, method: str) -> Span:
        return NO_SPAN

    def sequel(self, work: Literal["audit", "explain"], record: Record, parent: Span = NO_SPAN) -> Span:
        """Calls that are made about a decision, after it."""
        return NO_SPAN

    def call(self, member: Member, request: Request, deadline: float) -> Span:
        """`deadline` is the question's, on the monotonic clock."""
        return NO_SPAN

    def flush(self) -> None:
        """Send what is waiting. Blocks."""


NO_TRACER = Tracer()
