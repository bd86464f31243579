"""Two servers on one PostgreSQL store, under load, with failing agents, and one of them killed midway.

python -m benchmarks.server_load [--requests 10000]

Everything runs on loopback, and the provider is simulated. The budget is set to run out near the end.
"""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import aiohttp
import psutil
from sqlalchemy import delete

from tests.support.postgres import postgres_server
from tests.support.provider import HANG, FakeProvider, completion, failure
from tests.support.server import chat_body, server_process, write_config
from tests.support.sums import noisy_sum, sum_question
from weighin.config import load_config
from weighin.orchestrator import Orchestrator
from weighin.report import report_agents
from weighin.store.reader import Filter
from weighin.store.tables import snapshots

AT_ONCE = 64
SETTLING_SECONDS = 15  # for feedback on old decisions, which is learned beside requests
TIMEOUT = 5.0
FEEDBACK_SHARE, STREAMED_SHARE = 0.2, 0.25
PRICE = {"input": 1, "output": 1}
CALL_TOKENS = (60, 40)
CALL_COST = sum(CALL_TOKENS) / 1e6
CALLS_PER_REQUEST = 1.6  # paid for by the budget; a little under what the team would use
MOST_GROWTH = 1.1  # of memory, from the 60% mark to the end


class Upstream:
    """A tenth of the calls fail and a tenth hang. It keeps its own bill."""

    def __init__(self):
        self.calls = Counter()
        self._chance = random.Random(0)

    def __call__(self, body):
        outcome = self._chance.choices(["failed", "hung", "answered"], [1, 1, 8])[0]
        self.calls[outcome] += 1
        if outcome == "answered":
            return completion(noisy_sum(body), usage=CALL_TOKENS)
        return HANG if outcome == "hung" else failure(500)

    @property
    def bill(self):
        return self.calls["answered"] * CALL_COST


class Load:
    def __init__(self, requests, survivor, victim):
        self.requests, self.survivor, self.victim = requests, survivor, victim
        self.outcomes = Counter()
        self.decisions = {}  # acknowledged: id -> answer
        self.truths = {}  # acknowledged: id -> truth
        self.memory = []  # of the survivor, in MiB, after each tenth of the run
        self._servers = [survivor, victim]
        self._unreviewed = []
        self._chance = random.Random(1)

    async def run(self):
        numbers = iter(range(1, self.requests + 1))

        async def work(http):
            for number in numbers:
                self._keep_time(number)
                self.outcomes[await self._request(http, number)] += 1

        async with aiohttp.ClientSession() as http:
            await asyncio.gather(*(work(http) for _ in range(AT_ONCE)))

    def _keep_time(self, number):
        if number == self.requests // 2:
            self._servers.remove(self.victim)
            self.victim.kill()
        if number % (self.requests // 10) == 0:
            self.memory.append(round(psutil.Process(self.survivor.pid).memory_info().rss / 2**20, 1))
            print(f"{number:,} requests, {self.memory[-1]} MiB", file=sys.stderr)

    async def _request(self, http, number):
        server = self._chance.choice(self._servers)
        try:
            if self._unreviewed and self._chance.random() < FEEDBACK_SHARE:
                return f"feedback {await self._give_feedback(http, server.url)}"
            return f"chat {await self._ask(http, server.url, number)}"
        except aiohttp.ClientError:
            return "cut off by the kill" if server is self.victim else "broken connection"

    async def _ask(self, http, url, number):
        question, truth = sum_question(number)
        body = chat_body(question, max_tokens=50, stream=self._chance.random() < STREAMED_SHARE)
        async with http.post(f"{url}/v1/chat/completions", json=body) as response:
            text = await response.text()
        events = [line.removeprefix("data: ") for line in text.splitlines() if line.endswith("}")]
        reply = json.loads(events[-1])
        if "weighin" in reply:
            self.decisions[reply["weighin"]["id"]] = reply["weighin"]["answer"]
            self._unreviewed.append((reply["weighin"]["id"], truth))
        return reply["error"]["code"] if "error" in reply else reply["weighin"]["status"]

    async def _give_feedback(self, http, url):
        """Mostly on one of the latest decisions, and now and then on any."""
        reach = len(self._unreviewed) if self._chance.random() < 0.05 else min(20, len(self._unreviewed))
        id, truth = self._unreviewed.pop(-1 - self._chance.randrange(reach))
        async with http.post(f"{url}/v1/feedback", json={"id": id, "truth": truth}) as response:
            reply = await response.json()
        if "error" in reply:
            return reply["error"]["code"]
        self.truths[id] = truth
        return "ok"


async def served_agents(url):
    async with aiohttp.ClientSession() as http, http.get(f"{url}/v1/agents") as response:
        # Worth is an estimate, which depends on where the snapshots lie.
        return [report | {"worth": None} for report in (await response.json())["data"]]


def audit(config, load, served):
    """Compare what clients were told with what the store holds."""
    with closing(Orchestrator(load_config(config))) as team:
        log, method = team.log, team.config.options.tuned_method
        stored = {each.decision.id: each for each in log.reader.page(Filter(), load.requests)}
        answers = {id: record.decision.answer for id, record in stored.items()}
        truths = {id: record.feedback.truth for id, record in stored.items() if record.feedback}
        from_snapshot, spent = log.reputation(method).exact().state, team.total_budget.spent()
        log.commits.submit(lambda transaction: transaction.run(delete(snapshots))).result()
    with closing(Orchestrator(load_config(config))) as team:  # only the log is left to learn from
        rebuilt = [asdict(report) for report in report_agents(team, method, worth=False)]
        same_state = _as_json(team.log.reputation(method).exact().state) == _as_json(from_snapshot)
    return {
        "decisions_stored": len(stored),
        "decisions_lost": len(load.decisions.items() - answers.items()),
        "feedback_lost": len(load.truths.items() - truths.items()),
        "state_equals_rebuild": same_state and _as_json(rebuilt) == served,
        "counted_as_spent": round(spent, 6),
    }


def _as_json(value):
    return json.loads(json.dumps(value))


def measure(store, folder, requests):
    upstream, budget = Upstream(), round(requests * CALLS_PER_REQUEST * CALL_COST, 6)
    with FakeProvider(upstream, latency=0.02, record=False) as provider:
        agents = [{"model": name, "base_url": provider.url, "price": PRICE} for name in "abcde"]
        config = write_config(folder, agents, store=store, timeout=TIMEOUT, budget=budget)
        with server_process(config) as survivor, server_process(config) as victim:
            load, started = Load(requests, survivor, victim), time.monotonic()
            asyncio.run(load.run())
            seconds = time.monotonic() - started
            asyncio.run(served_agents(survivor.url))
            time.sleep(SETTLING_SECONDS)
            served = asyncio.run(served_agents(survivor.url))
    return {
        "seconds": round(seconds),
        "outcomes": dict(load.outcomes.most_common()),
        "upstream_calls": dict(upstream.calls),
        "decisions_acknowledged": len(load.decisions),
        "feedback_acknowledged": len(load.truths),
        **audit(config, load, served),
        "budget": budget,
        "provider_bill": round(upstream.bill, 6),
        "memory_mib": load.memory,
    }


def faults(result):
    outcomes, memory = result["outcomes"], result["memory_mib"]
    expected = {f"chat {each}" for each in ("ok", "degraded", "all_agents_failed", "insufficient_quota")}
    checks = {
        "acknowledged work was lost": result["decisions_lost"] or result["feedback_lost"],
        "the state differs from a rebuild": not result["state_equals_rebuild"],
        "the budget was overspent": max(result["provider_bill"], result["counted_as_spent"])
        > result["budget"],
        "the budget never ran out, so it was not tested": "chat insufficient_quota" not in outcomes,
        "memory grew": memory[-1] > MOST_GROWTH * memory[5],
        "a request failed": outcomes.keys() - expected - {"feedback ok", "cut off by the kill"},
    }
    return [fault for fault, found in checks.items() if found]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--requests", type=int, default=10_000)
    with postgres_server() as store, tempfile.TemporaryDirectory() as folder:
        result = measure(store, Path(folder), parser.parse_args().requests)
    print(json.dumps(result | {"faults": faults(result)}, indent=2))
    sys.exit(bool(faults(result)))


if __name__ == "__main__":
    main()
