"""What the store holds after the run, and what the servers learned from it."""

import json
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

import httpx
from sqlalchemy import delete, func, select

from weighin.orchestrator import Orchestrator
from weighin.report import report_agents
from weighin.store.tables import events, snapshots

_METHODS = ("auto", "route")
_COMPARED = ("reputation", "asked", "availability", "cost")
_SETTLING_SECONDS = 300  # for feedback on old decisions, which is learned beside requests


@dataclass
class Stored:
    decisions: dict = field(default_factory=dict)  # by ref: its question and its answer
    truths: dict = field(default_factory=dict)  # by ref
    events: Counter = field(default_factory=Counter)  # by kind
    spent: float = 0.0


def read_store(config):
    stored = Stored()
    with closing(Orchestrator(config)) as team:
        for _, record, _ in team.log.reader.rows(team.log.reader.listing(None)):
            stored.decisions[record.ref] = record.round.task.prompt, record.decision.answer
            if record.feedback:
                stored.truths[record.ref] = record.feedback.truth
        with team.log.database.read() as connection:
            kinds = connection.execute(select(events.c.kind, func.count()).group_by(events.c.kind))
            stored.events.update(dict(kinds.all()))
        stored.spent = team.total_budget.spent()
    return stored


def cached(config):
    """By method, the state and the agents' records as a new process gets them, from the snapshots."""
    with closing(Orchestrator(config)) as team:
        return {name: _learned(team, team.method_named(name)) for name in _METHODS}


def rebuilt(config):
    """The same from the log alone. A running server would save new snapshots meanwhile."""
    with closing(Orchestrator(config)) as team:
        team.log.commits.submit(lambda transaction: transaction.run(delete(snapshots))).result()
    return cached(config)


def served(url, expected, seconds=_SETTLING_SECONDS):
    """By method, the agents' records that a server reports, once they are as `expected` or time is up."""

    def records(method):
        reports = http.get("/v1/agents", params={"method": method}).raise_for_status().json()["data"]
        return {report["name"]: [report[name] for name in _COMPARED] for report in reports}

    deadline = time.monotonic() + seconds
    with httpx.Client(base_url=url, trust_env=False, timeout=_SETTLING_SECONDS) as http:
        while (found := {name: records(name) for name in _METHODS}) != records_in(expected):
            if time.monotonic() > deadline:
                break
            time.sleep(1)
    return found


def records_in(learned):
    return {method: each["records"] for method, each in learned.items()}


def _learned(team, method):
    state, reports = team.log.reputation(method).exact().state, report_agents(team, method, worth=False)
    records = {report.name: [getattr(report, name) for name in _COMPARED] for report in reports}
    return json.loads(json.dumps({"state": state, "records": records}))
