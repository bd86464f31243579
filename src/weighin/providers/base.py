"""The one thing that weighin needs from a model, what a backend adds to it, and what backends share."""

import asyncio
import contextvars
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from types import MappingProxyType
from typing import Any, Protocol, TypeVar

from weighin.core import CallError, Reply, Request, Usage
from weighin.providers.prices import Price
from weighin.providers.relay import Relay

T = TypeVar("T")
R = TypeVar("R")

_LONGEST_LINE = 300


class Model(Protocol):
    async def complete(self, request: Request) -> Reply:
        """Answer one request, or raise `CallError`. May be cancelled, and called from any event loop."""


class TimedOutError(CallError):
    """The model gave no reply within its timeout."""


class DeclinedError(CallError):
    """The model works, but gave this request no answer. It does not count toward the circuit breaker."""


class RefusedError(DeclinedError):
    """The model, or its provider's content filter, would not answer."""

    def __init__(self, message: str, *, usage: Usage, words: str | None = None) -> None:
        super().__init__(message, usage=usage)
        self.words = words or message  # the model's own, if it gave any


class CutOffError(DeclinedError):
    """The token cap was reached before the answer began."""


class Backend(ABC):
    """A kind of model. Making one is cheap; slow work waits for `load`."""

    name: str  # for an agent that was given none
    identity: Hashable  # equal for clones
    endpoint: Hashable  # equal for backends that share a limit on calls in flight
    provider = "python"  # who runs it
    url: str | None = None  # where, with no login in it; None if that is in this process, or not known
    is_remote = False
    concurrency = 64
    is_embedded = False  # so loading it may download gigabytes
    takes_shapes = False  # known to keep to a `Request.shape` at no cost to its answers
    reports_cost = False  # so a cost of 0 in its reply is one, and not a field left at its default
    timeout = 60.0  # seconds, for a team that sets none
    context_tokens: int | None = None
    system: str | None = None  # for a chat that has no system prompt
    settings: Mapping[str, Any] = MappingProxyType({})

    @property
    def model(self) -> str | None:
        """The identity as text that holds in any process, if there is such a text."""
        return self.identity if isinstance(self.identity, str) else None

    @property
    def sees_images(self) -> bool:
        """False only if it is known not to."""
        return True

    def is_blind_from_start(self) -> bool:
        """Whether it is known not to see with no request sent. May block."""
        return not self.sees_images

    @abstractmethod
    def load(self) -> None:
        """Get ready for calls. Blocks, and runs in a thread."""

    @abstractmethod
    async def complete(self, request: Request) -> Reply:
        """See `Model`."""

    async def stream(self, request: Request, on_text: Relay) -> Reply:
        """Like `complete`, and `on_text` is given the reply's text in pieces, on the caller's loop.

        It is given all of the text or none. If none, the caller gets it whole at the end.
        """
        return await self.complete(request)

    def list_price(self) -> Price | None:
        return None

    def added_tokens(self, request: Request) -> int:
        """The most that it puts into this prompt by itself."""
        return 0

    def forget(self) -> None:  # noqa: B027
        """Drop any text that it keeps from earlier calls."""

    def close(self) -> None:  # noqa: B027
        """Give back what `load` and calls took."""


async def in_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but work that hangs holds up neither a pool nor the interpreter's exit."""
    outcome: Future[T] = Future()

    def run() -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            outcome.set_result(work())
        except BaseException as error:
            # asyncio refuses StopIteration, and SystemExit would end the caller's loop.
            carried = isinstance(error, Exception) and not isinstance(error, StopIteration)
            outcome.set_exception(error if carried else RuntimeError(repr(error)))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), name="weighin", daemon=True).start()
    return await asyncio.wrap_future(outcome)


async def from_thread(
    work: Callable[[Callable[[T], bool]], R], take: Callable[[T], object], *, in_step: bool = False
) -> R:
    """Runs `work` in a thread. What it sends is given to `take` in this task, as it comes.

    Sending returns True once nobody listens. With `in_step`, it first waits until the item is taken.
    """
    loop, stopped, taken = asyncio.get_running_loop(), threading.Event(), threading.Semaphore(0)
    items: asyncio.Queue[tuple[T] | None] = asyncio.Queue()

    def send(item: T) -> bool:
        try:
            loop.call_soon_threadsafe(items.put_nowait, (item,))
        except RuntimeError:  # the loop is closed
            return True
        if in_step and not stopped.is_set():
            taken.acquire()
        return stopped.is_set()

    worker = asyncio.ensure_future(in_thread(lambda: work(send)))
    worker.add_done_callback(lambda _: items.put_nowait(None))
    try:
        while item := await items.get():
            take(*item)
            taken.release()
        return await worker
    finally:
        stopped.set()
        taken.release()
        if not worker.cancel() and not worker.cancelled():
            worker.exception()  # or asyncio would log one that came too late to matter


def one_line(text: str) -> str:
    """Someone else's words for an error of ours: short, and free of line breaks and terminal escapes."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: 10 * _LONGEST_LINE]).split())
    return line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 3] + "..."


def described(error: BaseException) -> str:
    return one_line(f"{type(error).__name__}: {error}").removesuffix(":")
