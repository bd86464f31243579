"""Routes for load balancers and monitoring."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Response

from weighin.core import StoreError
from weighin.providers import in_thread
from weighin.report import report_agents
from weighin.server.errors import ApiError
from weighin.server.service import Served, Service
from weighin.server.wire import Json

_STORE_SECONDS = 5.0

router = APIRouter(tags=["Operations"])


@router.get("/healthz", response_model=dict[str, str], openapi_extra={"security": []})
async def check_health(service: Served) -> Response:
    """200 while the store answers, or else 503. Needs no key."""
    log = service.team.log
    try:
        await asyncio.wait_for(log.read(log.reader.methods), _STORE_SECONDS)
    except (StoreError, TimeoutError):
        # The cause would tell anyone the store's address.
        raise ApiError(503, "store_unavailable", "the store does not answer") from None
    return Json({"status": "ok"})


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def get_metrics(service: Served) -> Response:
    """Requests, decisions, tokens, cost and reputation, for Prometheus."""
    with suppress(StoreError, TimeoutError):  # the counters matter most when the store is down
        await asyncio.wait_for(in_thread(lambda: _read_gauges(service)), _STORE_SECONDS)
    return Response(service.metrics.render(), media_type="text/plain; version=0.0.4; charset=utf-8")


def _read_gauges(service: Service) -> None:
    team = service.team
    service.metrics.set_standings(
        report_agents(team, team.config.options.tuned_method, worth=False, patience=0)
    )
    if team.total_budget and team.config.budget is not None:
        service.metrics.set_budget(team.config.budget, team.total_budget.spent())
