"""Two server processes: one that lives throughout, and one that is killed and started again."""

import asyncio
from contextlib import ExitStack

import psutil

from tests.support.server import server_process


class Servers(ExitStack):
    def __init__(self, config):
        super().__init__()
        self._config = config
        self._up = []  # the survivor first
        self._replacing = asyncio.Lock()
        self.killed = []

    @property
    def urls(self):
        return [process.url for process in self._up]

    def start(self):
        self._up.append(self.enter_context(server_process(self._config)))

    async def replace_one(self):
        """The survivor takes all requests meanwhile."""
        async with self._replacing:
            victim = self._up.pop()
            self.killed.append(victim.url)
            victim.kill()
            await asyncio.to_thread(self.start)

    def survivors_memory(self):
        """Resident, in MiB."""
        return psutil.Process(self._up[0].pid).memory_info().rss / 2**20

    def stop(self):
        """With SIGTERM, so that each reports what it spent. Returns their exit codes."""
        for process in self._up:
            process.terminate()
        return [process.wait() for process in self._up]
