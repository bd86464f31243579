"""The reports on a team's agents, made beside the requests."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from weighin.attribution.worth import Worth, measure_worth
from weighin.methods import Method
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.report import AgentReport, report_agents, reporting_method, with_worth
from weighin.store.reputation import HORIZON

_STALE_EVENTS, _MOST_WORTHS = 1000, 64


class Standings:
    def __init__(self, team: Orchestrator) -> None:
        self._team = team
        self._reporter = ThreadPoolExecutor(1, "weighin-report")
        self._worths: dict[tuple[str, str | None], tuple[int, Mapping[str, Worth]]] = {}
        self._measuring: dict[tuple[str, str | None], Future[Mapping[str, Worth]]] = {}

    async def method(self, name: str | None) -> Method:
        return await self._team.log.read(reporting_method, self._team, name or None)

    async def agents(self, method: Method, domain: str | None) -> list[AgentReport]:
        reports = await in_thread(
            partial(report_agents, self._team, method, domain, worth=False, patience=HORIZON)
        )
        return with_worth(reports, await self.worth(method, domain))

    async def worth(self, method: Method, domain: str | None) -> Mapping[str, Worth]:
        """It takes seconds and rests on many decisions, so a few more do not make a request wait for it."""
        key, now = (method.name, domain), self._team.log.memory(method).position
        then, known = self._worths.get(key, (-1, {}))
        if then == now:
            return known
        measuring = self._measuring.get(key)
        if measuring is None or measuring.done():
            self._measuring = {each: work for each, work in self._measuring.items() if not work.done()}
            measuring = self._measuring[key] = self._reporter.submit(self._measure, method, domain, now)
        if then >= 0 and now - then <= min(now // 20, _STALE_EVENTS):
            return known
        return await asyncio.shield(asyncio.wrap_future(measuring))

    def _measure(self, method: Method, domain: str | None, position: int) -> Mapping[str, Worth]:
        worth = measure_worth(self._team, method, domain)
        self._worths = dict(list(self._worths.items())[-_MOST_WORTHS:]) | {
            (method.name, domain): (position, worth)
        }
        return worth

    def close(self) -> None:
        self._reporter.shutdown(wait=False, cancel_futures=True)
