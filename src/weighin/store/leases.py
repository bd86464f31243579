"""Holding something in the store for as long as this process lives, and no longer."""

import os
import secrets
import socket
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from weighin.store.payloads import digest

LEASE_SECONDS = 30.0
RENEW_SECONDS = 3.0


def new_owner() -> str:
    return f"{_machine()}:{os.getpid()}:{secrets.token_hex(6)}"


def expiry() -> float:
    return time.time() + LEASE_SECONDS


def has_lapsed(owner: str, expires: float) -> bool:
    return expires < time.time() or has_died(owner)


def has_died(owner: str) -> bool:
    """Known at once for a process on this machine, so that a rerun after a kill need not wait."""
    machine, process, _ = owner.split(":")
    if machine != _machine() or os.name != "posix":
        return False
    try:
        os.kill(int(process), 0)
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z")
    except OSError as error:
        return isinstance(error, ProcessLookupError)


@cache
def _machine() -> str:
    """Containers may share a name and not their process ids."""
    parts = [socket.gethostname()]
    with suppress(OSError):
        parts += [
            Path("/proc/sys/kernel/random/boot_id").read_text(),
            str(Path("/proc/self/ns/pid").readlink()),
        ]
    return digest(parts)[:12]
