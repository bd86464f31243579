"""A real Dask scheduler and workers, each in its own process on 127.0.0.1.

with dask_cluster(tmp_path) as cluster:
    ...  # use cluster.address; cluster.workers[0].kill() loses a worker
"""

import asyncio
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

HOST = "127.0.0.1"


@dataclass
class Cluster:
    address: str
    workers: list[subprocess.Popen]


@contextmanager
def dask_cluster(folder, workers=2):
    pytest.importorskip("distributed", reason="needs the dask extra")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "tests.support.cluster", *arguments]
            root = Path(__file__).parents[2]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True)
            )
            stack.callback(process.kill)
            return process

        address = _address_of(start())
        processes = [start(address, str(folder / f"worker-{number}")) for number in range(workers)]
        for process in processes:
            _address_of(process)
        yield Cluster(address, processes)


def _address_of(process):
    address = process.stdout.readline().strip()
    assert address.startswith(f"tcp://{HOST}:"), "a Dask process did not start"
    return address


def _loopback_only(event, arguments):
    """Dask's defaults listen on every interface, and find their own address by way of a public one."""
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        assert arguments[1][0] in (HOST, "::1", "localhost"), f"not loopback: {arguments[1]}"


async def _serve(scheduler=None, folder=None):
    from distributed import Scheduler, Worker

    local = {"host": HOST, "dashboard": False, "dashboard_address": f"{HOST}:0"}
    if scheduler is None:
        node = Scheduler(port=0, **local)
    else:
        node = Worker(scheduler, nthreads=1, local_directory=folder, death_timeout=60, **local)
    async with node:
        print(node.address, flush=True)
        await node.finished()


if __name__ == "__main__":
    sys.addaudithook(_loopback_only)
    asyncio.run(_serve(*sys.argv[1:]))
