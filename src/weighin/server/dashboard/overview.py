"""What the Agents page shows."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response

from weighin.methods import Method
from weighin.orchestrator import Orchestrator
from weighin.providers import in_thread
from weighin.report import AgentReport, report_agents
from weighin.report.spending import PURPOSES, report_spending
from weighin.server.dashboard.trends import MAP_AGENTS, reputation_curves, shared_dissent
from weighin.server.service import Served, Service
from weighin.server.wire import Json
from weighin.store.reader import Filter
from weighin.store.renames import renamed
from weighin.store.reputation import HORIZON

_SAMPLE = 300  # decisions behind the chart, and behind the map

router = APIRouter()


@router.get("/dashboard/overview")
async def show_overview(service: Served, method: str = "", domain: str = "") -> Response:
    reporting = await service.standings.method(method)
    return Json(await in_thread(lambda: _overview(service, reporting, domain or None)))


def _overview(service: Service, method: Method, domain: str | None) -> dict[str, Any]:
    team, reader = service.team, service.team.log.reader
    reports = report_agents(team, method, domain, worth=False, patience=HORIZON)
    activity = team.log.reputation(method).totals(patience=0).activity
    chosen = Filter(method=method.name, domain=domain)
    return {
        "method": method.name,
        "methods": reader.methods(),
        "domains": sorted({each for one in activity.values() for each in one.asked}),
        "decisions": reader.count(chosen),
        "unreviewed": reader.count(replace(chosen, unreviewed=True)),
        "spending": report_spending(team, method, domain, reports),
        "purposes": PURPOSES,
        "agents": reports,
        "curves": reputation_curves(team.log.history(method).spread(domain, _SAMPLE)),
        "lockstep": _lockstep(team, method, chosen, reports[:MAP_AGENTS]),
    }


def _lockstep(
    team: Orchestrator, method: Method, chosen: Filter, mapped: list[AgentReport]
) -> dict[str, Any]:
    """The rule's own estimate, which spans all domains; or else a count over a `sample` of decisions."""
    if any(report.lockstep for report in mapped):
        return {"sample": None, "pairs": {report.name: report.lockstep for report in mapped}}
    renames = team.log.reader.renames(team.log.reputation(method).ledger)
    recent = [renamed(record, renames) for record in team.log.reader.page(chosen, _SAMPLE)]
    return {"sample": len(recent), "pairs": shared_dissent(recent, [report.name for report in mapped])}
