"""What a call must pass before it is sent: a limit on calls in flight, and a circuit breaker."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from math import inf
from time import monotonic

from weighin.core import CallError, Usage
from weighin.providers.base import DeclinedError
from weighin.providers.forks import abandon, renew_in_child

FAILURES = 8  # in a row; by chance, once in 400,000 calls when a fifth of them fail
FIRST_REST = 1.0
LONGEST_REST = 60.0

ABOUT_THE_REQUEST = (400, 413, 422)


class Limit:
    """A first-come, first-served semaphore. Unlike asyncio's, it holds across event loops."""

    def __init__(self, calls: int) -> None:
        self._calls = self._free = calls
        self._waiting: deque[Future[None]] = deque()
        self._lock = threading.Lock()
        renew_in_child(self._forget_parents_calls)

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
