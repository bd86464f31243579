"""Ask the one agent that should do best for the money, and now and then compare its reply with another's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from weighin.core import InputError, Round, Seat, State, TrustRule
from weighin.methods.selection.prices import check_care, prices_of, stake_at
from weighin.methods.trust.reviews import Reviews, tally_of

_MOST_CARE = 0.999  # so that the price still settles a tie
# Audits are this many times as frequent at first, and half of the excess is gone after so many questions.
_YOUTH, _YOUNG = 4.0, 200
# The part of the optimism that needs no feedback, and the pieces of it that bring half of the rest.
_UNTOLD, _TOLD = 0.25, 5


class Audit(NamedTuple):
    challenger: str
    raters: tuple[str, ...]


@dataclass(frozen=True)
class Router:
    """An upper confidence bound on reputation, less the price. `care` sets the one against the other."""

    care: float = 0.5
    optimism: float = 1.5  # in standard deviations; `benchmarks/route/fit.py` chose it
    audits: float = 0.1  # further calls for each question, in the long run and at a care of 0.5

    def __post_init__(self) -> None:
        check_care(self.care)
        if not (self.optimism >= 0 and self.audits >= 0):
            raise InputError("optimism and audits must be 0 or more")

    def next_wave(self, rule: TrustRule, state: State, round: Round, seats: Sequence[Seat]) -> Sequence[str]:
        # To go on after a refusal would be shopping for a model that does not refuse.
        if round.votes or not seats or any(proposal.refusal for proposal in round.proposals):
            return []
        # Giving a question to a doubtful agent teaches only if feedback follows.
        feedback = sum(tally_of(state, agent).feedback for agent in state.get("agents", ()))
        optimism = self.optimism * (feedback + _UNTOLD * _TOLD) / (feedback + _TOLD)
        boldness = dict.fromkeys((seat.name for seat in seats), optimism)
        return [self._best(_reviews(rule), state, round, seats, boldness)]

    def audit(self, rule: TrustRule, state: State, round: Round, seats: Sequence[Seat]) -> Audit | None:
        """Who answers this question too, once its reply is sent, and who rates the two. Mostly nobody."""
        asked = {proposal.agent for proposal in round.proposals}
        others = sorted((seat for seat in seats if seat.name not in asked), key=lambda seat: seat.name)
        if len(round.votes) != 1 or not others:
            return None
        reviews, clock = _reviews(rule), state.get("clock", 0)
        chance = round.chance("audit", clock)
        # Thompson sampling: each is tried about as often as it may be the best of the rest.
        challenger = self._best(reviews, state, round, others, {seat.name: chance.gauss() for seat in others})
        outsiders = [seat for seat in others if seat.name != challenger]
        raters: tuple[str, ...] = (*round.votes, challenger)
        if outsiders:
            raters = (self._best(reviews, state, round, outsiders, {}),)
        prices = prices_of(seats, seats)
        price = sum(max(prices[name], 1.0) for name in (challenger, *raters))
        allowance = self.audits * 2 * self.care * (1 + (_YOUTH - 1) * _YOUNG / (clock + _YOUNG))
        return Audit(challenger, raters) if chance.random() * price < allowance else None

    def _best(
        self, reviews: Reviews, state: State, round: Round, seats: Sequence[Seat], boldness: dict[str, float]
    ) -> str:
        stake, prices = stake_at(min(self.care, _MOST_CARE)), prices_of(seats, seats)

        def worth(name: str) -> tuple[float, float]:
            hope = reviews.standing(state, name, "").reputation + boldness.get(name, 0) * reviews.doubt(
                state, name
            )
            hope *= 1 - tally_of(state, name).absent
            return stake * hope - prices[name], hope

        return max(round.chance("route").sample(sorted(prices), len(prices)), key=worth)


def _reviews(rule: TrustRule) -> Reviews:
    if not isinstance(rule, Reviews):
        raise InputError("routing needs the rule of route; give this method another selector")
    return rule
