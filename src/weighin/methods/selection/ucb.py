"""DRF's choice of agents (arXiv 2509.05764, Eq. 9): an upper confidence bound on reputation and thrift."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log, sqrt
from statistics import fmean

from weighin.core import InputError, Round, Seat, State, TrustRule


@dataclass(frozen=True)
class UpperBound:
    """Ask `k` agents: the trusted ones first, then those that may be best. If none answers, ask others."""

    k: int = 3
    reputation_share: float = 0.7  # delta; the rest of an agent's merit is its cheapness
    exploration: float = 2.0  # gamma
    trusted: float = 0.9  # R0
    open_seat: float = 0.1  # how often a team of trusted agents gives up one seat
    as_printed: bool = False  # Eq. 9 adds the cost, and so prefers dear agents

    def __post_init__(self) -> None:
        if self.k < 1:
            raise InputError(f"k must be 1 or more, not {self.k}")
        if not self.exploration >= 0:
            raise InputError(f"exploration must be 0 or more, not {self.exploration}")
        for name in ("reputation_share", "trusted", "open_seat"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} must be from 0 to 1, not {getattr(self, name)}")

    def next_wave(self, rule: TrustRule, state: State, round: Round, seats: Sequence[Seat]) -> Sequence[str]:
        if round.votes or not seats:
            return []
        records = {seat.name: rule.standing(state, seat.name, round.task.domain) for seat in seats}
        pulls = sum(record.rounds for record in records.values())
        merit = {name: self._merit(records[name].reputation, cost) for name, cost in _scaled(seats).items()}

        def bound(name: str) -> tuple[float, float]:
            asked = records[name].rounds
            bonus = sqrt(self.exploration * log(max(pulls, 1)) / asked) if asked else inf
            return merit[name] + bonus, merit[name]

        # The count of pulls varies the draw when the same prompt comes again.
        chance = round.chance("seats", pulls)
        names = chance.sample(sorted(records), len(records))  # the sorts below leave ties in this order
        trusted = [name for name in names if records[name].reputation >= self.trusted]
        seated = sorted(trusted, key=merit.__getitem__, reverse=True)[: self.k]
        others = sorted((name for name in names if name not in seated), key=bound, reverse=True)
        if len(seated) == self.k and others:
            newcomer = not records[others[0]].rounds
            if newcomer or chance.random() < self.open_seat:
                seated.pop()
        return (seated + others)[: self.k]

    def _merit(self, reputation: float, cost: float) -> float:
        thrift = cost if self.as_printed else 1 - cost
        return self.reputation_share * reputation + (1 - self.reputation_share) * thrift


def _scaled(seats: Sequence[Seat]) -> dict[str, float]:
    """Each cost as a share of the highest. An unknown cost is taken to be average, never free."""
    known = [seat.cost for seat in seats if seat.cost is not None] or [0.0]
    highest, average = max(known) or 1.0, fmean(known)
    return {seat.name: (average if seat.cost is None else seat.cost) / highest for seat in seats}
