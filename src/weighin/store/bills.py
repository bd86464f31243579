"""Running totals of all that a team has paid. They hold no text, so forgetting leaves them as they are."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, bindparam, exists, select

from weighin.core import Usage
from weighin.core.money import ROUNDING
from weighin.core.record import Record
from weighin.store.database import Database, Transaction
from weighin.store.tables import bills, decisions, receipts

Purpose: TypeAlias = Literal["answers", "roles", "asides", "explanations", "unfinished"]

_KEY = ("team", "method", "domain", "purpose")
_ADD = (
    bills.update()
    .where(*(bills.c[name] == bindparam(f"its_{name}") for name in _KEY))
    .values(cost=bills.c.cost + bindparam("paid"), unpriced=bills.c.unpriced + bindparam("calls"))
    .returning(bills.c.unpriced)
)
_OPEN = bills.insert().inline()
# An explanation is billed as it goes. A row's receipts are billed with its decision.
_OF_A_ROW = ~exists().where(decisions.c.ref == receipts.c.about)


class Bill(NamedTuple):
    method: str  # this and the domain are empty for calls that no decision has used
    domain: str
    purpose: Purpose
    cost: float  # US dollars, where the price is known
    unpriced: int  # calls where it is not


def bill_of(record: Record, purpose: Purpose, usages: Iterable[Usage]) -> Bill:
    return Bill(record.method, record.round.task.domain, purpose, *_summed(usages))


def add_bill(transaction: Transaction, team: str, bill: Bill) -> None:
    if not (bill.cost or bill.unpriced):
        return
    key = {f"its_{name}": value for name, value in zip(_KEY, (team, *bill), strict=False)}
    if not transaction.run(_ADD, **key, paid=bill.cost, calls=bill.unpriced):
        transaction.run(_OPEN, team=team, **bill._asdict())


def bill_record(transaction: Transaction, team: str, record: Record) -> None:
    """What a decision or an aside cost. Whoever was paid for a decision without answering it had a role."""
    if record.is_aside:
        add_bill(transaction, team, bill_of(record, "asides", record.usage.values()))
        return
    asked, usage = {proposal.agent for proposal in record.round.proposals}, record.usage
    add_bill(transaction, team, bill_of(record, "answers", (usage[a] for a in usage if a in asked)))
    add_bill(transaction, team, bill_of(record, "roles", (usage[a] for a in usage if a not in asked)))


def write_off_unused(
    transaction: Transaction, team: str, replies: Sequence[str], used: Iterable[Usage]
) -> None:
    """Keep what a row's receipts cost beyond the calls that its decision is billed for."""
    if replies:
        paid, (cost, unpriced) = _unfinished(replies), _summed(used)
        excess = paid.cost - cost if paid.cost - cost > ROUNDING else 0.0
        add_bill(transaction, team, paid._replace(cost=excess, unpriced=max(paid.unpriced - unpriced, 0)))


def write_off_receipts(transaction: Transaction, which: ColumnElement[bool]) -> None:
    """Delete receipts that no decision will now account for, and keep what they cost."""
    query = select(receipts.c.team, receipts.c.body).where(which, _OF_A_ROW, receipts.c.team.is_not(None))
    for team, body in transaction.connection.execute(query).all():
        add_bill(transaction, team, _unfinished([body]))
    transaction.connection.execute(receipts.delete().where(which))


def bills_of(database: Database, team: str) -> list[Bill]:
    """With one for the replies that wait for their row to be decided."""
    with database.read() as connection:
        rows = connection.execute(select(*bills.c[Bill._fields]).filter_by(team=team)).all()
        waiting = connection.scalars(select(receipts.c.body).filter_by(team=team).where(_OF_A_ROW)).all()
    return [*(Bill(*row) for row in rows), _unfinished(waiting)]


def _unfinished(replies: Iterable[str]) -> Bill:
    return Bill("", "", "unfinished", *_summed(Usage(**json.loads(each)["usage"]) for each in replies))


def _summed(usages: Iterable[Usage]) -> tuple[float, int]:
    cost, unpriced = 0.0, 0
    for usage in usages:
        cost += usage.cost or 0.0
        unpriced += usage.calls if usage.cost is None else 0
    return cost, unpriced
