"""Child processes: workers that can be killed when they take too long, and pipes that no fork shares."""

import atexit
import json
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, LifoQueue, SimpleQueue
from typing import Any
from weakref import WeakSet

from weighin.runtime.blocking import about_to_block

_START_SECONDS = 120.0
_MEMORY_BYTES = 2 << 30

_log = logging.getLogger("weighin")
_starting = threading.RLock()  # a fork waits for it, so it never copies a pipe that it does not know of
_processes: "WeakSet[subprocess.Popen[bytes]]" = WeakSet()
_pools: "WeakSet[Workers]" = WeakSet()


class NoAnswer(Exception):
    """A worker died or ran out of time."""


class NoWorker(NoAnswer):
    """Workers cannot be started here."""


def start(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """A process with pipes for its input and output. A fork of ours closes its copies of them."""
    with _starting:
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, **options
        )
        _processes.add(process)
    return process


class Workers:
    """Processes that run a module which calls `serve`. One starts at first need, and again after a kill.

    A request that has waited `patience` seconds for a busy worker starts another.
    `otherwise` tells the user what happens if none can be started.
    """

    def __init__(self, module: str, *, otherwise: str, patience: float | None = None) -> None:
        self._module = module
        self._otherwise = otherwise
        self._patience = patience
        self._can_start = True
        self.forget()
        _pools.add(self)

    def forget(self) -> None:
        self._turn = threading.Lock()  # or a thread with many requests would keep the worker to itself
        self._idle: LifoQueue[_Worker | None] = LifoQueue()
        self._idle.put(None)  # leave to start one

    def ask(self, request: Any, seconds: float) -> Any:
        about_to_block()
        line = json.dumps(request, default=str).encode() + b"\n"
        worker = None
        with self._turn, suppress(Empty):
            worker = self._idle.get(timeout=self._patience)
        try:
            if worker is None or not worker.is_alive():
                worker = self._start()
            return worker.ask(line, seconds)
        finally:
            self._idle.put(worker)

    def _start(self) -> "_Worker":
        if self._can_start:
            with suppress(OSError, NoAnswer):
                return _Worker(self._module)
            self._can_start = False
            _log.warning("%s did not start, so %s", self._module, self._otherwise)
        raise NoWorker


def serve(answer: Callable[[Any], Any]) -> None:
    """A worker's side: answer each line of JSON with another, until the parent is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    print("null", flush=True)
    for line in sys.stdin.buffer:
        print(json.dumps(answer(json.loads(line))), flush=True)


class _Worker:
    def __init__(self, module: str) -> None:
        self._process = start(
            [sys.executable, "-P", "-m", module],
            stderr=subprocess.DEVNULL,
            # It reads what models wrote, so it gets no API keys.
            env={"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            | {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ},
        )
        self._output: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, name=module, daemon=True).start()
        atexit.register(self._close)
        self.ask(b"", _START_SECONDS)

    def is_alive(self) -> bool:
        if self._process.poll() is not None:
            self._close()
        return self._process.returncode is None

    def ask(self, line: bytes, seconds: float) -> Any:
        assert self._process.stdin
        answer, unsent = b"", memoryview(line)
        try:
            with suppress(OSError, Empty):
                while unsent:
                    unsent = unsent[self._process.stdin.write(unsent) :]
                while piece := self._output.get(timeout=seconds):
                    if (answer := answer + piece).endswith(b"\n"):
                        with suppress(ValueError):
                            return json.loads(answer)
            raise NoAnswer
        except BaseException:  # an interrupted exchange must not be resumed
            self._close()
            raise

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            while piece := output.read(1 << 16):
                self._output.put(piece)
        self._output.put(b"")

    def _close(self) -> None:
        atexit.unregister(self._close)
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        self._process.stdin.close()


def _disown() -> None:
    """In a fork: the processes are the parent's, and the threads that were using them are gone."""
    global _starting
    _starting = threading.RLock()
    for process in _processes:
        process.returncode = 0  # so that it is neither killed nor waited for
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                pipe.close()
    _processes.clear()
    for pool in _pools:
        pool.forget()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _starting.acquire(),
        after_in_parent=lambda: _starting.release(),
        after_in_child=_disown,
    )
