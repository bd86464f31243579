"""The rule. Its parts need NumPy, so they are imported at its first use."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from weighin.core import Round, Standing, State, Truth, Weighing
from weighin.methods.trust.auto.juries import Jury
from weighin.methods.trust.auto.pairs import PairJury
from weighin.methods.trust.auto.records import profile_of, share_of, track_of
from weighin.methods.trust.auto.scores import ScoreJury
from weighin.methods.trust.auto.wording import LOCKED, warnings_for

if TYPE_CHECKING:
    from weighin.methods.trust.auto.hearing import Hearing

SWITCHES = ("skill", "domains", "lockstep", "jury", "turning")
# Formats that the network was not fitted on.
JURIES: dict[str, Callable[[State, Round, str], Jury]] = {"score": ScoreJury, "pair": PairJury}
_FAINT = 0.05  # lockstep that is not reported

# A round is mostly learned from just after it is weighed, so the network need not hear it twice.
_last_heard: "deque[tuple[Auto, Hearing]]" = deque(maxlen=1)


@dataclass(frozen=True)
class Auto:
    """A vote in which each answer weighs as much as its chance of being right.

    Each switch keeps some sums from the network, for the ablation. The state's layout may change with the
    code: a store then rebuilds it from its log.
    """

    skill: bool = True  # each agent's own sums
    domains: bool = True  # those of each domain and format
    lockstep: bool = True  # each pair's sums
    jury: bool = True  # those that say whether outsiders backed the pair
    turning: bool = True  # the fast ones
    weights: str = ""  # a file that `training/auto` wrote; by default the shipped one

    @cached_property
    def off(self) -> frozenset[str]:
        return frozenset(switch for switch in SWITCHES if not getattr(self, switch))

    def weigh(self, state: State, round: Round) -> Weighing:
        return (
            (self._jury(state, round) or self.hear(state, round)).weighing() if round.votes else Weighing({})
        )

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        after = (self._jury(state, round) or self.hear(state, round)).learn(truth) if round.votes else state
        _last_heard.clear()
        return after

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        from weighin.methods.trust.auto.sums import lockstep_of

        domain = domain if self.domains else ""
        profile, track = profile_of(state, agent), track_of(state, agent, domain)
        lockstep = {other: level for other, level in lockstep_of(state, agent).items() if level > _FAINT}
        partners = [other for other, level in lockstep.items() if level > LOCKED]
        return Standing(share_of(profile, track), profile.rounds, warnings_for(profile, partners), lockstep)

    def hear(self, state: State, round: Round) -> "Hearing":
        """Someone must have voted."""
        for rule, hearing in _last_heard.copy():
            if rule is self and hearing.state is state and hearing.round is round:
                return hearing
        from weighin.methods.trust.auto.hearing import Hearing

        hearing = Hearing(state, round, self.weights, self.off)
        _last_heard.append((self, hearing))
        return hearing

    def _jury(self, state: State, round: Round) -> Jury | None:
        jury = JURIES.get(round.task.format)
        if jury is ScoreJury and not round.levels().keys() >= set(round.votes.values()):
            return None  # some called a tool
        return jury(state, round, round.task.domain if self.domains else "") if jury else None
