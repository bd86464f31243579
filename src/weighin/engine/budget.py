"""Budgets: the most that a call can cost is reserved before it, and the real cost settled after."""

import asyncio
from collections.abc import Callable
from typing import Protocol, TypeAlias

from weighin.core import BudgetError
from weighin.core.money import ROUNDING, dollars

Settle: TypeAlias = Callable[[float], None]
"""Ends a reservation, given what the call really cost."""


class Budget(Protocol):
    is_total: bool  # of the team, and not of one question

    @property
    def left(self) -> float:
        """What is not yet spent, as far as this process knows."""

    async def reserve(self, amount: float) -> Settle:
        """Set `amount` aside, waiting while calls in flight hold it. Raise `BudgetError` if it is spent."""

    def charge(self, cost: float) -> None:
        """Count a cost that nothing was set aside for."""


class QuestionBudget:
    """The most that one question may cost."""

    is_total = False

    def __init__(self, limit: float, spent: float = 0.0) -> None:
        self._limit = limit
        self._spent = spent
        self._held = 0.0
        self._settled = asyncio.Event()

    @property
    def left(self) -> float:
        return self._limit - self._spent

    def charge(self, cost: float) -> None:
        self._spent += cost
        self._settled.set()

    async def reserve(self, amount: float) -> Settle:
        while True:
            left = self.left
            if amount > left + ROUNDING:
                raise BudgetError(
                    f"the question's budget has {dollars(max(left, 0))} left and a call may cost"
                    f" {dollars(amount)}; raise the budget or lower max_tokens"
                )
            if amount <= left - self._held + ROUNDING:
                break
            self._settled.clear()
            await self._settled.wait()
        self._held += amount

        def settle(cost: float) -> None:
            self._held -= amount
            self.charge(cost)

        return settle
