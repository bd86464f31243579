"""How each agent is doing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import fsum, inf

from weighin.attribution.worth import Worth, measure_worth
from weighin.core import State
from weighin.core.pickling import unpickle
from weighin.core.task import DEFAULT_DOMAIN
from weighin.core.warning import AgentWarning
from weighin.engine.memory import Activity, Memory
from weighin.methods import Method
from weighin.methods.selection.router import Router
from weighin.orchestrator import Orchestrator
from weighin.report.advice import NOT_A_MEMBER, ROUTED, Advice, advise
from weighin.report.incidents import Downturn, Outage, downturn_of, outage_of

_SETTLED_IN = 50  # questions


@dataclass(frozen=True, slots=True)
class AgentReport:
    """One agent's record under one method."""

    name: str
    """The agent's name."""
    group: str
    """Its clone group, which is its own name unless it shares one."""
    method: str
    """The method that this record is under."""
    reputation: float
    """From 0 to 1: the mean over its domains, by how often it was asked in each."""
    domains: Mapping[str, float]
    """Its reputation in each domain."""
    asked: int
    """The questions put to it, with those that it was not called for while it rested after failures."""
    availability: float | None
    """The share of them that it replied to."""
    readable: float | None
    """The share of its replies that stated an answer."""
    seconds: float | None
    """The mean time that a call took."""
    cost: float | None
    """US dollars in all, without explanations. Null if its price is unknown."""
    on_team: bool = True
    """False for one that is only in the store."""
    warnings: tuple[str, ...] = ()
    """What stands against it now, in words."""
    lockstep: Mapping[str, float] = field(default_factory=dict)
    """From 0 to 1, how far it shares its mistakes with each other agent. Only `auto` measures this."""
    worth: Worth | None = None
    """What it adds to the team. Null until it has taken part in a decision."""
    outage: Outage | None = None
    """Null unless it is down now."""
    downturn: Downturn | None = None
    """Null unless it has turned bad and not recovered."""
    advice: Advice | None = None
    """What to do about it, or why there is no advice."""

    __setstate__ = unpickle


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
    domain = domain or None
    memory, roster = team.log.reputation(method).totals(patience), team.log.reader.roster()
    swapped = team.swapped(roster)
    # A verifier, a reader or a chair has a cost, but no record to report.
    activity = {
        name: totals
        for name, totals in memory.activity.items()
        if name not in swapped and (totals.asked or name in team.members)
    }
    # Someone who only decides among given answers has no use for rows on the default team.
    if team.config.names_agents or not activity or activity.keys() & team.members.keys():
        activity = {name: Activity(member.group) for name, member in team.members.items()} | activity
    former = {name: before for name, (_, before) in roster.items() if before} | swapped
    history, reports = team.log.history(method), []
    for name, totals in activity.items():
        known, on_team = Memory() if name in swapped else memory, name in team.members
        if on_team and not totals.asked:  # it has at most had a role, which names no group
            totals = replace(totals, group=team.members[name].group)
        report = _report(name, totals, method, known.state, domain, on_team)
        if on_team or not team.config.names_agents:  # taking an agent out of the config ends its trouble
            outage, downturn = (
                outage_of(history, name, totals.streak),
                downturn_of(history, name, known.watch, domain),
            )
            report = _with_incidents(report, outage, downturn)
        is_new = name in former and totals.total(None).asked < _SETTLED_IN
        reports.append(_with_notice(report, former[name]) if is_new else report)
    reports.sort(key=lambda report: (-report.reputation, report.name))
    return with_worth(reports, method, measure_worth(team, method, domain)) if worth else reports


def with_worth(
    reports: list[AgentReport], method: Method, measured: Mapping[str, Worth]
) -> list[AgentReport]:
    """And with the advice that follows from it."""
    down = {report.name for report in reports if report.outage}
    if down:  # whoever looks spare may be covering for them
        measured = {
            name: replace(worth, droppable=worth.droppable and worth.is_harmful)
            for name, worth in measured.items()
        }
    dropped = next((name for name, worth in measured.items() if worth.droppable), None)

    def advice(report: AgentReport) -> Advice:
        if not report.on_team:
            return NOT_A_MEMBER
        if isinstance(method.selector, Router) and not report.outage:
            return ROUTED
        return advise(report.name, measured.get(report.name), down, dropped)

    return [replace(report, worth=measured.get(report.name), advice=advice(report)) for report in reports]


def _with_incidents(report: AgentReport, outage: Outage | None, downturn: Downturn | None) -> AgentReport:
    """Their warnings come first. An outage takes the place of a rule's vaguer word for it."""
    found = [incident.warning for incident in (outage, downturn) if incident]
    others = [each for each in map(AgentWarning, report.warnings) if not (outage and each.key == "silent")]
    return replace(report, outage=outage, downturn=downturn, warnings=(*found, *others))


def _with_notice(report: AgentReport, former_model: str) -> AgentReport:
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
    warnings: dict[str, AgentWarning] = {}
    for standing in standings.values():  # of those that differ only by domain, the first stands for all
        for warning in map(AgentWarning, standing.warnings):
            warnings.setdefault(warning.key, warning)
    if not totals.is_silence_its_own:
        warnings.pop("silent", None)
    tally = totals.total(domain)
    asked, replied, called = tally.asked, tally.asked - tally.failed, tally.asked - tally.skipped
    return AgentReport(
        name=name,
        group=totals.group or name,
        method=method.name,
        reputation=fsum(standings[each].reputation * n for each, n in counts.items()) / sum(counts.values()),
        domains={each: standing.reputation for each, standing in standings.items()},
        asked=asked,
        availability=replied / asked if asked else None,
        readable=1 - tally.unreadable / replied if replied else None,
        seconds=tally.seconds / called if called else None,
        cost=tally.cost,
        on_team=on_team,
        warnings=(*warnings.values(), *totals.position_warnings),
        lockstep=lockstep,
    )
