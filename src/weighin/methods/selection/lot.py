"""Ask a few agents, drawn by lot."""

from collections.abc import Sequence
from dataclasses import dataclass

from weighin.core import Round, Seat, State, TrustRule


@dataclass(frozen=True)
class ByLot:
    """Ask `k` agents. If none of them replies, draw again."""

    k: int = 1

    def next_wave(self, rule: TrustRule, state: State, round: Round, seats: Sequence[Seat]) -> Sequence[str]:
        if any(proposal.error is None for proposal in round.proposals):
            return []
        return sorted((seat.name for seat in seats), key=lambda name: round.chance("lot", name).random())[
            : self.k
        ]
