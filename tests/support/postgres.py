"""A real PostgreSQL server on loopback, started from whichever installation is on this machine."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

_databases = count()
# PostgreSQL and PgBouncer refuse to run as root.
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def postgres_programs():
    """The folder that holds `initdb`, or None. Debian keeps it off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    return Path(found[-1]).resolve().parent if found[-1] else None


def skip_without_postgres():
    import pytest  # benchmarks use this module too

    pytest.importorskip("psycopg", reason="needs the postgres extra")
    if postgres_programs() is None:
        pytest.skip("needs PostgreSQL: no initdb was found")


def pgbouncer_program():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


class Postgres:
    """A server that can be stopped, and started again at the same address."""

    def __init__(self, folder):
        self._folder, self._port = folder, _free_port()
        self._changing = threading.Lock()  # a server that is still stopping looks up
        self.url = f"postgresql://weighin@127.0.0.1:{self._port}/postgres"
        self._run(
            "initdb", "--username=weighin", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )

    def start(self):
        # Without fsync, what was committed still outlives the server, though not the machine.
        settings = f"-h 127.0.0.1 -p {self._port} -k '' -F"
        with self._changing:
            if not self._is_up():
                self._run("pg_ctl", "--wait", "--log", f"{self._folder}/log", "-o", settings, "start")

    def stop(self, mode="immediate"):
        with self._changing:
            if self._is_up():
                self._run("pg_ctl", "--wait", f"--mode={mode}", "stop")

    def _is_up(self):
        return Path(self._folder, "data", "postmaster.pid").exists()

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=_USER, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def stoppable_postgres():
    with _folder_of_user() as folder:
        server = Postgres(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def postgres_server():
    """Yields the URL of a new server's `postgres` database."""
    with stoppable_postgres() as server:
        yield server.url


@contextmanager
def pgbouncer(database_url):
    """Yields that database's URL behind a pooler in transaction mode, which takes turns on two sessions."""
    behind, port = urlsplit(database_url), _free_port()
    with _folder_of_user() as folder:
        Path(folder, "users").write_text('"weighin" ""\n')
        Path(folder, "ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={behind.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\n"
            "pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        )
        with subprocess.Popen([pgbouncer_program(), "--quiet", "ini"], user=_USER, cwd=folder) as pooler:
            try:
                while not _is_listening(port):
                    assert pooler.poll() is None
                    time.sleep(0.02)
                yield f"postgresql://weighin@127.0.0.1:{port}{behind.path}"
            finally:
                pooler.kill()


def new_database(server_url):
    import psycopg

    name = f"weighin_{next(_databases)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


@contextmanager
def _folder_of_user():
    with tempfile.TemporaryDirectory(prefix="weighin-postgres-") as folder:
        if _USER:
            shutil.chown(folder, _USER)
        yield folder


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
