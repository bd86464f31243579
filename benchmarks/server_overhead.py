"""What `weighin serve` adds to a bare concurrent fan-out through the same SDK.

python -m benchmarks.server_overhead [--quick]

The client, the server and the simulated provider are three processes on loopback. The two sides take
turns in blocks, so that a change in the machine's load falls on both.
"""

import argparse
import asyncio
import json
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median

import openai
import psutil

from tests.support.provider import FakeProvider
from tests.support.server import server_process, write_config
from tests.support.sums import noisy_sum, sum_question
from weighin.core import seeded

AGENTS = ["a", "b", "c", "d", "e"]
AGENT_SECONDS = 0.2
AT_ONCE = 32
BLOCKS = 5
MOST_ADDED_MS, LEAST_THROUGHPUT = 15, 0.5

_numbers = count()


@dataclass(frozen=True)
class Kind:
    question: Callable[[int], str]
    reply: Callable[[dict], str]
    requests: int  # with instant agents


def essay(body):
    """A hundred words, never the same twice, so that no embedding is cached."""
    words = __doc__.split()
    return " ".join(seeded(body["model"], body["messages"]).choices(words, k=100))


SUMS = Kind(lambda number: sum_question(number)[0], noisy_sum, 3000)
ESSAYS = Kind(lambda number: f"Write essay number {number}.", essay, 300)


@dataclass
class Side:
    ask: object
    waits: list = field(default_factory=list)
    seconds: float = 0.0
    client_cpu: float = 0.0

    async def run(self, requests, at_once):
        left = iter(range(requests))

        async def work():
            for _ in left:
                started = time.perf_counter()
                await self.ask()
                self.waits.append(time.perf_counter() - started)

        started, cpu = time.perf_counter(), time.process_time()
        await asyncio.gather(*(work() for _ in range(at_once)))
        self.seconds += time.perf_counter() - started
        self.client_cpu += time.process_time() - cpu

    def figures(self):
        return {
            "median_ms": round(1000 * median(self.waits), 1),
            "per_second": round(len(self.waits) / self.seconds, 1),
            "client_cpu_ms": round(1000 * self.client_cpu / len(self.waits), 2),
        }


async def compare(provider_url, server, question, requests, at_once):
    async with _client(provider_url) as direct, _client(f"{server.url}/v1") as served:

        def next_chat():
            return [{"role": "user", "content": question(next(_numbers))}]

        async def fan_out():
            messages = next_chat()
            await asyncio.gather(
                *(direct.chat.completions.create(model=a, messages=messages) for a in AGENTS)
            )

        async def through_server():
            reply = await served.chat.completions.create(model="weighin", messages=next_chat())
            assert reply.weighin["usage"]["calls"] == len(AGENTS), reply

        for ask in (fan_out, through_server):
            await Side(ask).run(2 * at_once + 5, at_once)  # warms the connections
        bare, team = Side(fan_out), Side(through_server)
        cpu = _cpu(server)
        for _ in range(BLOCKS):
            for side in (bare, team):
                await side.run(requests // BLOCKS, at_once)
    server_cpu = round(1000 * (_cpu(server) - cpu) / len(team.waits), 2)
    return {"requests": len(team.waits), "bare": bare.figures(), "weighin": team.figures()} | {
        "server_cpu_ms": server_cpu
    }


def measure(latency, requests, at_once, kind, settings):
    with _provider(kind.reply, latency) as url, tempfile.TemporaryDirectory() as folder:
        agents = [{"model": name, "base_url": url, "price": {"input": 1, "output": 1}} for name in AGENTS]
        # With care = 1 the default method asks everyone, as the fan-out does.
        config = write_config(Path(folder), agents, care=1, **settings)
        with server_process(config) as server:
            return asyncio.run(compare(url, server, kind.question, requests, at_once))


def _client(url):
    http = openai.DefaultAioHttpClient(trust_env=False)
    return openai.AsyncOpenAI(base_url=url, api_key="none", max_retries=0, http_client=http)


def _cpu(server):
    return sum(psutil.Process(server.pid).cpu_times()[:2])


@contextmanager
def _provider(reply, latency):
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_provide, args=(reply, latency, theirs))
    process.start()
    try:
        yield ours.recv()
    finally:
        ours.send("stop")
        process.join()


def _provide(reply, latency, pipe):
    with FakeProvider(reply, latency=latency, record=False) as provider:
        pipe.send(provider.url)
        pipe.recv()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--quick", action="store_true", help="a fifth of the requests")
    parser.add_argument("--budget", action="store_true", help="also reserve each call's cost in the store")
    parser.add_argument("--essays", action="store_true", help="long replies, which are compared by meaning")
    options = parser.parse_args()
    kind = ESSAYS if options.essays else SUMS
    scale, settings = 5 if options.quick else 1, {"budget": 1000} if options.budget else {}

    slow = measure(AGENT_SECONDS, 100 // scale, 1, kind, settings)
    slow["added_ms"] = round(slow["weighin"]["median_ms"] - slow["bare"]["median_ms"], 1)
    instant = measure(0, kind.requests // scale, AT_ONCE, kind, settings)
    instant["throughput"] = round(instant["weighin"]["per_second"] / instant["bare"]["per_second"], 2)
    met = slow["added_ms"] <= MOST_ADDED_MS and instant["throughput"] >= LEAST_THROUGHPUT
    print(json.dumps({"agents_of_200_ms": slow, "instant_agents": instant, "targets_met": met}, indent=2))
    sys.exit(not met)


if __name__ == "__main__":
    main()
