"""A team's total budget, shared by every process that uses the store."""

import asyncio
import time
from concurrent.futures import Future
from uuid import uuid4

from sqlalchemy import Connection, bindparam, func, select

from weighin.core import BudgetError
from weighin.core.money import ROUNDING, dollars
from weighin.engine.budget import Settle
from weighin.store.database import Database
from weighin.store.tables import reservations, spending

_GRACE_SECONDS = 10.0
_FIRST_WAIT, _LONGEST_WAIT = 0.01, 0.5

_SPEND = (
    spending.update()
    .where(spending.c.team == bindparam("name"))
    .values(spent=spending.c.spent + bindparam("cost"))
    .returning(spending.c.spent)
)
_ours = reservations.c.team == bindparam("name")
_HELD = select(func.coalesce(func.sum(reservations.c.amount), 0.0), func.min(reservations.c.expires)).where(
    _ours
)
_EXPIRE = (
    reservations.delete()
    .where(_ours, reservations.c.expires < bindparam("now"))
    .returning(reservations.c.amount)
)
_HOLD = reservations.insert()
_RELEASE = reservations.delete().where(reservations.c.id == bindparam("hold"))


class TotalBudget:
    """The most that a team may spend.

    A reservation that outlives its call's timeout was left by a process that died. The provider may
    have billed that call, so it is counted as spent. If its owner turns up after all, that is corrected.
    """

    def __init__(self, database: Database, team: str, limit: float, timeout: float) -> None:
        self._database = database
        self._team = team
        self._limit = limit
        self._lifetime = timeout + _GRACE_SECONDS
        with database.write() as connection:
            connection.execute(database.insert_if_new(spending), {"team": team, "spent": 0.0})

    def spent(self) -> float:
        with self._database.read() as connection:
            return float(connection.execute(select(spending.c.spent).filter_by(team=self._team)).scalar_one())

    async def reserve(self, amount: float) -> Settle:
        hold, wait = uuid4().hex, _FIRST_WAIT
        while not await self._try_holding(hold, amount):
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT)

        async def settle(cost: float) -> None:
            await self._database.run(self._settle, hold, amount, cost)

        return settle

    async def _try_holding(self, hold: str, amount: float) -> bool:
        def release(attempt: Future[bool]) -> None:
            if not attempt.exception() and attempt.result():
                self._settle(hold, amount, 0.0)

        attempt = self._database.threads.submit(self._hold, hold, amount)
        try:
            return await asyncio.shield(asyncio.wrap_future(attempt))
        except asyncio.CancelledError:
            attempt.add_done_callback(release)
            raise

    def _hold(self, hold: str, amount: float) -> bool:
        team, now = {"name": self._team}, time.time()
        with self._database.write() as connection:
            spent = self._spend(connection, 0.0)  # takes the lock
            held, first_expiry = connection.execute(_HELD, team).one()
            if first_expiry is not None and first_expiry < now:
                lost = sum(connection.scalars(_EXPIRE, team | {"now": now}).all())
                spent, held = self._spend(connection, lost), held - lost
            left = self._limit - spent
            if amount <= left - held + ROUNDING:
                row = {"id": hold, "team": self._team, "amount": amount, "expires": now + self._lifetime}
                connection.execute(_HOLD, row)
                return True
        if amount > left + ROUNDING:
            raise BudgetError(
                f"the budget of {dollars(self._limit)} has {dollars(max(left, 0))} left and a call may cost"
                f" {dollars(amount)}; raise `budget` to go on"
            )
        return False

    def _settle(self, hold: str, amount: float, cost: float) -> None:
        with self._database.write() as connection:
            self._spend(connection, cost)
            if not connection.execute(_RELEASE, {"hold": hold}).rowcount:
                self._spend(connection, -amount)

    def _spend(self, connection: Connection, cost: float) -> float:
        return float(connection.execute(_SPEND, {"name": self._team, "cost": cost}).scalar_one())
