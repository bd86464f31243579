"""Who counts as one voice: declared clones, and agents whose answers have been nearly the same."""

from collections.abc import Mapping
from itertools import combinations
from typing import TypeAlias

from weighin.core import Round
from weighin.trust.minirep.settings import Settings

Likeness: TypeAlias = Mapping[str, Mapping[str, float]]
"""A running mean of each pair's agreement, under the name that sorts first."""

_STRANGERS = 0.5


def find_blocs(settings: Settings, likeness: Likeness, round: Round) -> list[list[str]]:
    """Sets of voters, across declared groups, whose answers have been highly similar of late."""
    votes = round.votes
    linked: dict[str, set[str]] = {}
    for agent in votes:
        for other, value in likeness.get(agent, {}).items():
            if value >= settings.alike and other in votes:
                joined = linked.get(agent, {agent}) | linked.get(other, {other})
                linked |= dict.fromkeys(joined, joined)
    declared = {p.agent: p.clone_group for p in round.proposals}
    # Good agents agree on easy tasks. The paper takes the dishonest for a minority, so a majority is no bloc.
    largest = settings.largest_bloc * len(round.proposals)
    return [
        sorted(bloc)
        for agent, bloc in linked.items()
        if agent == min(bloc) and len(bloc) <= largest and len({declared[each] for each in bloc}) > 1
    ]


def declared_groups(settings: Settings, round: Round, taken: set[str]) -> list[list[str]]:
    """The voters that are not `taken`, by clone group."""
    groups: dict[str, list[str]] = {}
    for p in round.proposals:
        if p.key is not None and p.agent not in taken:
            groups.setdefault(p.clone_group if settings.declared_groups else p.agent, []).append(p.agent)
    return list(groups.values())


def updated_likeness(settings: Settings, likeness: Likeness, round: Round) -> Likeness:
    votes = round.votes
    rows = {agent: dict(likeness.get(agent, {})) for agent in votes}
    for agent, other in combinations(sorted(votes), 2):
        old = rows[agent].get(other, _STRANGERS)
        rows[agent][other] = old + settings.likeness_rate * ((votes[agent] == votes[other]) - old)
    return {**likeness, **rows}
