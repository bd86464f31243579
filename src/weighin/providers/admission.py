"""What a call must pass before it is sent: a limit on calls in flight, a rate limit and a circuit breaker."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from math import inf
from time import monotonic

from weighin.core import CallError, Usage
from weighin.providers.base import DeclinedError
from weighin.providers.forks import abandon, renew_in_child

FAILURES = 8  # in a row; by chance, once in 400,000 calls when a fifth of them fail
FIRST_REST = 1.0
LONGEST_REST = 60.0

LONGEST_HOLD = 120.0  # a provider that asks for a longer wait is not waited for
# After so many holds, or so long, with no reply between them, calls fail and do not wait.
FUTILE_HOLDS, FUTILE_SECONDS = 8, 180.0

ABOUT_THE_REQUEST = (400, 413, 422)


class Limit:
    """A first-come, first-served semaphore. Unlike asyncio's, it holds across event loops."""

    def __init__(self, calls: int) -> None:
        self._calls = self._free = calls
        self._waiting: deque[Future[None]] = deque()
        self._lock = threading.Lock()
        self._pacers: dict[Hashable, Pacer] = {}
        renew_in_child(self._forget_parents_calls)

    def pacer(self, model: Hashable) -> "Pacer":
        """Providers limit the rate of each model at an endpoint apart."""
        return self._pacers.setdefault(model, Pacer())

    async def __aenter__(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            turn: Future[None] = Future()
            self._waiting.append(turn)
        try:
            await asyncio.wrap_future(turn)
        except asyncio.CancelledError:
            if not turn.cancel():  # the turn came as the wait was cancelled
                self._pass_on()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._pass_on()

    def _pass_on(self) -> None:
        with self._lock:
            while self._waiting:
                turn = self._waiting.popleft()
                if turn.set_running_or_notify_cancel():
                    turn.set_result(None)
                    return
            self._free += 1

    def _forget_parents_calls(self) -> None:
        if self._waiting:
            abandon(self._waiting)  # or the parent's waiting calls would be unwound here
        self._free, self._waiting, self._lock = self._calls, deque(), threading.Lock()


class Pacer:
    """When a provider tells one call to wait, all of them do. They then go in turn, ever less far apart."""

    def __init__(self) -> None:
        self._turns = Limit(1)
        self._since = self._next = -inf  # the start of the latest hold, and of the next call
        self._gap = 0.0
        self._holds, self._held_seconds = 0, 0.0
        self._cause = ""

    @property
    def is_slowed(self) -> bool:
        return bool(self._gap) or monotonic() < self._next

    async def wait(self, until: float) -> None:
        """For this call's turn. A CallError at once if that would come after `until`."""
        self._require_hope(until)
        async with self._turns:
            while (pause := self._next - monotonic()) > 0:
                self._require_hope(until)
                await asyncio.sleep(pause)
            self._next = monotonic() + self._gap

    def hold(self, error: CallError, sent: float, least: float) -> bool:
        """Whether the error is a rate limit with a wait, which is now everyone's."""
        if error.status != 429 or not error.retryable or error.retry_after is None:
            return False
        if error.retry_after > LONGEST_HOLD:
            return False
        now, seconds = monotonic(), max(error.retry_after, least * 2 ** min(self._holds, 4))
        if sent >= self._since:  # calls in flight are refused in a bunch, which counts once
            self._since, self._holds = now, self._holds + 1
            self._held_seconds += seconds
            self._gap = min(max(2 * self._gap, min(seconds, 1.0) / 10), seconds)
        self._next, self._cause = max(self._next, now + seconds), str(error)
        return True

    def succeeded(self) -> None:
        self._holds, self._held_seconds = 0, 0.0
        self._gap = 0.9 * self._gap if self._gap > 0.001 else 0.0

    def _require_hope(self, until: float) -> None:
        pause = self._next - monotonic()
        is_futile = self._holds >= FUTILE_HOLDS or self._held_seconds > FUTILE_SECONDS
        if pause > 0 and (self._next >= until or is_futile):
            message = f"rate-limited for another {pause:.1f} s; {self._cause}"
            raise CallError(message, status=429, retry_after=pause, usage=Usage())


class CircuitBreaker:
    """Rests an agent that keeps failing, so that questions stop waiting for it.

    After each rest one call goes through, and its failure doubles the next rest.
    """

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._failures = 0
        self._cause = ""
        self._seconds = 0.0  # the length of the present rest; 0 while the agent works
        self._since = self._until = self._last_success = -inf

    def admit(self) -> float:
        """The time at which a call may start, or a CallError while the agent rests."""
        now = self._clock()
        if now < self._until:
            message = f"resting after {self._failures} failures in a row; the last: {self._cause}"
            raise CallError(message, retry_after=self._until - now, usage=Usage())
        if self._seconds:
            self._until = now + self._seconds  # the others wait for this probe
        return now

    def remaining(self) -> tuple[float, str]:
        return max(self._until - self._clock(), 0.0), self._cause

    def succeeded(self) -> None:
        self._failures, self._seconds, self._until, self._last_success = 0, 0.0, -inf, self._clock()

    def failed(self, error: CallError, started: float) -> None:
        if error.status in ABOUT_THE_REQUEST or isinstance(error, DeclinedError):
            return
        # Hung calls time out in a bunch. They say nothing new if a reply came, or a rest began, meanwhile.
        if started < self._last_success or started < self._since:
            return
        self._failures += 1
        self._cause = str(error)
        if self._failures >= FAILURES:
            self._seconds = min(2 * self._seconds, LONGEST_REST) or FIRST_REST
            self._since = self._clock()
            self._until = self._since + self._seconds
