"""Text that is piped to a command which was not told to read it."""

import os
import select
import stat
import sys
from contextlib import suppress
from pathlib import Path

from weighin.cli.terminal import notice

_WAIT_SECONDS = 2.0  # a program may leave the pipe open, and never write
_WRAPPERS = ("timeout", "time", "uv", "uvx", "pipx", "poetry")  # they pass their input on unread


def read_all() -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", "replace").rstrip()


def piped_text() -> str:
    """What was piped to this very command. What the caller may be reading itself is left, with a notice."""
    try:
        ours = os.fstat(sys.stdin.fileno())
        if not (stat.S_ISFIFO(ours.st_mode) or stat.S_ISSOCK(ours.st_mode) or ours.st_size):
            return ""
        is_shared = _is_shared(ours)
        has_come = (
            os.name != "posix" or select.select([sys.stdin], [], [], 0 if is_shared else _WAIT_SECONDS)[0]
        )
    except (AttributeError, OSError, ValueError):  # there is none
        return ""
    if has_come and not is_shared:
        return read_all()
    if has_come or not is_shared:
        notice("Standard input was not read. To add it to the question, pass --attach -.")
    return ""


def _is_shared(ours: os.stat_result) -> bool:
    """As in a shell's `while read` loop. Where the system does not say, it may be."""
    with suppress(OSError):
        process = Path(f"/proc/{os.getppid()}")
        while (process / "comm").read_text().strip() in _WRAPPERS:
            process = process.with_name((process / "stat").read_text().rpartition(") ")[2].split()[1])
        return os.path.samestat(ours, (process / "fd/0").stat())
    return True
