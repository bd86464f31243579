"""The team as requests may use it: within what its owner allows."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, ParamSpec, TypeVar

from fastapi import Depends, Request

from weighin.config import Options
from weighin.core import Proposal, Task
from weighin.engine.question import Question
from weighin.formats import find_format
from weighin.methods import Method, method_names
from weighin.orchestrator import Orchestrator
from weighin.report import reporting_method
from weighin.server.bodies import QuestionOptions
from weighin.server.errors import ApiError
from weighin.server.metrics import Metrics
from weighin.server.settings import TEAM_MODEL, Settings
from weighin.store.record import Record

P = ParamSpec("P")
T = TypeVar("T")


class Service:
    def __init__(self, team: Orchestrator, settings: Settings) -> None:
        self.team = team
        self.settings = settings
        self.metrics = Metrics(team.members.keys())
        self.started = int(time.time())
        self.methods = method_names()
        self._reporter = ThreadPoolExecutor(1, "weighin-report")

    async def prepare(self) -> None:
        """Open the store and load the models, so that a bad set-up fails now and no request waits."""
        options = self.team.config.options
        await self.team.state(options.tuned_method)
        await self.team.seat(Task("Ready?"), options)[0].prepare()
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
        return owners.but(
            method=asked.method or method,
            rounds=asked.rounds,
            care=asked.care,
            k=asked.k,
            min_confidence=asked.min_confidence,
            seed=asked.seed,
            budget_per_question=min(budgets, default=None),
        )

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
        self, question: Question, options: Options, on_proposal: Callable[[Proposal], None] | None = None
    ) -> Record:
        """The decision, once it is stored."""
        self.check_may_run(question.task)
        record = await self.team.answer(question, options, on_proposal=on_proposal)
        self.metrics.count_decision(record)
        return record

    async def reporting_method(self, name: str | None) -> Method:
        return await self.in_store(reporting_method, self.team, name or None)

    async def in_store(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.team.journal.database.run(work, *args, **kwargs)

    async def in_background(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For long reads, which in the store's own threads would hold up decisions."""
        return await asyncio.wrap_future(self._reporter.submit(work, *args, **kwargs))

    def close(self) -> None:
        self._reporter.shutdown(cancel_futures=True)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
