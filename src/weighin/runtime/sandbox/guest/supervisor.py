"""The first process in the sandbox. It never reads a job, so no fork inherits another's code or tests."""

import gc
import json
import os
import select
import signal
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from . import candidate
from .judge import judge
from .limits import CallFilter, Limits, restrict
from .wire import receive

_COMMON_IMPORTS = ("copy", "heapq", "resource", "string")  # paid for once, not in every fork


def main(mode: str, limits_json: str) -> None:
    """Read jobs from standard input, each after a marker byte, and print a line of JSON for each."""
    limits = Limits(*json.loads(limits_json))
    confine = partial(restrict, limits, CallFilter() if mode == "confined" else None)
    for name in _COMMON_IMPORTS:
        import_module(name)
    os.environ.clear()
    # The first process of a namespace gets only the signals that it handles.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    while os.read(0, 1):
        report = _run_job(limits, confine)
        print(report or "null", flush=True)
        if not report or any(Path().iterdir()):
            break


def _run_job(limits: Limits, confine: Callable[[], None]) -> str:
    calls, answers, reports = os.pipe(), os.pipe(), os.pipe()

    def be_candidate() -> None:
        _keep_only({calls[0], answers[1]})
        confine()
        candidate.serve(calls[0], answers[1])

    def be_judge() -> None:
        job = receive(0)
        _keep_only({answers[0], calls[1], reports[1]})
        confine()
        with os.fdopen(reports[1], "w") as out:
            print(json.dumps(judge(job, answers[0], calls[1])), file=out)

    children = [_fork(be_candidate), _fork(be_judge)]
    for descriptor in (*calls, *answers, reports[1]):
        os.close(descriptor)
    with os.fdopen(reports[0]) as incoming:
        line = incoming.readline() if _wait(reports[0], children, limits) else ""
    for child in children:
        for kill in (os.killpg, os.kill):
            with suppress(OSError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    return line[:-1] if line.endswith("\n") else ""


def _fork(work: Callable[[], None]) -> int:
    if child := os.fork():
        return child
    try:
        os.setpgid(0, 0)
        work()
    finally:
        os._exit(0)


def _keep_only(descriptors: Collection[int]) -> None:
    """Close every other pipe, and send whatever is printed nowhere."""
    null = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(null, standard)
    for descriptor in range(3, max(null, *descriptors) + 4):
        if descriptor not in descriptors:
            os.closerange(descriptor, descriptor + 1)


def _wait(report: int, children: list[int], limits: Limits) -> bool:
    """Whether a report came before the job fell idle or ran out of time."""
    started = last_busy = time.monotonic()
    used = 0.0
    while not select.select([report], [], [], limits.idle_seconds / 5)[0]:
        now = time.monotonic()
        if used != (used := sum(map(_processor_time, children))):
            last_busy = now
        if now - last_busy > limits.idle_seconds or now - started > limits.wall_seconds:
            return False
    return True


def _processor_time(process: int) -> float:
    try:
        return time.clock_gettime(~process << 3 | 2)  # how Linux numbers a process's own clock
    except OSError:
        return time.monotonic()  # unknown, so it counts as busy
