"""What the dashboard draws from many decisions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import fsum

from weighin.core.record import Record

_FEWEST = 10  # dissents in a pair, below which a coincidence would look like a habit
MAP_AGENTS = 24


def reputation_curves(records: Sequence[Record]) -> dict[str, list[tuple[float, float]]]:
    """Each agent's (time, reputation) points. Its domains count by how often it was asked in each."""
    curves: dict[str, list[tuple[float, float]]] = {}
    latest: dict[str, dict[str, tuple[int, float]]] = {}
    for record in records:
        domain = record.round.task.domain
        for agent, reputation in record.reputations.items():
            known = latest.setdefault(agent, {})
            known[domain] = known.get(domain, (0, 0.0))[0] + 1, reputation
            mean = fsum(n * value for n, value in known.values()) / sum(n for n, _ in known.values())
            curves.setdefault(agent, []).append((round(record.at, 3), round(mean, 4)))
    return curves


def shared_dissent(records: Iterable[Record], agents: Sequence[str]) -> dict[str, dict[str, float]]:
    """For each pair: of the times that either was out of line, the share in which both said the same.

    Plain agreement would show good agents as a bloc, since they agree by being right. A pair of which
    too little is known is left out.
    """
    either: Counter[tuple[str, str]] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for record in records:
        votes, dissenters = record.round.votes, _dissenters(record)
        for one, other in combinations([agent for agent in agents if agent in votes], 2):
            if one in dissenters or other in dissenters:
                either[one, other] += 1
                together[one, other] += votes[one] == votes[other]
    table: dict[str, dict[str, float]] = {agent: {} for agent in agents}
    for (one, other), count in either.items():
        if count >= _FEWEST:
            table[one][other] = table[other][one] = together[one, other] / count
    return table


def _dissenters(record: Record) -> set[str]:
    """Those whom feedback shows to be wrong; without any, those who were outvoted."""
    round, votes = record.round, record.round.votes
    if record.feedback:
        return {agent for agent, key in votes.items() if record.feedback.grades.get(key, 1.0) < 0.5}
    winner = record.speaker and record.speaker.key
    return {agent for agent, key in votes.items() if winner and round.agreement(key, winner) < 0.5}
