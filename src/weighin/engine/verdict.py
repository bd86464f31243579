"""From evidence to an answer. Pure: live questions, replays and attribution all decide here."""

from dataclasses import dataclass
from math import fsum
from typing import Any

from weighin.core import Proposal, Round, State, Weighing, leader, vote
from weighin.formats import find_format
from weighin.methods import Method


@dataclass(frozen=True, slots=True)
class Verdict:
    weighing: Weighing
    speaker: Proposal | None = None  # the weightiest proposal with the winning key; None is no answer
    answer: Any = None  # differs from the speaker's only when voted in parts
    confidence: float = 0.0

    @property
    def key(self) -> str | None:
        return self.speaker.key if self.speaker else None


def reach_verdict(method: Method, state: State, round: Round) -> Verdict:
    """Weigh the round and read out the team's answer."""
    if not round.votes:
        return Verdict(Weighing({}))
    weighing = method.weigh(state, round)
    weights = weighing.weights
    key = weighing.winner if weighing.winner is not None else vote(round, weights)
    if key is None:
        return Verdict(weighing)

    backers = {p.agent: p for p in round.proposals if p.key == key}
    speaker = backers[leader(round, {agent: weights.get(agent, 0.0) for agent in backers}) or ""]
    ballots = [
        (p.answer, weights[p.agent]) for p in round.proposals if p.key is not None and weights.get(p.agent)
    ]
    # A rule that names its winner gets that answer whole.
    combined = (
        find_format(round.task.format).combine(round.task, ballots) if weighing.winner is None else None
    )
    confidence = _vote_share(round, weighing, key) if weighing.confidence is None else weighing.confidence
    return Verdict(weighing, speaker, speaker.answer if combined is None else combined, confidence)


def _vote_share(round: Round, weighing: Weighing, winner: str) -> float:
    """The winner's share of the weight, scaled down by the share of asked agents that gave no vote."""
    votes = round.votes
    weights = {agent: weighing.weights.get(agent, 0.0) for agent in votes}
    total = fsum(weights.values())
    backing = fsum(weights[agent] * round.agreement(key, winner) for agent, key in votes.items())
    return backing / total * len(votes) / len(round.proposals) if total else 0.0
