"""Asking a row again, of only the agents that failed it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from weighin.core import Proposal, Round

_KEPT = "its reply is kept from an earlier run"


@dataclass(frozen=True, slots=True)
class EarlierTry:
    """What a row has already. By default, nothing."""

    asked: Collection[str] = ()
    answers: Mapping[str, Proposal] = field(default_factory=dict)  # as they were settled
    spent: float = 0.0  # by all of its tries

    @classmethod
    def of(cls, round: Round, names: Mapping[str, str], spent: float) -> "EarlierTry":
        """`names` are the present ones. A former model's is its own, so its successor gets no reply of it."""
        opening = round.layers[0]
        answers = [_kept(p, names.get(p.agent, p.agent)) for p in opening if p.error is None]
        asked = {*(p.agent for p in opening), *names.values()}
        return cls(asked, {p.agent: p for p in answers}, spent)


def _kept(proposal: Proposal, agent: str) -> Proposal:
    notes = tuple(dict.fromkeys((*proposal.notes, _KEPT)))
    return replace(proposal, agent=agent, key=None, notes=notes, seconds=0.0, wave=0)
