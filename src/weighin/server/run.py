"""Running the server."""

import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from types import FrameType

import uvicorn

from weighin.config import Config
from weighin.core import InputError
from weighin.orchestrator import Orchestrator
from weighin.server.access import Access
from weighin.server.app import create_app
from weighin.server.service import Service
from weighin.server.settings import Settings
from weighin.server.teams import Teams

_SWITCH_SECONDS = 0.0005
_IDLE_SECONDS = 75  # longer than clients and load balancers keep a connection, so that they close it first


class Server(uvicorn.Server):
    """Takes its port at once, and accepts requests when the team is ready."""

    def __init__(
        self,
        team: Orchestrator,
        settings: Settings,
        host: str,
        port: int,
        on_ready: Callable[[str], None],
        team_configs: Sequence[Config] = (),
    ) -> None:
        self._service = Service(team, settings)
        app = create_app(self._service, team_configs)
        self._teams: Teams = app.state.teams
        self._access: Access = app.state.access
        self._socket = _bind(host, port)
        self._url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        self._on_ready = on_ready
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_keep_alive=_IDLE_SECONDS,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with closing(self._teams):  # after the loop, whose end bills the audits that it cuts short
            super().run()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # Until one of them listens, two servers can both be bound to a port.
        with _naming_the_port(*self._socket.getsockname()[:2]):
            self._socket.listen()
        await super().startup([self._socket])
        self._on_ready(self._url)

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        """On SIGTERM or Ctrl-C, takes no more requests and finishes those in flight."""
        with self._socket, closing(self._service):
            await self._service.prepare()
            await self._access.keyring.read_since(time.monotonic())
            await self._teams.prepare(self._access.keyring.keys.values())
            # A decision hands the interpreter over some thirty times, and would wait 5 ms each for a report.
            sys.setswitchinterval(_SWITCH_SECONDS)
            await super().serve([self._socket])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own would raise the signal again after the drain, and the exit would look like a crash.
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True


def _bind(host: str, port: int) -> socket.socket:
    with _naming_the_port(host, port), ExitStack() as on_failure:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = on_failure.enter_context(socket.socket(family, kind, protocol))
        if os.name == "posix":  # on Windows, it would let two servers share a port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        on_failure.pop_all()
    return listener


@contextmanager
def _naming_the_port(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot listen on {host}, port {port}: {cause}; change --host or --port") from None
