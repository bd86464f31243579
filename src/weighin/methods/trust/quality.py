"""How good each answer turned out to be: the signal that the baselines learn from."""

from collections.abc import Mapping

from weighin.core import Round, Truth, vote


def observed_quality(round: Round, weights: Mapping[str, float], truth: Truth | None) -> dict[str, float]:
    """Each voter's grade where there is feedback, and otherwise its agreement with the team's answer."""
    votes = round.votes
    if truth is not None:
        return {agent: truth.grades[key] for agent, key in votes.items() if key in truth.grades}
    winner = vote(round, weights)
    # An agent that stands alone agrees with itself, which shows nothing.
    if winner is None or len(votes) < 2:
        return {}
    return {agent: round.agreement(key, winner) for agent, key in votes.items()}
