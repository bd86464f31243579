"""The weighted vote that every method ends in."""

from collections.abc import Mapping
from math import fsum

from weighin.core.round import Round

_TIE = 1e-9


def tally(round: Round, weights: Mapping[str, float]) -> dict[str, float]:
    """The total weight behind each answer key."""
    backing: dict[str, list[float]] = {}
    for agent, key in round.votes.items():
        backing.setdefault(key, []).append(weights.get(agent, 0.0))
    return {key: fsum(each) for key, each in backing.items()}


def support_of(round: Round, totals: Mapping[str, float]) -> dict[str, float]:
    """Each answer's total, with what close answers lend it."""
    return {
        key: fsum(total * round.agreement(key, other) for other, total in totals.items()) for key in totals
    }


def leader(round: Round, scores: Mapping[str, float]) -> str | None:
    """The name with the top score. A tie is drawn by lot, so it never favours list order."""
    if not scores:
        return None
    top = max(scores.values())
    tied = [name for name, score in scores.items() if score >= top - _TIE * abs(top)]
    return tied[0] if len(tied) == 1 else round.chance("tie").choice(sorted(tied))


def vote(round: Round, weights: Mapping[str, float]) -> str | None:
    """The winning answer key, or None if no answer has weight."""
    totals = {key: total for key, total in tally(round, weights).items() if total > 0}
    return leader(round, support_of(round, totals) if round.closeness else totals)
