"""How each agent is doing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import fsum, inf

from weighin.attribution.worth import Worth, measure_worth
from weighin.core import State
from weighin.core.task import DEFAULT_DOMAIN
from weighin.core.warning import AgentWarning
from weighin.engine.memory import Activity
from weighin.methods import Method
from weighin.orchestrator import Orchestrator

_SETTLED_IN = 50  # questions


@dataclass(frozen=True, slots=True)
class AgentReport:
    """One agent's record under one method."""

    name: str
    group: str
    method: str
    reputation: float  # the mean over its domains, by how often it was asked in each
    domains: Mapping[str, float]  # reputation in each
    asked: int
    availability: float | None  # the share of questions that it replied to
    readable: float | None  # the share of its replies that stated an answer
    seconds: float | None  # the mean time to reply
    cost: float | None  # US dollars in all; None if its price is unknown
    on_team: bool = True  # False for one that is only in the store
    warnings: tuple[AgentWarning, ...] = ()
    lockstep: Mapping[str, float] = field(default_factory=dict)  # with other agents, from 0 to 1
    worth: Worth | None = None  # None until it has taken part in a decision


def reporting_method(team: Orchestrator, name: str | None = None) -> Method:
    """The named method; or the team's own, unless only others have decided anything."""
    if name is None:
        name, used = team.config.options.tuned_method.name, team.log.reader.methods()
        name = used[0] if used and name not in used else name
    return team.method_named(name)


def report_agents(
    team: Orchestrator,
    method: Method,
    domain: str | None = None,
    *,
    worth: bool = True,
    patience: float = inf,
) -> list[AgentReport]:
    """Every agent in the config or the store, the most trusted first. Blocks on the store.

    `worth` takes a second or so, since it decides many questions again. Feedback from more than `patience`
    events back is not waited for.
    """
    memory, roster = team.log.reputation(method).totals(patience), team.log.reader.roster()
    # The store hears of another model only when the team is next asked.
    swapped = {
        name: roster[name][0] for name, model in team.models.items() if roster.get(name, (model,))[0] != model
    }
    activity = {name: totals for name, totals in memory.activity.items() if name not in swapped}
    # Someone who only decides among given answers has no use for rows on the default team.
    if team.config.names_agents or not activity or activity.keys() & team.members.keys():
        activity = {name: Activity(member.group) for name, member in team.members.items()} | activity
    reports = [
        _report(name, totals, method, {} if name in swapped else memory.state, domain, name in team.members)
        for name, totals in activity.items()
    ]
    former = {name: before for name, (_, before) in roster.items() if before} | swapped
    reports = [_with_notice(report, former.get(report.name)) for report in reports]
    reports.sort(key=lambda report: (-report.reputation, report.name))
    return with_worth(reports, measure_worth(team, method, domain)) if worth else reports


def with_worth(reports: list[AgentReport], measured: Mapping[str, Worth]) -> list[AgentReport]:
    return [replace(report, worth=measured.get(report.name)) for report in reports]


def _with_notice(report: AgentReport, former_model: str | None) -> AgentReport:
    if former_model is None or report.asked >= _SETTLED_IN:
        return report
    notice = AgentWarning(f"its model changed from {former_model}, so its record is new", "new model")
    return replace(report, warnings=(*report.warnings, notice))


def _report(
    name: str, totals: Activity, method: Method, state: State, domain: str | None, on_team: bool
) -> AgentReport:
    counts = {domain: 1} if domain else totals.asked or {DEFAULT_DOMAIN: 1}
    standings = {each: method.standing(state, name, each) for each in sorted(counts)}
    lockstep: dict[str, float] = {}
    for standing in standings.values():
        for other, strength in standing.lockstep.items():
            lockstep[other] = max(strength, lockstep.get(other, 0.0))
    asked = sum(totals.asked.values())
    replied = asked - totals.failed
    return AgentReport(
        name=name,
        group=totals.group or name,
        method=method.name,
        reputation=fsum(standings[each].reputation * n for each, n in counts.items()) / sum(counts.values()),
        domains={each: standing.reputation for each, standing in standings.items()},
        asked=asked,
        availability=replied / asked if asked else None,
        readable=1 - totals.unreadable / replied if replied else None,
        seconds=totals.seconds / asked if asked else None,
        cost=totals.cost,
        on_team=on_team,
        warnings=(
            *dict.fromkeys(AgentWarning(w) for each in standings.values() for w in each.warnings),
            *totals.position_warnings,
        ),
        lockstep=lockstep,
    )
