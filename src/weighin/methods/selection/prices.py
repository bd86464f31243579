"""Calls and mistakes in one currency: the team's typical call."""

from collections.abc import Sequence
from statistics import fmean

from weighin.core import InputError, Seat

_STAKE = 42.0  # the price of a wrong answer at a care of 0.5
_WAITING, _PATIENCE = 0.1, 5.0  # the price of a call's time, and the seconds that cost as much again
_DEAREST = 1e9  # dollars; it keeps sums of costs finite


def check_care(care: float) -> None:
    if not 0 <= care <= 1:
        raise InputError(f"care must be from 0 (cheapest) to 1 (ask everyone), not {care}")


def stake_at(care: float) -> float:
    """The price of a wrong answer, for a care under 1."""
    return _STAKE * (care / (1 - care)) ** 2


def prices_of(seats: Sequence[Seat], team: Sequence[Seat]) -> dict[str, float]:
    """A typical call is the mean of those that cost anything. An unknown price is typical."""
    typical = fmean([min(seat.cost, _DEAREST) for seat in team if seat.cost] or [1.0])
    return {
        seat.name: _WAITING * (1 + int(seat.seconds or 0) / _PATIENCE)
        + (1 - _WAITING) * (1.0 if seat.cost is None else min(seat.cost, _DEAREST) / typical)
        for seat in seats
    }
