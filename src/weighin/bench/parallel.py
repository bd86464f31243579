"""The one place where benchmark jobs are spread over processes or machines."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

from weighin.batch.dask import dask_client
from weighin.core import WeighinError

Job = TypeVar("Job")
Result = TypeVar("Result")


def parallel_map(
    work: Callable[[Job], Result], jobs: Sequence[Job], *, workers: int = 1, cluster: str | None = None
) -> list[Result]:
    """`work` on each job, in order. Jobs carry their own data, so a worker needs no files."""
    if cluster:
        return _on_cluster(work, jobs, cluster)
    if workers <= 1 or len(jobs) <= 1:
        return [work(job) for job in jobs]
    # Forking a process that has threads can deadlock.
    pool = ProcessPoolExecutor(min(workers, len(jobs)), get_context("spawn"))
    try:
        return list(pool.map(work, jobs))
    except BrokenExecutor as error:
        raise WeighinError("a worker process died, perhaps out of memory; use fewer --workers") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(work: Callable[[Job], Result], jobs: Sequence[Job], address: str) -> list[Result]:
    with dask_client(address) as client:
        # The scheduler keeps each job, and hands it on if its worker dies.
        futures = [client.submit(work, job, pure=False) for job in jobs]
        return [future.result() for future in futures]
