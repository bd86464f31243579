"""Trying again after a passing failure, until a deadline."""

import asyncio
from random import SystemRandom

from weighin.core import CallError, Reply, Request
from weighin.providers.base import Model

ATTEMPTS = 4
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 60.0

_jitter = SystemRandom()  # leaves the user's seeded generator alone


async def complete_within(model: Model, request: Request, timeout: float | None) -> Reply:
    """The model's reply, with back-off between attempts. `timeout` covers them all."""
    failures: list[CallError] = []
    try:
        async with asyncio.timeout(timeout) as deadline:
            while True:
                try:
                    return await model.complete(request)
                except CallError as error:
                    failures.append(error)
                    pause = _pause(error, len(failures), deadline.when())
                    if pause is None:
                        raise
                await asyncio.sleep(pause)
    except TimeoutError:
        before = f" (before that: {failures[-1]})" if failures else ""
        raise CallError(f"timed out after {timeout:g} s{before}") from None


def _pause(error: CallError, attempts: int, deadline: float | None) -> float | None:
    """Seconds until the next attempt, or None to give up."""
    # A billed failure is final, so that a call never costs more than was reserved for it.
    if not error.retryable or error.usage is not None or attempts >= ATTEMPTS:
        return None
    backoff: float = FIRST_PAUSE * 2 ** (attempts - 1) * _jitter.uniform(0.5, 1.5)
    pause = max(error.retry_after or 0.0, backoff)
    left = LONGEST_PAUSE if deadline is None else deadline - asyncio.get_running_loop().time()
    return pause if pause < min(left, LONGEST_PAUSE) else None
