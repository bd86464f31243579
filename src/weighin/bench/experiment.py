"""The one kind of experiment: several methods on the same streams, under several conditions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import get_context
from typing import TypeAlias, TypeVar

from weighin.batch.dask import dask_client
from weighin.bench.replay import Run, pooled, references, replay
from weighin.bench.streams import Stream
from weighin.core import WeighinError
from weighin.methods import Method, find_method
from weighin.methods.selection.everyone import Everyone

Runs: TypeAlias = dict[str, Run]  # by method or reference
AnyCondition = TypeVar("AnyCondition", bound="Condition")
Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Condition:
    truth: float = 0.0  # the share of tasks whose truth is fed back
    live: bool = False  # only the agents that a method asks are heard and paid


def find_methods(names: Iterable[str]) -> dict[str, Method]:
    return {name: find_method(name) for name in names}


def run_experiment(
    streams: Sequence[Stream],
    methods: Mapping[str, Method],
    conditions: Sequence[AnyCondition],
    *,
    track: bool = False,
    workers: int = 1,
    cluster: str | None = None,
) -> list[dict[AnyCondition, Runs]]:
    """For each stream and condition, the runs of the three references and of the methods."""
    work = partial(_run_stream, methods=methods, conditions=conditions, track=track)
    return parallel_map(work, streams, workers=workers, cluster=cluster)


def _run_stream(
    stream: Stream, methods: Mapping[str, Method], conditions: Sequence[AnyCondition], track: bool
) -> dict[AnyCondition, Runs]:
    fixed, rated = references(stream), stream.rated
    done: dict[tuple[str, float, bool], Run] = {}

    def run(name: str, condition: Condition) -> Run:
        # Asking everyone live is the same as hearing everyone, unless ratings have to be paid for.
        live = condition.live and (rated or not isinstance(methods[name].selector, Everyone))
        if (key := (name, condition.truth, live)) not in done:
            found = replay(methods[name], stream, truth=condition.truth, live=live, track=track)
            done[key] = replace(found, state={})
        return done[key]

    return {each: fixed | {name: run(name, each) for name in methods} for each in conditions}


def merged(results: Iterable[Mapping[AnyCondition, Runs]]) -> dict[AnyCondition, Runs]:
    """The runs of many streams, end to end."""
    runs: dict[AnyCondition, dict[str, list[Run]]] = {}
    for result in results:
        for condition, by_name in result.items():
            for name, run in by_name.items():
                runs.setdefault(condition, {}).setdefault(name, []).append(run)
    return {each: {name: pooled(found) for name, found in named.items()} for each, named in runs.items()}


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
