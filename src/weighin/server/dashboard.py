"""The pages, and the routes that only they use. These are no part of the API, and may change."""

from functools import cache
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from weighin.core.events import Event, Replied, Token
from weighin.core.record import Record
from weighin.engine.question import question_from_row
from weighin.formats import format_names
from weighin.methods import Method
from weighin.providers import in_thread
from weighin.report import report_agents
from weighin.server.access import SESSION_COOKIE, SESSION_SECONDS, is_signed_in, new_session
from weighin.server.bodies import QuestionOptions
from weighin.server.events import Emit, EventStream
from weighin.server.service import Served, Service
from weighin.server.trends import MAP_AGENTS, reputation_curves, shared_dissent
from weighin.server.views import stored_decision, turn
from weighin.server.wire import Json
from weighin.store.reader import Filter
from weighin.store.renames import renamed

_SAMPLE = 300  # decisions behind the chart, and behind the map

router = APIRouter(include_in_schema=False)


class AskRequest(QuestionOptions):
    prompt: str


@router.api_route("/", methods=["GET", "HEAD"])
async def show_dashboard(request: Request, service: Served) -> Response:
    return _page("dashboard", request, service)


@router.get("/docs")
async def show_reference(request: Request, service: Served) -> Response:
    return _page("reference", request, service)


@router.post("/dashboard/session")
async def sign_in(request: Request, service: Served) -> Response:
    """The guard has checked the key. A session cannot renew itself."""
    response = Response(status_code=204)
    if service.settings.key and "authorization" in request.headers:
        session, secure = new_session(service.settings.key), request.url.scheme == "https"
        response.set_cookie(
            SESSION_COOKIE, session, SESSION_SECONDS, httponly=True, samesite="strict", secure=secure
        )
    return response


@router.delete("/dashboard/session")
async def sign_out() -> Response:
    response = Response(status_code=204)
    response.delete_cookie(SESSION_COOKIE)
    return response


@router.get("/dashboard/team")
async def describe_team(service: Served) -> Response:
    config = service.team.config
    unasked = (
        "score",
        "pair",
        *([] if service.settings.allow_code else ["code"]),
    )  # the form cannot put these
    return Json(
        {
            "name": config.name,
            "agents": list(service.team.members),
            "method": config.options.tuned_method.name,
            "methods": service.methods,
            "formats": [name for name in format_names() if name not in unasked],
            "guarded": service.settings.key is not None,
        }
    )


@router.get("/dashboard/overview")
async def show_overview(service: Served, method: str = "", domain: str = "") -> Response:
    reporting = await service.reporting_method(method)
    return Json(await in_thread(lambda: _overview(service, reporting, domain or None)))


@router.post("/dashboard/ask")
async def ask(asked: AskRequest, service: Served) -> Response:
    question, options = question_from_row(asked.row()), service.options(asked)

    async def stream(emit: Emit) -> None:
        def relay(event: Event) -> None:
            if isinstance(event, Token):
                emit({"token": event.text})
            elif isinstance(event, Replied) and event.purpose != "chair":
                emit({"turn": turn(event.proposal)})

        emit({"decision": stored_decision(await service.answer(question, options, relay, stream=True))})

    return EventStream(stream)


def _page(name: str, request: Request, service: Service) -> Response:
    if is_signed_in(request, service.settings.key):
        return HTMLResponse(_html(name))
    return HTMLResponse(_html("sign-in"), 401, {"www-authenticate": "Bearer"})


@cache
def _html(name: str) -> bytes:
    return (Path(__file__).parent / "pages" / f"{name}.html").read_bytes()


def _overview(service: Service, method: Method, domain: str | None) -> dict[str, Any]:
    team, reader = service.team, service.team.log.reader
    reports = report_agents(team, method, domain, worth=False, patience=0)
    reputation = team.log.reputation(method)
    renames = reader.renames(reputation.ledger)

    def in_domain(records: list[Record]) -> list[Record]:
        return [renamed(each, renames) for each in records if domain in (None, each.round.task.domain)]

    mapped = reports[:MAP_AGENTS]
    measured = any(report.lockstep for report in mapped)
    recent = [] if measured else in_domain(reader.page(Filter(method=method.name), _SAMPLE))
    return {
        "method": method.name,
        "methods": reader.methods(),
        "domains": sorted(
            {each for one in reputation.totals(patience=0).activity.values() for each in one.asked}
        ),
        "decisions": reader.count(Filter(method=method.name)),
        "unreviewed": reader.count(Filter(method=method.name, unreviewed=True)),
        "budget": team.total_budget and {"limit": team.config.budget, "spent": team.total_budget.spent()},
        "agents": reports,
        "curves": reputation_curves(in_domain(reader.spread(method.name, _SAMPLE))),
        "lockstep": {
            "sample": None if measured else len(recent),
            "pairs": {report.name: report.lockstep for report in mapped}
            if measured
            else shared_dissent(recent, [report.name for report in mapped]),
        },
    }
