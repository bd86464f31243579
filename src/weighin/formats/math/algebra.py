"""Evaluating expressions in a worker process, which is killed when one takes too long."""

import atexit
import json
import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from queue import Empty, SimpleQueue

from weighin.runtime.blocking import about_to_block

_START_SECONDS = 120.0
_ANSWER_SECONDS = 10.0  # the worker gives up sooner by itself, where the system lets it count CPU time

_log = logging.getLogger("weighin")


class _Worker:
    """A child process that answers each line of JSON with another."""

    def __init__(self) -> None:
        self.owner = os.getpid()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "weighin.formats.math.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # It reads what models wrote, so it gets no API keys.
            env={"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            | {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ},
            bufsize=0,
        )
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, name="weighin-algebra", daemon=True).start()
        atexit.register(self.close)
        self._receive(_START_SECONDS)

    def ask(self, expression: str) -> str | None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(expression).encode() + b"\n")
        answer: str | None = json.loads(self._receive(_ANSWER_SECONDS))
        return answer

    def close(self) -> None:
        atexit.unregister(self.close)
        if self.owner == os.getpid():
            self._process.kill()
            self._process.wait()
            assert self._process.stdin
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")

    def _receive(self, seconds: float) -> bytes:
        with suppress(Empty):
            if line := self._lines.get(timeout=seconds):
                return line
        self.close()
        raise OSError("the worker gave no answer")


class _Algebra:
    """One worker for the whole process: started at first need, and again after it was killed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: _Worker | None = None
        self._can_start = True

    def evaluate(self, expression: str) -> str | None:
        with self._lock:
            worker, self._worker = self._worker, None  # an interrupted exchange must not be resumed
            if worker is None or worker.owner != os.getpid():
                worker = self._start()
            if worker is None:
                return None
            try:
                answer = worker.ask(expression)
            except (OSError, ValueError):
                worker.close()
                return None
            self._worker = worker
            return answer

    def _start(self) -> _Worker | None:
        try:
            return _Worker() if self._can_start else None
        except OSError:
            self._can_start = False
            _log.warning("math-verify did not start, so expressions are compared by spelling; reinstall it")
            return None


_algebra = _Algebra()


@lru_cache(maxsize=50_000)
def fingerprint(expression: str) -> str | None:
    """Text that is equal for expressions of equal value; None if it cannot be worked out in time."""
    about_to_block()
    return _algebra.evaluate(expression)
