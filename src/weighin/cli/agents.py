"""`weighin agents`"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from weighin.cli import options as o
from weighin.cli.terminal import print_table, safe
from weighin.core.money import dollars

if TYPE_CHECKING:
    from weighin.report import AgentReport


def agents(
    method: o.MethodName = None,
    domain: o.Domain = None,
    config: o.ConfigFile = None,
    store: o.Store = None,
    as_json: o.Json = False,
) -> None:
    """Show each agent's reputation, cost and availability."""
    from contextlib import closing

    from weighin.orchestrator import Orchestrator
    from weighin.report import report_agents, reporting_method
    from weighin.store.database import missing_file

    settings = o.configure(config, store)
    if missing_file(settings.store or ""):
        settings = settings.but(store="sqlite://")  # looking should not create a file
    with closing(Orchestrator(settings)) as team:
        reports = report_agents(team, reporting_method(team, method), domain)
    if as_json:
        for report in reports:
            print(json.dumps(asdict(report)))
    else:
        _show(reports, domain, former=settings.names_agents)


def _show(reports: "Sequence[AgentReport]", domain: str | None, *, former: bool) -> None:
    print(safe(f"By {reports[0].method}{f', in {domain}' if domain else ''}\n"))
    numbers = ["reputation", "asked", "available", "readable", "seconds", "cost"]
    rows = (
        [
            report.name + (" (not in the config)" if former and not report.on_team else ""),
            f"{report.reputation:.2f}",
            f"{report.asked:,}",
            _share(report.availability),
            _share(report.readable),
            "-" if report.seconds is None else f"{report.seconds:.1f}",
            dollars(report.cost),
        ]
        for report in reports
    )
    print_table(["agent", *numbers], rows, numbers=numbers)
    remarks = [f"{report.name}: {warning}" for report in reports for warning in report.warnings]
    if not any(report.asked for report in reports):
        remarks.append("Nothing has been decided in this store yet.")
    if remarks:
        print(safe("\n" + "\n".join(remarks)))


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
