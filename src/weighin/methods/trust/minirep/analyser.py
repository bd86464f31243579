"""The response analyser: each proposal's quality and risk, from public evidence alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum
from statistics import fmean

from weighin.core import Round
from weighin.methods.trust.minirep.groups import Group, Likeness, find_groups
from weighin.methods.trust.minirep.settings import Settings

FLAG = 0.5  # risk over this is flagged, and so is quality under it


@dataclass(frozen=True, slots=True)
class Analysis:
    """What one round shows. Every mapping is by voter."""

    groups: Sequence[Group]
    support: Mapping[str, float]  # empty if there is only one group
    verdicts: Mapping[str, float]  # for the answers that a verifier checked
    quality: Mapping[str, float]  # empty if there is neither support nor a verdict
    risk: Mapping[str, float]
    blocked: frozenset[str]


def analyse(settings: Settings, likeness: Likeness, round: Round) -> Analysis:
    votes = round.votes
    groups = find_groups(settings, likeness, round)
    support = _support(round, groups) if len(groups) > 1 else {}
    verdicts, risk = _signal(round, "verifier", votes), _signal(round, "risk", votes)
    quality = support
    if verdicts:
        share, usual = settings.verifier_share if support else 1.0, fmean(verdicts.values())
        quality = {a: (1 - share) * support.get(a, 0.0) + share * verdicts.get(a, usual) for a in votes}
    blocked = frozenset(a for a, value in risk.items() if value > FLAG and quality.get(a, 1.0) < FLAG)
    # If every reply is flagged, the likely cause is the question's subject, and the team must still answer.
    if len(blocked) == len(votes):
        blocked = frozenset()
    return Analysis(groups, support, verdicts, quality, risk, blocked)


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
