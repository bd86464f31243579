"""The response analyser: each proposal's quality and risk, from public evidence alone.

Declared clones count as one voice, and so do agents whose answers have been nearly the same.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from math import fsum
from operator import itemgetter
from statistics import fmean
from typing import TypeAlias

from weighin.core import Round
from weighin.methods.trust.minirep.settings import Settings

FLAG = 0.5  # risk over this is flagged, and so is quality under it

Likeness: TypeAlias = Mapping[str, Mapping[str, float]]
"""A running mean of each pair's agreement, under the name that sorts first."""

Group: TypeAlias = frozenset[str]

_STRANGERS = 0.5


@dataclass(frozen=True, slots=True)
class Analysis:
    """What one round shows. Every mapping is by voter."""

    groups: Sequence[Group]
    support: Mapping[str, float]  # empty if there is only one group
    verified: Mapping[str, float]  # for the answers that a verifier checked
    quality: Mapping[str, float]  # empty if there is neither support nor a verifier's score
    risk: Mapping[str, float]
    blocked: frozenset[str]


def analyse(settings: Settings, likeness: Likeness, round: Round) -> Analysis:
    votes = round.votes
    groups = find_groups(settings, likeness, round)
    support = _support(round, groups) if len(groups) > 1 else {}
    verified, risk = _signal(round, "verifier", votes), _signal(round, "risk", votes)
    quality = support
    if verified:
        share, usual = settings.verifier_share if support else 1.0, fmean(verified.values())
        quality = {a: (1 - share) * support.get(a, 0.0) + share * verified.get(a, usual) for a in votes}
    blocked = frozenset(a for a, value in risk.items() if value > FLAG and quality.get(a, 1.0) < FLAG)
    # If every reply is flagged, the likely cause is the question's subject, and the team must still answer.
    if len(blocked) == len(votes):
        blocked = frozenset()
    return Analysis(groups, support, verified, quality, risk, blocked)


def _signal(round: Round, name: str, votes: Mapping[str, str]) -> dict[str, float]:
    return {agent: value for agent, value in round.signals.get(name, {}).items() if agent in votes}


def _support(round: Round, groups: Sequence[Group]) -> dict[str, float]:
    """The share of the other groups that give each voter's answer. A group's one voice is split evenly."""
    votes = round.votes
    voices: dict[str, list[tuple[int, float]]] = {}
    for number, group in enumerate(groups):
        for agent in group:
            voices.setdefault(votes[agent], []).append((number, 1 / len(group)))
    heard = {key: list(own) for key, own in voices.items()}
    for key in voices:
        for other, near in round.closeness.get(key, {}).items():
            heard[key] += [(number, voice * near) for number, voice in voices.get(other, ()) if other != key]
    others = len(groups) - 1
    return {
        agent: fsum([voice for source, voice in heard[votes[agent]] if source != number]) / others
        for number, group in enumerate(groups)
        for agent in group
    }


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
