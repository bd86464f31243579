"""Choosing among plans: the one whose expected mistakes and calls cost least together."""

from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import combinations
from math import inf

import numpy as np

from weighin.core import Round, Seat, State
from weighin.methods.trust.auto import Auto
from weighin.methods.trust.auto.forecast import Forecast, encode
from weighin.methods.trust.auto.panel import LARGEST_PANEL
from weighin.methods.trust.auto.records import profile_of, share_of, track_of
from weighin.methods.trust.auto.tables import Array

_FALLBACKS = (0, 1, 2, 4)  # sizes of a second wave, which takes the most skilled of the rest
_MARGIN = 1.25  # on an agent's mean time, when planning for a deadline


def best_wave(
    rule: Auto,
    state: State,
    round: Round,
    seats: Sequence[Seat],
    prices: Mapping[str, float],
    stake: float,
    seconds: float,
) -> list[str]:
    """The best plan's first wave. `stake` is the price of a wrong answer, and `seconds` the time left."""
    voters = len(round.votes)
    if not (seats := _shortlist(state, round, seats, prices, LARGEST_PANEL - voters)):
        return []
    forecast = Forecast(rule, state, round, seats)
    seats = [seats[place] for place in forecast.order]
    first, second, encoded = _plans(len(seats), voters)
    missed, split = forecast.outcomes(encoded)
    price = np.array([prices[seat.name] for seat in seats])
    costs = stake * missed + first @ price + split * (second @ price)
    if seconds < inf:
        takes = _MARGIN * np.array([seat.seconds or 0.0 for seat in seats])
        costs[second.any(1) & ((first * takes).max(1) + (second * takes).max(1) > seconds)] = inf
    return [seat.name for seat, asked in zip(seats, first[costs.argmin()], strict=True) if asked]


def _shortlist(
    state: State, round: Round, seats: Sequence[Seat], prices: Mapping[str, float], room: int
) -> list[Seat]:
    """In an order drawn by lot, which settles ties. Of too many, the best, and the best for the money."""
    drawn = round.chance("seats").sample(sorted(seats, key=lambda seat: seat.name), len(seats))
    if len(seats) <= room:
        return drawn

    def odds(seat: Seat) -> float:
        profile = profile_of(state, seat.name)
        share = share_of(profile, track_of(state, seat.name, round.task.domain)) * profile.answering
        return share / (1 - share)

    best = nlargest(room // 2, drawn, key=odds)
    rest = [seat for seat in drawn if seat not in best]
    return best + nlargest(room - len(best), rest, key=lambda seat: odds(seat) / prices[seat.name])


@cache
def _plans(seats: int, voters: int) -> tuple[Array, Array, Array]:
    """Each plan's two waves as masks over seats in order of skill, and as the network takes them.

    A first wave is any one, two or three agents, or more of the most skilled. After a vote it may be empty.
    """
    waves = [wave for size in (1, 2, 3) for wave in combinations(range(seats), size)]
    waves += [tuple(range(size)) for size in range(4, seats + 1)]
    plans: dict[tuple[tuple[int, ...], ...], None] = {((), ()): None} if voters else {}
    for wave in waves:
        rest = [seat for seat in range(seats) if seat not in wave]
        plans |= {(wave, tuple(rest[:size])): None for size in _FALLBACKS}
    first, second = np.zeros((2, len(plans), seats))
    for place, (now, later) in enumerate(plans):
        first[place, list(now)] = second[place, list(later)] = 1
    return first, second, encode(first, second, seats + voters).astype(np.float32)
