"""Ask in waves, for as long as the mistakes that more answers would prevent are worth their price."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from weighin.core import InputError, Round, Seat, State, TrustRule
from weighin.methods.selection.prices import check_care, prices_of, stake_at
from weighin.methods.trust.auto import Auto
from weighin.methods.trust.auto.records import profile_of, share_of, track_of
from weighin.methods.trust.auto.rule import JURIES

# Answers also teach, so the stake is higher by this part at first, and by half of it after these questions.
_YOUTH, _YOUNG = 2.5, 20
_TRIAL = 20  # calls, after which a dear agent is half known
# Checks.
_FIRST_CHECKS = 12  # agents, on the first question
_CHECK_EVERY = 2  # questions, for each member but the two that plans mostly want
_BEHIND, _MOST_SLOWING = 0.3, 3.0  # the gap to the best share that doubles the wait, and the most it grows
_THRIFT = 3.0  # times as long at a care of 0
_TOO_SLOW = 200  # questions, for an agent that seems unable to meet the deadline
_SUSPECT, _GOOD = 0.4, 0.3  # the log-odds of a fall, in an agent with this share right, that call for one now


@dataclass(frozen=True)
class Waves:
    """`care` sets the price of a wrong answer: at 0 one cheap agent is asked, and at 1 everyone.

    Plans only use what is known, so agents that no plan wants are also checked now and then. That finds the
    good newcomer, and the trusted pair that has come to agree on anything.
    """

    care: float = 0.5
    deadline: float | None = None  # the seconds that this question has left
    team: tuple[Seat, ...] = field(default=(), repr=False)  # every seat, asked or not; the engine fills it in

    def __post_init__(self) -> None:
        check_care(self.care)

    def next_wave(self, rule: TrustRule, state: State, round: Round, seats: Sequence[Seat]) -> Sequence[str]:
        if not isinstance(rule, Auto):
            raise InputError("asking in waves needs the auto rule; give this method another selector")
        if _went_to_plan(round):
            return []
        time, voted = inf if self.deadline is None else self.deadline, bool(round.votes)
        in_time = [seat for seat in seats if (seat.seconds or 0) <= time]
        if seats and not in_time and not voted:
            in_time = [min(seats, key=lambda seat: seat.seconds or 0)]
        if round.task.format in JURIES:  # a mean gains from every judge, and the planner knows neither format
            return [seat.name for seat in in_time]
        prices = prices_of(seats, self.team or seats)
        if self.care == 1 or not in_time or (len(in_time) == 1 and not voted):
            wave = [seat.name for seat in in_time]
        else:
            from weighin.methods.selection.plans import best_wave  # it needs NumPy

            stake = stake_at(self.care)
            stake *= 1 + _YOUTH * _YOUNG / (state.get("clock", 0) + _YOUNG)
            wave = best_wave(rule, state, round, in_time, _on_trial(state, prices), stake, time)
        if round.proposals:
            return wave
        idle = [seat for seat in seats if seat.name not in wave]
        shares = {
            seat.name: share_of(profile_of(state, seat.name), track_of(state, seat.name, round.task.domain))
            for seat in seats
        }
        top, pace = max(shares.values(), default=0.0), _CHECK_EVERY * max(len(seats) - 2, 3)
        waits = {s.name: self._wait(state, s, prices[s.name], pace, top - shares[s.name]) for s in idle}
        return [*wave, *_due(state, round, waits)]

    def _wait(self, state: State, seat: Seat, price: float, pace: float, behind: float) -> float:
        """Questions between two checks of an agent: more if it is known, dear, or far `behind` the best."""
        profile, thrift = profile_of(state, seat.name), _THRIFT ** (1 - 2 * self.care)
        longest = pace * min(1 + (behind / _BEHIND) ** 2, _MOST_SLOWING)
        if self.deadline is not None and (seat.seconds or 0) > self.deadline:
            return _TOO_SLOW
        if profile.answering < 0.5:
            return pace * _MOST_SLOWING * max(price, 1.0)
        if profile.suspicion > _SUSPECT * thrift and profile.credit > _GOOD * profile.answers:
            return 0.0
        return float(min(profile.rounds, longest) * price * thrift)


def _went_to_plan(round: Round) -> bool:
    """The plan that chose these agents counted on stopping if they all agreed."""
    keys = {proposal.key for proposal in round.proposals}
    return len(round.proposals) > 1 and len(keys) == 1 and None not in keys


def _on_trial(state: State, prices: Mapping[str, float]) -> dict[str, float]:
    """A dear agent is planned for as if it were cheaper until it is known, so that it can show its worth."""
    asked = {agent: profile_of(state, agent).asked for agent in prices}
    return {
        agent: min(price, price ** (asked[agent] / (asked[agent] + _TRIAL)))
        for agent, price in prices.items()
    }


def _due(state: State, round: Round, waits: Mapping[str, float]) -> list[str]:
    """Those to check now. A third of each wait is left to chance, or all questions in flight would check."""
    now = state.get("clock", 0)
    ripe = sorted(
        agent
        for agent, wait in waits.items()
        if now - profile_of(state, agent).checked >= wait * 2 / 3
        or track_of(state, agent, round.task.domain).fell_from  # its work in other domains is no check here
    )
    if not ripe:
        return []
    chance = round.chance("checks", now)
    due = [agent for agent in ripe if chance.random() * waits[agent] / 3 < 1]
    chance.shuffle(due)
    return sorted(due, key=lambda agent: waits[agent] > 0)[: max(2, _FIRST_CHECKS - now)]
