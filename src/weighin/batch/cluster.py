"""Running a batch on a Dask cluster. Workers share the store, so a lost worker's rows resume on another."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from uuid import uuid4

from weighin._loop import wait_for
from weighin.alerts import with_alerts
from weighin.batch.dask import dask_client
from weighin.batch.jobs import Job, Outcome
from weighin.batch.runner import run_jobs
from weighin.config import Config
from weighin.core import InputError
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread

_WAITING_PER_LANE = 4

# In a worker's process: the team of each batch that is running, so that it connects and loads only once.
_teams: dict[str, Orchestrator] = {}
_teams_lock = threading.Lock()


async def run_on_cluster(
    team: Orchestrator, jobs: Iterable[Job], concurrency: int, address: str
) -> AsyncGenerator[Outcome]:
    """The outcome of every job, in order, with at most `concurrency` rows in flight over all workers."""
    if not (team.config.store or "").startswith("postgres"):
        raise InputError("--cluster needs a store that every worker can reach; give --store postgresql://...")
    await team.seat_members()  # a bad store or a changed model shows here, and not on every worker
    await team.log.recall(team.config.options.tuned_method)
    run, remaining = uuid4().hex, iter(jobs)
    with dask_client(address) as client:
        await in_thread(lambda: client.wait_for_workers(1))
        lanes = min(concurrency, sum(client.nthreads().values()) or 1)

        def ask(chunk: list[Job]) -> list[Outcome]:
            bare = [replace(job, source=None) for job in chunk]
            outcomes = client.submit(_work, run, team.config, bare, pure=False).result()
            return [replace(outcome, job=job) for outcome, job in zip(outcomes, chunk, strict=True)]

        waiting: deque[Future[list[Outcome]]] = deque()
        threads = ThreadPoolExecutor(lanes)
        try:
            while True:
                while len(waiting) < lanes * _WAITING_PER_LANE:
                    if not (chunk := await in_thread(lambda: list(islice(remaining, concurrency // lanes)))):
                        break
                    waiting.append(threads.submit(ask, chunk))
                if not waiting:
                    return
                for outcome in await asyncio.wrap_future(waiting.popleft()):
                    yield outcome
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            with suppress(OSError):
                client.run(_release, run, on_error="ignore")


def _work(run: str, config: Config, jobs: Sequence[Job]) -> list[Outcome]:
    with _teams_lock:
        if run not in _teams:
            _teams[run] = with_alerts(Orchestrator(config))
        team = _teams[run]

    async def outcomes() -> list[Outcome]:
        return [outcome async for outcome in run_jobs(team, jobs, len(jobs))]

    return wait_for(outcomes())


def _release(run: str) -> None:
    # Dropped and not closed: rows still in flight finish with it, and are stored.
    _teams.pop(run, None)
