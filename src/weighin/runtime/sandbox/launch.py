"""Starting the guest under bubblewrap, and collecting its reports."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from weighin.core import InputError, WeighinError
from weighin.runtime.processes import start
from weighin.runtime.sandbox.consent import may_run_unconfined
from weighin.runtime.sandbox.guest.limits import Limits
from weighin.runtime.sandbox.guest.wire import frame

LIMITS = Limits()

_GUEST = Path(__file__).parent / "guest"
_START = "import sys; sys.path.append(sys.argv[1]); from guest.supervisor import main; main(*sys.argv[2:])"
_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/nix/store")
_TRIAL = {"source": "def f(): return 1", "entry": "f", "setup": "", "tests": "assert f() == 1"}


def require_sandbox() -> None:
    """Raise `InputError` unless code can be run here."""
    _confinement()


def run_jobs(jobs: Sequence[Mapping[str, Any]]) -> list[Any]:
    """The report on each job (see `guest.judge`), or None for one that crashed or passed a limit."""
    reports: list[Any] = []
    while len(reports) < len(jobs):
        # The guest stops after a job that leaves files behind, so that the next starts clean.
        reports += _run(_confinement(), jobs[len(reports) :])
    return reports


def _confinement() -> Sequence[str]:
    command, problem = _find_sandbox()
    if command:
        return command
    if not hasattr(os, "fork"):
        raise InputError("code answers cannot be run on this system; use Linux, or WSL on Windows")
    if not may_run_unconfined():
        raise InputError(
            f"code answers need a sandbox, but {problem}; install bubblewrap and allow user namespaces, or "
            "pass --unconfined-code (unconfined_code=True) to let model-written code run with your own rights"
        )
    return ()


@cache
def _find_sandbox() -> tuple[Sequence[str], str]:
    """A bubblewrap command that was seen to work, or why there is none."""
    program = shutil.which("bwrap")
    if program is None:
        return (), "bubblewrap (bwrap) is not installed"
    problem = "a trial run gave the wrong result"
    # Old versions cannot cap a file system's size, so there code gets nowhere to write.
    for scratch in (["--size", str(LIMITS.file_bytes), "--tmpfs", "/scratch"], ["--dir", "/scratch"]):
        command = [program, *scratch, *_isolation(), "--remount-ro", "/", "--chdir", "/scratch"]
        try:
            if _run(command, [_TRIAL]) == [True]:
                return command, ""
        except WeighinError as error:
            problem = str(error)
    return (), problem


def _isolation() -> list[str]:
    """No network, no rights, and no files but Python's and the system's libraries, all read-only."""
    options = ["--unshare-all", "--unshare-user", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL"]
    options += ["--hostname", "sandbox", "--as-pid-1", "--die-with-parent", "--new-session"]
    prefixes = {Path(sys.base_prefix), Path(sys.base_exec_prefix), _python().parents[1]}
    own = {str(prefix / folder) for prefix in prefixes for folder in ("lib", sys.platlibdir)}
    for path in (*_LIBRARIES, *sorted(own.difference(_LIBRARIES)), str(_python())):
        options += ["--ro-bind-try", path, path]
    for device in ("/dev/null", "/dev/urandom"):
        options += ["--dev-bind", device, device]
    return [*options, "--ro-bind", str(_GUEST), "/weighin/guest"]


def _python() -> Path:
    """The interpreter itself, not a virtual environment's link to it or copy of it."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def _run(confinement: Sequence[str], jobs: Sequence[Mapping[str, Any]]) -> list[Any]:
    """Reports on at least the first of `jobs`."""
    home, mode = ("/weighin", "confined") if confinement else (str(_GUEST.parent), "unconfined")
    guest = [str(_python()), "-SPB", "-Xutf8", "-Wignore", "-c", _START, home, mode, json.dumps(LIMITS)]
    work = b"".join(b"+" + frame(job) for job in jobs)
    environment = {"PYTHONHASHSEED": "0"}  # sets of strings iterate in the same order in every run
    try:
        with (
            TemporaryDirectory(prefix="weighin-", ignore_cleanup_errors=True) as scratch,
            start([*confinement, *guest], stderr=subprocess.PIPE, cwd=scratch, env=environment) as process,
        ):
            try:
                reports, errors = process.communicate(work, LIMITS.wall_seconds * (len(jobs) + 1))
            finally:
                process.kill()
    except (OSError, subprocess.TimeoutExpired) as error:
        raise WeighinError(f"the sandbox did not run ({type(error).__name__})") from error
    if not reports:
        last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise WeighinError(f"the sandbox did not start ({last_words or f'exit status {process.returncode}'})")
    return [json.loads(line) for line in reports.splitlines()]
