"""Reputations as the off-chain feedback files of ERC-8004. They are made to be published."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from weighin.core import InputError
from weighin.core.agent import is_address
from weighin.engine.memory import Activity
from weighin.methods import Method
from weighin.orchestrator import Orchestrator
from weighin.providers import Member
from weighin.providers.connection import is_private
from weighin.providers.remote import RemoteAgent
from weighin.report import AgentReport, report_agents

_DECIMALS = 2  # of a value from 0 to 100


@dataclass(frozen=True, slots=True)
class FeedbackFile:
    agent: str
    name: str  # made only of digits, hexadecimal ones and dashes, whatever the agent is called
    content: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Skipped:
    agent: str
    reason: str


def feedback_files(
    team: Orchestrator, method: Method, domain: str | None, client: str | None
) -> list[FeedbackFile | Skipped]:
    """One entry for each member. `client` takes the place of the address in each agent's table."""
    if client is not None and not is_address(client):
        raise InputError("--client must be your own address, 0x and 40 hexadecimal digits, and not a key")
    _check_registrations(team, client)
    return list(_entries(team, method, domain, client))


def _check_registrations(team: Orchestrator, client: str | None) -> None:
    owners: dict[str, str] = {}
    for name, member in team.members.items():
        if entry := member.agent.erc_8004:
            if not (client or entry.get("client")):
                raise InputError(
                    f"feedback must say who gives it; pass --client, or add client to {name}'s erc_8004"
                )
            if (other := owners.setdefault(_file_name(member), name)) != name:
                raise InputError(f"{other} and {name} have the same registry and id; keep erc_8004 on one")
    if not owners:
        raise InputError(
            "no agent has a registry and an id; add"
            ' erc_8004 = { registry = "eip155:CHAIN:ADDRESS", id = NUMBER } to its [[agents]] table'
        )


def _entries(
    team: Orchestrator, method: Method, domain: str | None, client: str | None
) -> Iterator[FeedbackFile | Skipped]:
    reports = {report.name: report for report in report_agents(team, method, domain, worth=False)}
    activity = team.memory(method).activity
    for name, member in team.members.items():
        report = reports.get(name)
        # A report has no questions once the agent's model has changed, whatever the store still holds.
        asked = report.asked if report else 0
        if asked and domain:
            asked = activity.get(name, Activity("")).asked.get(domain, 0)
        if not member.agent.erc_8004:
            yield Skipped(name, "its table has no erc_8004")
        elif not (report and asked):
            yield Skipped(name, f"it has not been asked by {method.name}{f' in {domain}' if domain else ''}")
        elif not report.availability:
            yield Skipped(name, "it has never replied")
        else:
            yield FeedbackFile(name, _file_name(member), _content(member, report, asked, domain, client))


def _file_name(member: Member) -> str:
    entry = member.agent.erc_8004 or {}
    return f"{entry['registry'].lower().replace(':', '-')}-{entry['id']}.json"


def _content(
    member: Member, report: AgentReport, asked: int, domain: str | None, client: str | None
) -> dict[str, Any]:
    entry, backend = member.agent.erc_8004 or {}, member.backend
    chain = entry["registry"].rpartition(":")[0]
    is_public = isinstance(backend, RemoteAgent) and not is_private(str(backend.endpoint))
    return {
        "agentRegistry": entry["registry"],
        "agentId": entry["id"],
        "clientAddress": f"{chain}:{client or entry['client']}",
        "createdAt": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "value": round(report.reputation * 100 * 10**_DECIMALS),
        "valueDecimals": _DECIMALS,
        "tag1": "reputation",
        "tag2": f"weighin/{report.method}",
        **({"endpoint": backend.endpoint} if is_public else {}),
        "weighin": {"questions": asked} | ({"domain": domain} if domain else {}),
    }
