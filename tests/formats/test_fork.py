"""Ask once, fork, and ask in both processes, while another thread is asking too."""

import os
import subprocess
import sys

import pytest

from tests.support.sandbox import needs_sandbox

SCRIPT = r"""
import itertools, os, signal, sys, threading
from tests.support.answers import round_of, same

def math(n):
    return same("math", rf"\sqrt{{{n * n}}}", str(n)) and not same("math", rf"\sqrt{{{n}}} + x", str(n))

def json(n):
    return list(round_of("json", [str(n), str(n + 1)], schema={"const": n}).votes) == ["0"]

def text(n):
    essay = "Keep a steady bedtime, dim the lights and leave your phone outside the bedroom. " * 3
    return bool(round_of("text", [f"{n} tips. {essay}", f"{n} hints. {essay}"]).closeness)

def code(n):
    return same("code", f"def f(x: int): return x + {n}", f"def f(x: int): return {n} + x")

ask, stop, results = globals()[sys.argv[1]], threading.Event(), []

def keep_asking():
    for n in itertools.count(1000):
        results.append(ask(n))
        if stop.is_set():
            return

assert ask(2)
busy = threading.Thread(target=keep_asking)
busy.start()
assert ask(3)
released, release = os.pipe()
if not (child := os.fork()):
    signal.alarm(100)
    os.close(release)
    answered = all(map(ask, range(10, 13)))
    os.read(released, 1)  # it outlives the parent's requests, which must not wait for it
    sys.exit(not answered)
stop.set()
busy.join()
assert all(map(ask, range(20, 23))) and all(results)
os.close(release)
assert os.waitpid(child, 0)[1] == 0
assert ask(30)  # the child's exit left our workers alone
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.parametrize(
    "format",
    [
        "math",
        "json",
        pytest.param("text", marks=pytest.mark.real_model),
        pytest.param("code", marks=needs_sandbox),
    ],
)
def test_parent_and_child_both_answer(format):
    done = subprocess.run([sys.executable, "-c", SCRIPT, format], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
