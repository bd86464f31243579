"""Fitting one call into the budgets: the token cap that it gets, and the money that is set aside for it."""

import asyncio
from collections.abc import Callable, Iterable, Sequence

from weighin.core import BudgetError, CallError, Request
from weighin.engine.budget import Budget, Settle
from weighin.engine.memory import Habit
from weighin.providers import Member

Offer = tuple[Request, float]  # a request under one cap, and the most that it can then cost


class UnfundedError(CallError):
    """A budget cannot pay for the call, so it was not made."""


def caps_for(member: Member, request: Request, habit: Habit) -> list[int]:
    """Those that a budget may choose among, the largest first."""
    if cap := member.max_tokens(request):
        return [cap]
    return member.caps(request, habit.tokens, habit.longest)


async def offers_for(
    member: Member,
    request: Request,
    caps: Sequence[int],
    need: float,
    needs: Sequence[float],
    budgets: Sequence[Budget],
) -> Iterable[Offer]:
    """Room beyond this call's `need` must keep none of the calls in flight, with their `needs`, waiting."""
    if not caps:
        return [(request, need)]
    share = need
    if len(caps) > 1 and need:
        await asyncio.sleep(0)  # so that the calls which start beside this one are counted
        share = max(need, min(budget.left for budget in budgets) * need / sum(needs))
    offers = (member.bounded(request, cap) for cap in caps)
    return (offer for cap, offer in zip(caps, offers, strict=True) if offer[1] <= share or cap == caps[-1])


async def fund(
    offers: Iterable[Offer], budgets: Sequence[Budget], on_refusal: Callable[[Budget, BudgetError], None]
) -> tuple[Request, float, list[Settle]]:
    """The first offer that every budget can pay for, and what is set aside. Or it tells `on_refusal`."""
    for sent, ceiling in offers:
        reservations = []
        try:
            for budget in budgets if ceiling else ():
                reservations.append(await budget.reserve(ceiling))
            return sent, ceiling, reservations
        except BaseException as error:
            for settle in reservations:
                settle(0.0)
            if not isinstance(error, BudgetError):
                raise
            refusal = error.with_traceback(None)  # which holds this frame, and so would make a cycle
    on_refusal(budget, refusal)
    raise UnfundedError(f"not asked: {refusal}")


def fix_for_cap(member: Member, request: Request, sent: Request) -> str | None:
    """For a reply that was cut off, if its cap was the budget's choice."""
    if member.max_tokens(request) or not (cap := member.max_tokens(sent)):
        return None
    return f"the budget capped it at {cap} tokens; set a higher max_tokens, and a budget to cover it"
