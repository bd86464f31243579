"""The plain vote of a random few."""

from dataclasses import dataclass

from weighin.core import Round, State, Weighing
from weighin.methods.trust.majority import Majority
from weighin.methods.trust.top import check_seats, top_k


@dataclass(frozen=True)
class RandomK(Majority):
    """`k` voters are drawn by lot for each task. It shows what leaving agents out does by itself."""

    k: int = 7

    def __post_init__(self) -> None:
        check_seats(self.k)

    def weigh(self, state: State, round: Round) -> Weighing:
        votes = round.votes
        drawn = top_k(round, dict.fromkeys(votes, 1.0), self.k)
        return Weighing(
            {agent: 1.0 for agent in votes if agent in drawn},
            {agent: ("drawn by lot" if agent in drawn else "not drawn",) for agent in votes},
        )
