"""The process that runs a model's code."""

import random
import signal
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .link import OPERATIONS, Link


class _OutOfTime(BaseException):
    """Not an `Exception`, which the code might catch and carry on."""


def serve(incoming: int, outgoing: int) -> None:
    signal.signal(signal.SIGPROF, _interrupt)
    Link(incoming, outgoing, {**OPERATIONS, "load": _load, "timed": _timed}).serve()


def _load(source: str) -> tuple[dict[str, Any], dict[str, str]]:
    """Run the code. Returns what it defines, and the modules that it imports, by name."""
    module = sys.modules["solution"] = ModuleType("solution")
    random.seed(0)
    exec(compile(source, "solution.py", "exec"), vars(module))
    names = {name: value for name, value in vars(module).items() if not name.startswith("__")}
    modules = {name: value.__name__ for name, value in names.items() if isinstance(value, ModuleType)}
    return {name: value for name, value in names.items() if callable(value)}, modules


def _timed(function: Callable[..., Any], seconds: float, *args: Any) -> Any:
    """Call with a limit on processor time. It only saves time: the kernel enforces the real one."""
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds, 0.05)
        try:
            return function(*args)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _OutOfTime:
        raise TimeoutError from None


def _interrupt(*_: object) -> None:
    raise _OutOfTime
