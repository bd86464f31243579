"""Ask the whole team at once."""

from collections.abc import Sequence
from dataclasses import dataclass

from weighin.core import Round, Seat, State, TrustRule


@dataclass(frozen=True)
class Everyone:
    def next_wave(self, rule: TrustRule, state: State, round: Round, seats: Sequence[Seat]) -> Sequence[str]:
        return [seat.name for seat in seats]
