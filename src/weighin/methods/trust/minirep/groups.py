"""Who counts as one voice: declared clones, and agents whose answers have been nearly the same."""

from collections.abc import Mapping
from itertools import combinations, groupby
from operator import itemgetter
from typing import TypeAlias

from weighin.core import Round
from weighin.methods.trust.minirep.settings import Settings

Likeness: TypeAlias = Mapping[str, Mapping[str, float]]
"""A running mean of each pair's agreement, under the name that sorts first."""

Group: TypeAlias = frozenset[str]

_STRANGERS = 0.5


def find_groups(settings: Settings, likeness: Likeness, round: Round) -> list[Group]:
    """Every voter in one group: its bloc of look-alikes if it has one, or else its declared clones."""
    votes, declared = round.votes, {p.agent: p.clone_group for p in round.proposals}
    blocs = {
        agent: bloc
        for agent, bloc in _look_alikes(settings, likeness, round).items()
        if len({declared[each] for each in bloc}) > 1
    }
    # A clone that answers as a member of a bloc does is no second opinion.
    followed: dict[tuple[str, str], set[Group]] = {}
    for agent, bloc in blocs.items():
        followed.setdefault((declared[agent], votes[agent]), set()).add(bloc)
    groups: dict[Group | str, list[str]] = {}
    for agent, key in votes.items():
        choices = {blocs[agent]} if agent in blocs else followed.get((declared[agent], key), set())
        groups.setdefault(next(iter(choices)) if len(choices) == 1 else declared[agent], []).append(agent)
    return [frozenset(group) for group in groups.values()]


def _look_alikes(settings: Settings, likeness: Likeness, round: Round) -> dict[str, Group]:
    """Each voter's largest cluster, by single linkage, that is still a minority of the team.

    Good agents agree on easy tasks. The paper takes the dishonest for a minority, so a majority is no bloc.
    """
    votes = round.votes
    links = [
        (value, agent, other)
        for agent in votes
        for other, value in likeness.get(agent, {}).items()
        if value > settings.alike and other in votes
    ]
    clusters = {agent: frozenset([agent]) for agent in votes}
    minorities: dict[str, Group] = {}
    # Equal links are taken together, so that no name is favoured.
    for _, equal in groupby(sorted(links, reverse=True), itemgetter(0)):
        grown: set[str] = set()
        for _, agent, other in equal:
            if other not in clusters[agent]:
                joined = clusters[agent] | clusters[other]
                clusters |= dict.fromkeys(joined, joined)
                grown |= joined
        minorities |= {a: clusters[a] for a in grown if 2 * len(clusters[a]) < len(round.proposals)}
    return minorities


def updated_likeness(settings: Settings, likeness: Likeness, round: Round) -> Likeness:
    votes = round.votes
    rows = {agent: dict(likeness.get(agent, {})) for agent in votes}
    for agent, other in combinations(sorted(votes), 2):
        old = rows[agent].get(other, _STRANGERS)
        rows[agent][other] = old + settings.likeness_rate * ((votes[agent] == votes[other]) - old)
    return {**likeness, **rows}
