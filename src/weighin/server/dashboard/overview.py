"""What the Agents page shows."""

from typing import Any

from fastapi import APIRouter, Response

from weighin.core.record import Record
from weighin.methods import Method
from weighin.providers import in_thread
from weighin.report import report_agents
from weighin.server.dashboard.trends import MAP_AGENTS, reputation_curves, shared_dissent
from weighin.server.service import Served, Service
from weighin.server.wire import Json
from weighin.store.reader import Filter
from weighin.store.renames import renamed

_SAMPLE = 300  # decisions behind the chart, and behind the map

router = APIRouter()


@router.get("/dashboard/overview")
async def show_overview(service: Served, method: str = "", domain: str = "") -> Response:
    reporting = await service.standings.method(method)
    return Json(await in_thread(lambda: _overview(service, reporting, domain or None)))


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
