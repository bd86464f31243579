"""A team's total budget, shared by every process that uses the store."""

import asyncio
import threading
from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, null, select

from weighin.core import BudgetError, StoreError
from weighin.core.money import ROUNDING, dollars
from weighin.engine.budget import Settle
from weighin.store.commits import CommitQueue
from weighin.store.database import Transaction
from weighin.store.leases import expiry, has_died, has_lapsed, new_owner
from weighin.store.tables import allowances, spending

_SPARE_CALLS, _SPARE_SHARE = 16, 0.02  # the most that is held beyond the calls in flight
_FIRST_WAIT, _LONGEST_WAIT = 0.005, 0.25

_SPEND = (
    spending.update()
    .where(spending.c.team == bindparam("name"))
    .values(spent=spending.c.spent + bindparam("cost"))
)
_OTHERS = (
    select(allowances.c.owner, allowances.c.spent, allowances.c.held, allowances.c.expires)
    .where(allowances.c.team == bindparam("name"), allowances.c.owner != bindparam("me"))
    .union_all(select(null(), spending.c.spent, null(), null()).where(spending.c.team == bindparam("name")))
)
_HOLD = allowances.insert()
_DROP = allowances.delete().where(allowances.c.owner == bindparam("gone")).returning(allowances.c.spent)


class TotalBudget:
    """The most that a team may spend.

    A process takes an allowance from the store, and calls draw on that without a write each. It gives the
    rest back whenever no call is in flight. If it dies, all that it held counts as spent, since providers may
    have billed it.
    """

    is_total = True

    def __init__(self, commits: CommitQueue, team: str, limit: float) -> None:
        self._commits = commits
        self._team = team
        self.limit = limit
        self._owner = new_owner()
        self._lock = threading.Lock()
        self._spent = 0.0  # by this process
        self._flying: list[float] = []
        self._wanted: list[float] = []
        self._allowance = 0.0  # for both what is spent and what is in flight
        self._others_spent = 0.0
        self._syncs = 0
        self._closed = False

    def spent(self) -> float:
        """By the whole team. What other processes spent in the last few seconds may be missing."""
        with self._commits.database.read() as connection:
            rows = connection.execute(_OTHERS, {"name": self._team, "me": self._owner}).all()
        return _spent_and_held(rows)[0] + self._spent

    @property
    def account(self) -> str:
        """Whose it is, in the store."""
        return self._team

    @property
    def left(self) -> float:
        return self.limit - self._others_spent - self._spent

    def charge(self, cost: float) -> None:
        def write(transaction: Transaction) -> None:
            self._spend(transaction, cost)
            self._sync(transaction)  # the allowance may now be more than is left

        self._commits.submit(write)

    def count(self, cost: float) -> None:
        """Keep track of a call that no limit bound."""
        with self._lock:
            self._spent += cost
        self._commits.submit(self._sync)

    async def reserve(self, amount: float) -> Settle:
        with self._lock:
            if self._closed:
                raise StoreError("the team was closed in the middle of this question; ask it again")
            self._wanted.append(amount)
        try:
            wait = 0.0
            while not self._take(amount):
                if wait:
                    self._refuse_if_spent(amount)
                    await asyncio.sleep(wait)
                await self._commits.write(self._sync)
                wait = min(2 * wait, _LONGEST_WAIT) or _FIRST_WAIT
        except BaseException:
            self._end(self._wanted, amount, 0.0)
            raise
        return lambda cost: self._end(self._flying, amount, cost)

    def close(self) -> None:
        """With calls in flight the allowance stays, and the last of them reports what was spent."""
        with self._lock:
            if self._closed or self._flying or self._wanted:
                return
            self._closed = True
        if self._syncs:
            self._commits.submit(lambda transaction: self._fold(transaction, self._owner, self._spent))

    def _total(self) -> float:
        return self._spent + sum(self._flying)

    def _take(self, amount: float) -> bool:
        with self._lock:
            if fits := self._total() + amount <= self._allowance + ROUNDING:
                self._wanted.remove(amount)
                self._flying.append(amount)
            return fits

    def _refuse_if_spent(self, amount: float) -> None:
        """Otherwise calls in flight hold the money, and may leave some."""
        if amount > (left := self.left) + ROUNDING:
            shortfall = f"has {dollars(max(left, 0))} left and a call may cost {dollars(amount)}"
            raise BudgetError(self._refusal(shortfall))

    def _refusal(self, shortfall: str) -> str:
        return f"the budget of {dollars(self.limit)} {shortfall}; raise `budget` to go on"

    def _end(self, among: list[float], amount: float, cost: float) -> None:
        with self._lock:
            among.remove(amount)
            self._spent += cost
            idle = not self._flying and not self._wanted
        if idle or cost > amount:
            self._commits.submit(self._sync)

    def _sync(self, transaction: Transaction) -> None:
        """Report what is spent, and hold what calls need."""
        if self._closed:  # a new row would count again what was folded
            self._commits.renewals.pop(self._owner, None)
            return
        rows = transaction.run(_OTHERS, name=self._team, me=self._owner)
        others_spent, others_hold = _spent_and_held(rows)
        for owner, their_spent, their_held, _ in rows:
            if owner and has_died(owner):
                self._fold(transaction, owner, their_spent + their_held)
        with self._lock:
            room, extra = self.limit - others_spent - others_hold - self._total(), 0.0
            for amount in self._wanted:
                extra += amount if extra + amount <= room + ROUNDING else 0.0
            dearest = max([*self._flying, *self._wanted], default=0.0) if extra or self._flying else 0.0
            extra += max(0.0, min(_SPARE_CALLS * dearest, _SPARE_SHARE * (room - extra)))
            spent, allowance = self._spent, self._total() + extra
            self._allowance, self._others_spent = min(self._allowance, allowance), others_spent
            self._syncs = number = self._syncs + 1

        def grant() -> None:
            with self._lock:
                if self._syncs == number:
                    self._allowance = allowance

        transaction.run(_DROP, gone=self._owner)
        held = allowance - spent
        transaction.run(_HOLD, owner=self._owner, team=self._team, spent=spent, held=held, expires=expiry())
        transaction.on_commit.append(grant)
        if held:
            self._commits.renewals[self._owner] = self._sync
        else:
            self._commits.renewals.pop(self._owner, None)

    def _fold(self, transaction: Transaction, owner: str, spent: float) -> None:
        if transaction.run(_DROP, gone=owner):
            self._spend(transaction, spent)

    def _spend(self, transaction: Transaction, cost: float) -> None:
        transaction.run(self._commits.database.insert_if_new(spending), team=self._team, spent=0.0)
        transaction.run(_SPEND, name=self._team, cost=cost)


def _spent_and_held(rows: Sequence[Any]) -> tuple[float, float]:
    """Of `_OTHERS`. A process whose lease has lapsed may yet turn up, and correct its row."""
    spent = held = 0.0
    for owner, their_spent, their_held, expires in rows:
        spent += their_spent
        if their_held and has_lapsed(owner, expires):
            spent += their_held
        elif their_held:
            held += their_held
    return spent, held
