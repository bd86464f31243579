"""The team as requests may use it: within what its owner allows."""

import asyncio
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import Depends, Request

from weighin.attribution.worth import Worth, measure_worth
from weighin.core import Task, WeighinError
from weighin.core.events import Decided, Event, Listener, Spent
from weighin.core.record import Record
from weighin.engine.question import Question
from weighin.formats import find_format
from weighin.methods import Method, method_names
from weighin.options import Options
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.report import AgentReport, report_agents, reporting_method, with_worth
from weighin.server.bodies import REQUEST_OPTIONS, QuestionOptions
from weighin.server.errors import ApiError
from weighin.server.metrics import Metrics
from weighin.server.settings import TEAM_MODEL, Settings
from weighin.store.reputation import HORIZON

_REQUEST_HORIZON = 200  # events; feedback on older decisions is learned beside requests
_OUTAGE_SECONDS = 5.0
_STALE_EVENTS, _MOST_WORTHS = 1000, 64


class Service:
    def __init__(self, team: Orchestrator, settings: Settings) -> None:
        self.team = team
        self.settings = settings
        self.metrics = Metrics(team.members.keys())
        self.started = int(time.time())
        self.methods = method_names()
        self._reporter = ThreadPoolExecutor(1, "weighin-report")
        self._worths: dict[tuple[str, str | None], tuple[int, Mapping[str, Worth]]] = {}
        self._measuring: dict[tuple[str, str | None], Future[Mapping[str, Worth]]] = {}

    async def prepare(self) -> None:
        """Open the store and load the models, so that a bad set-up fails now and no request waits."""
        team, options = self.team, self.team.config.options
        team.serving, team.log.horizon, team.log.commits.patience = True, _REQUEST_HORIZON, _OUTAGE_SECONDS
        await team.seat_members()
        await team.log.recall(options.tuned_method)
        await team.caller(Task("Ready?"), options).prepare()
        with suppress(WeighinError):  # the request that needs it will say why
            await self._worth(options.tuned_method, None)
        for format in ("text", "json", "math", "choice"):
            find_format(format)

    def method_of(self, model: str) -> str | None:
        """The method that a model's name stands for; None for the team's own."""
        if model == TEAM_MODEL or model in self.settings.aliases:
            return None
        if model in self.methods:
            return model
        raise ApiError(
            404,
            "model_not_found",
            f"there is no model {model!r:.80}; use {TEAM_MODEL!r} or a method from /v1/models,"
            " or start the server with --alias and that name",
            "model",
        )

    def options(self, asked: QuestionOptions, method: str | None = None) -> Options:
        owners = self.team.config.options
        budgets = [each for each in (asked.budget, owners.budget_per_question) if each is not None]
        given = asked.model_dump(include=set(REQUEST_OPTIONS))
        chosen = {"method": given["method"] or method, "budget_per_question": min(budgets, default=None)}
        return owners.but(**given | chosen)

    def check_may_run(self, task: Task) -> None:
        if task.format == "code" and not self.settings.allow_code:
            raise ApiError(
                403,
                "code_not_allowed",
                "the format 'code' runs code, which is off; use the format 'text',"
                " or start the server with --allow-code",
                "format",
            )

    async def answer(
        self, question: Question, options: Options, listener: Listener | None = None, *, stream: bool = False
    ) -> Record:
        """The decision, once it is stored."""
        self.check_may_run(question.task)

        def hear(event: Event) -> None:
            if isinstance(event, Decided):
                self.metrics.count_decision(event.record)
            elif isinstance(event, Spent):
                self.metrics.count_usage(event.usage)
            if listener:
                listener(event)

        return await self.team.answer(question, options, listener=hear, stream=stream)

    async def reporting_method(self, name: str | None) -> Method:
        return await self.team.log.read(reporting_method, self.team, name or None)

    async def agents(self, method: Method, domain: str | None) -> list[AgentReport]:
        reports = await in_thread(
            partial(report_agents, self.team, method, domain, worth=False, patience=HORIZON)
        )
        return with_worth(reports, await self._worth(method, domain))

    async def _worth(self, method: Method, domain: str | None) -> Mapping[str, Worth]:
        """It takes seconds and rests on many decisions, so a few more do not make a request wait for it."""
        key, now = (method.name, domain), self.team.log.memory(method).position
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
        worth = measure_worth(self.team, method, domain)
        self._worths = dict(list(self._worths.items())[-_MOST_WORTHS:]) | {
            (method.name, domain): (position, worth)
        }
        return worth

    def close(self) -> None:
        self._reporter.shutdown(wait=False, cancel_futures=True)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
