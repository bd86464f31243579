"""The one place where benchmark jobs are spread over processes or machines."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

from weighin.core import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10


def parallel_map(
    work: Callable[[Job], Result], jobs: Sequence[Job], *, workers: int = 1, cluster: str | None = None
) -> list[Result]:
    """`work` on each job, in order. Jobs carry their own data, so a worker needs no files."""
    if cluster:
        return _on_cluster(work, jobs, cluster)
    if workers <= 1 or len(jobs) <= 1:
        return [work(job) for job in jobs]
    # Forking a process that has threads can deadlock.
    with ProcessPoolExecutor(min(workers, len(jobs)), get_context("spawn")) as pool:
        return list(pool.map(work, jobs))


def _on_cluster(work: Callable[[Job], Result], jobs: Sequence[Job], address: str) -> list[Result]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--cluster needs Dask: pip install 'weighin[dask]'") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {address}: {error}; check the address") from error
    with client:
        # One submission a job: the scheduler keeps each, and hands it on if its worker dies.
        futures = [client.submit(work, job, pure=False) for job in jobs]
        return [future.result() for future in futures]
