"""The reports on a team's agents, made beside the requests."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from weighin.attribution.worth import Worth, last_team_change, measure_worth
from weighin.methods import Method
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.report import AgentReport, report_agents, reporting_method, with_worth
from weighin.report.spending import Spending, report_spending
from weighin.store.reputation import HORIZON

_STALE_EVENTS, _MOST_WORTHS = 1000, 64
_Key = tuple[str, str | None, int]  # the method, the domain, and when a member last turned or recovered


class Standings:
    def __init__(self, team: Orchestrator) -> None:
        self._team = team
        self._reporter = ThreadPoolExecutor(1, "weighin-report")
        self._worths: dict[_Key, tuple[int, Mapping[str, Worth]]] = {}
        self._measuring: dict[_Key, Future[Mapping[str, Worth]]] = {}

    async def method(self, name: str | None) -> Method:
        return await self._team.log.read(reporting_method, self._team, name or None)

    async def agents(self, method: Method, domain: str | None) -> list[AgentReport]:
        reports = await in_thread(
            partial(report_agents, self._team, method, domain, worth=False, patience=HORIZON)
        )
        return with_worth(reports, method, await self.worth(method, domain))

    async def spending(self, method: Method, domain: str | None, reports: list[AgentReport]) -> Spending:
        return await in_thread(partial(report_spending, self._team, method, domain, reports))

    async def worth(self, method: Method, domain: str | None) -> Mapping[str, Worth]:
        """It takes seconds and rests on many decisions, so a few more do not make a request wait for it."""
        memory = self._team.log.memory(method)
        key, now = (method.name, domain, last_team_change(self._team, memory, domain)), memory.position
        then, known = self._worths.get(key, (-1, {}))
        if then == now:
            return known
        measuring = self._measuring.get(key)
        if measuring is None or measuring.done():
            self._measuring = {each: work for each, work in self._measuring.items() if not work.done()}
            measuring = self._measuring[key] = self._reporter.submit(self._measure, method, key, now)
        if then >= 0 and now - then <= min(now // 20, _STALE_EVENTS):
            return known
        return await asyncio.shield(asyncio.wrap_future(measuring))

    def _measure(self, method: Method, key: _Key, position: int) -> Mapping[str, Worth]:
        worth = measure_worth(self._team, method, key[1])
        self._worths = dict(list(self._worths.items())[-_MOST_WORTHS:]) | {key: (position, worth)}
        return worth

    def close(self) -> None:
        self._reporter.shutdown(wait=False, cancel_futures=True)
