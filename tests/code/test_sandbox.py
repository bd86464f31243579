"""What code in the sandbox cannot do. Each attempt is bounded, and aims only at what the test set up."""

import asyncio
import os
import socket
from textwrap import indent

import pytest

from tests.support.sandbox import DOUBLE, needs_sandbox
from weighin.core import InputError, Task
from weighin.formats import find_format
from weighin.runtime.sandbox import launch, unconfined

CODE, TASK = find_format("code"), Task(DOUBLE, "code")
RIGHT, TESTS = "def double(n):\n    return 2 * n\n", "assert double(21) == 42"


def right_after(action):
    return f"def double(n):\n    import os, sys\n{indent(action, '    ')}\n    return 2 * n\n"


def refused(action, error="OSError"):
    """Passes only if the action fails in the expected way."""
    attempt = f"try:\n{indent(action, '    ')}\nexcept {error}:\n    pass\nelse:\n    return None"
    return CODE.grade(TASK, [right_after(attempt)], TESTS) == [1]


@pytest.fixture
def short_limits(monkeypatch):
    monkeypatch.setattr(launch, "LIMITS", launch.LIMITS._replace(cpu_seconds=1, idle_seconds=1))


@needs_sandbox
class TestConfinement:
    def test_no_network(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            assert refused(f"import socket\nsocket.socket().connect({listener.getsockname()})")
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()

    def test_no_files_of_the_user(self, tmp_path):
        (tmp_path / "note").write_text("private")
        assert refused(f"open({str(tmp_path / 'note')!r})")
        assert refused(f"open({__file__!r})")

    def test_no_environment(self, monkeypatch):
        monkeypatch.setenv("NOTE", "private")
        assert CODE.grade(TASK, [right_after("assert not os.environ")], TESTS) == [1]

    def test_everything_but_the_working_folder_is_read_only(self):
        mounts = "all(not os.access(p, os.W_OK) for p in ('/', '/dev', '/weighin/guest', os.__file__))"
        assert CODE.grade(TASK, [right_after(f"assert {mounts} and os.access('.', os.W_OK)")], TESTS) == [1]

    @pytest.mark.parametrize(
        ("action", "error"),
        [
            ("os.fork() or os._exit(0)", "PermissionError"),
            ("import threading\nthreading.Thread().start()", "RuntimeError"),
            ("os.kill(os.getpid(), 0)", "PermissionError"),
            ("bytes(600 << 20)", "MemoryError"),
            ("for i in range(20):\n    with open(str(i), 'wb') as f: f.write(bytes(1 << 20))", "OSError"),
            ("[open(os.devnull) for _ in range(100)]", "OSError"),
        ],
    )
    def test_limits(self, action, error):
        assert refused(action, error)

    @pytest.mark.parametrize("action", ["while True: pass", "import time\ntime.sleep(600)"])
    def test_code_that_never_ends_fails_alone(self, action, short_limits):
        assert CODE.grade(TASK, [right_after(action), RIGHT], TESTS) == [0, 1]

    def test_printing_a_lot_is_harmless_and_returning_a_lot_fails(self):
        answers = [right_after("print('x' * 20_000_000)"), right_after("return 'x' * 20_000_000")]
        assert CODE.grade(TASK, answers, "assert double(1)") == [1, 0]

    def test_one_answer_leaves_nothing_for_the_next(self):
        litter = "assert not os.listdir() and not hasattr(sys, 'left')\nsys.left = open('{}', 'w')"
        assert CODE.grade(TASK, [right_after(litter.format(name)) for name in "abc"], TESTS) == [1, 1, 1]

    def test_a_pass_cannot_be_faked(self):
        fakes = [
            "sys.exit(0)",
            "os._exit(0)",
            "print('true', flush=True)\nos._exit(0)",
            "for fd in range(20):\n    try: os.write(fd, b'true\\n')\n    except OSError: pass\nos._exit(0)",
            "return type('Agreeable', (), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()",
            "return type('Agreeable', (int,), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()",
            "import builtins\nbuiltins.abs = lambda _: 0\nreturn 0",
        ]
        answers = [*map(right_after, fakes), "def abs(_): return 0\ndef double(n): return 0", RIGHT]
        for tests in (TESTS, "assert abs(double(21) - 42) < 1e-6"):
            assert CODE.grade(TASK, answers, tests) == [0] * (len(answers) - 1) + [1]

    def test_dying_is_not_the_exception_that_a_test_expects(self):
        tests = "try:\n    double(None)\nexcept:\n    pass\nelse:\n    assert False"
        assert CODE.grade(TASK, [right_after("os._exit(0)"), RIGHT], tests) == [0, 1]

    def test_opting_in_does_not_switch_off_a_sandbox_that_works(self):
        with unconfined(True):
            assert refused(f"open({__file__!r})")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="code runs only where there is fork")
class TestWithoutBubblewrap:
    @pytest.fixture(autouse=True)
    def empty_path(self, monkeypatch, tmp_path):
        monkeypatch.setenv("PATH", str(tmp_path))
        launch._find_sandbox.cache_clear()
        yield
        launch._find_sandbox.cache_clear()

    def test_nothing_runs_and_the_error_gives_the_fix(self):
        for attempt in (lambda: CODE.check(TASK), lambda: CODE.compare(TASK, [RIGHT])):
            with pytest.raises(InputError, match=r"not installed.*--unconfined-code"):
                attempt()

    def test_one_that_cannot_start_is_quoted(self, tmp_path):
        (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: no namespaces' >&2\nexit 1\n")
        (tmp_path / "bwrap").chmod(0o755)
        with pytest.raises(InputError, match="bwrap: no namespaces"):
            CODE.check(TASK)

    async def test_consent_holds_only_for_the_caller_that_gave_it(self):
        async def grade(allowed):
            with unconfined(allowed):
                await asyncio.sleep(0)
                return await asyncio.to_thread(CODE.grade, TASK, [RIGHT, right_after("n = 0")], TESTS)

        allowed, forbidden = await asyncio.gather(grade(True), grade(False), return_exceptions=True)
        assert allowed == [1, 0]
        assert isinstance(forbidden, InputError)
