"""The process that calls a candidate and says how it did.

A job has `source` and `entry`, the name to call, and then one of:
- `tests` and `setup`, both source code. The report is whether the tests ran to their end.
- `calls`, each [seconds, arguments] or [seconds, arguments, expected]. The report has [outcome, as expected]
  for each; an outcome is a digest of the result, or one of the constants below.
The report is None if the source cannot be loaded.
"""

import builtins
import operator
import random
import sys
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2b
from importlib import import_module
from itertools import islice
from math import isclose, isfinite
from typing import Any

from .link import Broken, Link, Remote
from .wire import decode

FAILED = "failed"  # it raised, or ran out of time
OPAQUE = "opaque"  # it returned an object that cannot be compared
_PATIENCE = 2  # calls that may run out of time before the rest are given up


def judge(job: Mapping[str, Any], incoming: int, outgoing: int) -> Any:
    # The candidate may call a function that a test hands it, and do nothing else here.
    link = Link(incoming, outgoing, {"call": operator.call})
    try:
        defined, modules = link.ask("load", job["source"])
        function = defined[job["entry"]]
    except (Exception, Broken):
        return None
    if "calls" in job:
        return _observe(link, function, job["calls"])
    try:
        _test(job, defined, modules)
    except BaseException:
        return False
    return not link.broken


def _test(job: Mapping[str, Any], defined: Mapping[str, Any], modules: Mapping[str, str]) -> None:
    # Built-ins, modules and the prompt's helpers are the judge's own, whatever the candidate redefined.
    scope = {name: value for name, value in defined.items() if not hasattr(builtins, name)}
    scope |= {
        name: import_module(module)
        for name, module in modules.items()
        if module in sys.stdlib_module_names and not hasattr(builtins, name)
    }
    scope["__name__"] = "tests"
    exec(job["setup"], scope)
    function = scope[job["entry"]] = defined[job["entry"]]
    random.seed(0)
    exec(job["tests"], scope)
    for name, test in list(scope.items()):
        if isinstance(test, Remote) or getattr(test, "__module__", None) != "tests":
            continue
        if name == "check" and test.__code__.co_argcount == 1:
            test(function)
        elif isinstance(test, type):
            _run_class(test)
        elif name.startswith("test") and not test.__code__.co_argcount:
            test()


def _run_class(tests: type) -> None:
    import unittest

    if issubclass(tests, unittest.TestCase):
        unittest.defaultTestLoader.loadTestsFromTestCase(tests).debug()
    elif tests.__name__.startswith("Test"):
        for name in vars(tests):
            if name.startswith("test"):
                getattr(tests(), name)()


def _observe(link: Link, function: Any, calls: list[list[Any]]) -> list[tuple[str, bool]]:
    outcomes = [(FAILED, False)] * len(calls)
    timeouts = 0
    for i, (seconds, arguments, *expected) in enumerate(calls):
        args = decode(arguments)
        try:
            result = link.ask("timed", function, seconds, *args)
            if isinstance(result, Remote):
                with suppress(TypeError):
                    result = list(islice(result, 1000))  # type: ignore[call-overload]
            # A function that returns nothing shows its work in its arguments.
            changed = result is None and args != decode(arguments)
            outcome = _digest(["changed", args] if changed else result)
            outcomes[i] = outcome, any(_matches(result, decode(value)) for value in expected)
        except TimeoutError:
            timeouts += 1
        except Broken:
            break
        except Exception:
            continue
        if timeouts == _PATIENCE:
            break
    return outcomes


def _digest(value: Any) -> str:
    try:
        return blake2b(_canonical(value).encode(), digest_size=8).hexdigest()
    except TypeError:
        return OPAQUE


def _canonical(value: Any) -> str:
    """The same text for values that are equal, give or take rounding error."""
    if isinstance(value, Remote):
        raise TypeError
    if isinstance(value, float) and isfinite(value):
        value = int(value) if value.is_integer() else float(f"{round(value, 12):.9g}")
        return hex(int(value)) if value == int(value) else repr(value)
    if isinstance(value, int):
        return hex(value)
    if isinstance(value, list | tuple | deque):
        return f"{type(value).__name__}({','.join(map(_canonical, value))})"
    if isinstance(value, dict | set | frozenset):
        kind, items = ("dict", value.items()) if isinstance(value, dict) else ("set", value)
        return f"{kind}({','.join(sorted(map(_canonical, items)))})"
    return ascii(value)


def _matches(result: Any, expected: Any) -> bool:
    """Examples are written loosely: they round, and mix up lists and tuples."""
    if isinstance(expected, float) and isinstance(result, int | float):
        return isclose(result, expected, rel_tol=1e-6, abs_tol=1e-6)
    if isinstance(expected, list | tuple) and isinstance(result, list | tuple):
        return len(result) == len(expected) and all(map(_matches, result, expected))
    return bool(result == expected)
