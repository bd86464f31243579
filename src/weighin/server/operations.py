"""Routes for load balancers and monitoring."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Request, Response

from weighin.core import StoreError
from weighin.providers import in_thread
from weighin.report import report_agents
from weighin.server.errors import store_is_down
from weighin.server.service import Served, Service
from weighin.server.settings import STORE_SECONDS
from weighin.server.wire import Json

router = APIRouter(tags=["Operations"])


@router.get("/healthz", response_model=dict[str, str], openapi_extra={"security": []})
async def check_health(request: Request) -> Response:
    """200 while the store answers, or else 503. Needs no key."""
    log = request.app.state.teams.own.team.log
    try:
        await asyncio.wait_for(log.read(log.reader.methods), STORE_SECONDS)
    except (StoreError, TimeoutError):
        raise store_is_down() from None
    return Json({"status": "ok"})


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def get_metrics(request: Request, service: Served) -> Response:
    """Requests, decisions, tokens, cost and reputation, for Prometheus."""
    with suppress(StoreError, TimeoutError):  # the counters matter most when the store is down
        await asyncio.wait_for(in_thread(lambda: _read_gauges(service)), STORE_SECONDS)
    server = request.app.state
    traffic = server.traffic.render() if service is server.teams.own else b""  # it tells of every team
    return Response(traffic + service.metrics.render(), media_type="text/plain; version=0.0.4; charset=utf-8")


def _read_gauges(service: Service) -> None:
    team = service.team
    service.metrics.set_standings(
        report_agents(team, team.config.options.tuned_method, worth=False, patience=0)
    )
    if team.total_budget and team.config.budget is not None:
        service.metrics.set_budget(team.config.budget, team.total_budget.spent())
