"""Workers that fill a folder, which no other process may use meanwhile."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from weighin.core import InputError


@contextmanager
def sole_use(folder: Path, *, busy: str, fix: str) -> Iterator[None]:
    """`busy` says what another process is doing there, and `fix` what to do if it cannot be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=0):
            yield
    except Timeout:
        raise InputError(f"{busy} {folder}; wait for it") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}; {fix}") from error


async def run_workers(work: Callable[[], Awaitable[None]], count: int) -> None:
    """A spent budget stops each worker in turn, so that calls in flight are kept."""
    ends = await asyncio.gather(*(work() for _ in range(count)), return_exceptions=True)
    for error in filter(None, ends):
        raise error
