"""The one place where benchmark jobs are spread over processes or machines."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

from weighin.core import InputError, WeighinError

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
    pool = ProcessPoolExecutor(min(workers, len(jobs)), get_context("spawn"))
    try:
        return list(pool.map(work, jobs))
    except BrokenExecutor as error:
        raise WeighinError("a worker process died, perhaps out of memory; use fewer --workers") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(work: Callable[[Job], Result], jobs: Sequence[Job], address: str) -> list[Result]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--cluster needs Dask: pip install 'weighin[dask]'") from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {address}: {error}; check the address") from error
    with client:
        if not client.nthreads():
            logging.getLogger("weighin").warning("waiting for a worker to join %s", address)
        try:
            # The scheduler keeps each job, and hands it on if its worker dies.
            futures = [client.submit(work, job, pure=False) for job in jobs]
            return [future.result() for future in futures]
        except (KilledWorker, CancelledError, ImportError, OSError) as error:
            fix = "check that it is up, with this version of weighin on every machine"
            raise WeighinError(f"the cluster at {address} failed ({type(error).__name__}); {fix}") from error
