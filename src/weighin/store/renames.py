"""Agents' names over time. The log keeps the name of the day, and renames are applied as it is read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection, select

from weighin.core import Round
from weighin.core.record import Record
from weighin.store.tables import events

T = TypeVar("T")


class Rename(NamedTuple):
    position: int  # it applies to the decisions before this
    old: str
    new: str


def renames_in(connection: Connection, ledger: int) -> list[Rename]:
    query = select(events.c.position, events.c.body).where(events.c.ledger == ledger, events.c.subject == 0)
    return sorted(Rename(position, *json.loads(body)) for position, body in connection.execute(query))


def present_names(record: Record, renames: Sequence[Rename]) -> dict[str, str]:
    """The present name of each agent in the record that has another now."""
    round = record.round
    present = (*(p.agent for p in round.layers[0]), *(r.rater for r in round.ratings))
    names = {name: name for name in (*present, *(record.usage if record.is_aside else ()))}
    for position, old, new in renames:
        # Where both took part they were two agents, and stay so.
        if position > record.position and new not in names.values():
            names = {then: new if now == old else now for then, now in names.items()}
    return {then: now for then, now in names.items() if then != now}


def renamed(record: Record, renames: Sequence[Rename]) -> Record:
    if not (names := present_names(record, renames) if renames else None):
        return record
    answer = replace(
        record.answer,
        sources=tuple(names.get(each, each) for each in record.answer.sources),
        weights=_rekeyed(record.answer.weights, names),
        reasons=_rekeyed(record.answer.reasons, names),
        dissent=tuple(
            {**each, "agents": [names.get(agent, agent) for agent in each["agents"]]}
            for each in record.answer.dissent
        ),
    )
    return replace(
        record,
        round=renamed_round(record.round, names),
        answer=answer,
        usage=_rekeyed(record.usage, names),
        openings=_rekeyed(record.openings, names),
        reputations=_rekeyed(record.reputations, names),
    )


def renamed_round(round: Round, names: Mapping[str, str]) -> Round:
    def now(agent: str) -> str:
        return names.get(agent, agent)

    *earlier, last = (
        tuple(replace(p, agent=now(p.agent), group=now(p.group)) for p in layer) for layer in round.layers
    )
    ratings = tuple(replace(r, rater=now(r.rater), agent=now(r.agent)) for r in round.ratings)
    signals = {kind: _rekeyed(each, names) for kind, each in round.signals.items()}
    return replace(
        round,
        proposals=last,
        earlier=tuple(earlier),
        ratings=ratings,
        signals=signals,
        objections=_rekeyed(round.objections, names),
        written=round.written and replace(round.written, agent=now(round.written.agent)),
    )


def _rekeyed(by_agent: Mapping[str, T], names: Mapping[str, str]) -> dict[str, T]:
    return {names.get(agent, agent): value for agent, value in by_agent.items()}
