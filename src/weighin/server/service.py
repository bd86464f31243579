"""One team as requests may use it: within what its owner allows."""

import time
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request

from weighin.alerts import with_alerts
from weighin.core import Task, WeighinError
from weighin.core.events import Decided, Event, Listener, Spent
from weighin.core.record import Record
from weighin.engine.question import Question
from weighin.formats import find_format
from weighin.methods import method_names
from weighin.options import Options
from weighin.orchestrator import Orchestrator
from weighin.server.bodies import REQUEST_OPTIONS, QuestionOptions
from weighin.server.errors import ApiError
from weighin.server.metrics import Metrics
from weighin.server.settings import STORE_SECONDS, TEAM_MODEL, Settings
from weighin.server.standings import Standings

_REQUEST_HORIZON = 200  # events; feedback on older decisions is learned beside requests


class Service:
    def __init__(self, team: Orchestrator, settings: Settings) -> None:
        self.team = with_alerts(team)
        self.settings = settings
        self.metrics = Metrics(team.members.keys())
        self.started = int(time.time())
        self.methods = method_names()
        self.standings = Standings(team)

    async def prepare(self) -> None:
        """Open the store and load the models, so that a bad set-up fails now and no request waits."""
        team, options = self.team, self.team.config.options
        team.serving, team.log.horizon, team.log.commits.patience = True, _REQUEST_HORIZON, STORE_SECONDS
        await team.seat_members()
        await team.log.recall(options.tuned_method)
        await team.caller(Task("Ready?"), options).prepare()
        with suppress(WeighinError):  # the request that needs it will say why
            await self.standings.worth(options.tuned_method, None)
        if team.watcher:  # an earlier run may have left alerts unsent
            team.watcher.learned(options.tuned_method.name)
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

    def close(self) -> None:
        self.standings.close()


async def _service(request: Request) -> Service:
    service: Service = request.state.service
    return service


Served = Annotated[Service, Depends(_service)]
"""The team of the request's key."""
