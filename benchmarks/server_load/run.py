"""One run, from starting the servers to reading the store."""

import asyncio
import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

import aiohttp
import psutil

from benchmarks.server_load.clients import Clients, Told
from benchmarks.server_load.servers import Servers
from benchmarks.server_load.stored import Stored, cached, read_store, rebuilt, served
from benchmarks.server_load.upstream import PRICE, TOKEN_COST, Upstream
from tests.support.provider import FakeProvider
from tests.support.server import write_config
from weighin.config import load_config
from weighin.orchestrator import Orchestrator

AT_ONCE = 64  # enough to keep the cores busy while calls hang; with more, feedback has further to rewind
SAMPLES = 100  # of memory

_BUDGET_TOKENS = 400  # for each request
_SHORT, _LONG = 30, 600  # caps on a reply, under which a request takes fewer tokens than that, and more
_SPENT_BY, _KILLED_BY = 0.98, 0.9  # shares of the run


@dataclass
class Run:
    requests: int
    seconds: float
    told: Told
    calls: Counter
    kills: int
    memory: list  # of the survivor, in MiB
    exit_codes: list
    budget: float
    bill: float
    stored: Stored
    served: list  # by each server
    cached: dict
    rebuilt: dict


class _Pace:
    """Makes replies long or short, so that the budget runs out near the end whomever the team asks."""

    def __init__(self, upstream, total_budget, limit):
        self._upstream, self._total_budget, self._limit = upstream, total_budget, limit
        self._unbilled = 0.0  # such as what killed servers held

    def look_at_store(self):
        self._unbilled = max(self._total_budget.spent() - self._upstream.bill, 0.0)

    def max_tokens(self, share_done):
        share_spent = (self._upstream.bill + self._unbilled) / self._limit
        return _LONG if share_spent < share_done / _SPENT_BY else _SHORT


def measure(store, folder, requests, kills, timeout):
    upstream, budget = Upstream(), round(requests * _BUDGET_TOKENS * TOKEN_COST, 6)
    with FakeProvider(upstream, latency=0.02, record=False) as provider:
        agent = {"base_url": provider.url, "price": PRICE, "max_tokens": _SHORT, "concurrency": 5 * AT_ONCE}
        agents = [{"model": name, **agent} for name in "abcde"]
        path = write_config(folder, agents, store=store, timeout=timeout, budget=budget)
        config = load_config(path)
        with Servers(path) as servers, closing(Orchestrator(config)) as team:
            servers.start()
            servers.start()
            pace, started = _Pace(upstream, team.total_budget, budget), time.monotonic()
            told, memory = asyncio.run(_load(servers, requests, kills, pace))
            seconds = time.monotonic() - started
            time.sleep(2 * timeout)  # for an audit's two calls
            from_snapshots = cached(config)
            reports = [served(url, from_snapshots) for url in servers.urls]
            exit_codes = servers.stop()
    return Run(
        requests=requests,
        seconds=seconds,
        told=told,
        calls=upstream.calls,
        kills=len(servers.killed),
        memory=memory,
        exit_codes=exit_codes,
        budget=budget,
        bill=upstream.bill,
        stored=read_store(config),
        served=reports,
        cached=from_snapshots,
        rebuilt=rebuilt(config),
    )


async def _load(servers, requests, kills, pace):
    numbers, memory, started = iter(range(1, requests + 1)), [], time.monotonic()
    kill_at = {round(_KILLED_BY * requests * (kill + 0.5) / kills) for kill in range(kills)}

    async def work():
        for number in numbers:
            if number in kill_at:
                tasks.create_task(servers.replace_one())
                tasks.create_task(clients.review_oldest())
            await clients.chat(number, pace.max_tokens(number / requests))
            if number % (requests // SAMPLES) == 0:
                pace.look_at_store()
                memory.append(servers.survivors_memory())
                seconds, busy = time.monotonic() - started, psutil.cpu_percent()
                print(f"{number:,} at {seconds:.0f} s: {memory[-1]:.1f} MiB, CPU {busy}%", file=sys.stderr)

    async with (
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http,
        asyncio.TaskGroup() as tasks,
    ):
        clients = Clients(http, servers)
        for _ in range(AT_ONCE):
            tasks.create_task(work())
    return clients.told, memory
