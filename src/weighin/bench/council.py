"""A council's answers against each member's own, as a judge sees them: blind, and in both orders."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, pstdev

from weighin.core import Decision
from weighin.core.interval import Interval
from weighin.formats.reply import spoken

_WORTH = {"A": 1.0, "tie": 0.5, "B": 0.0}


@dataclass(frozen=True, slots=True)
class Bout:
    member: str
    prompt: str
    written: str
    own: str

    def row(self) -> dict[str, object]:
        return {"prompt": self.prompt, "format": "pair", "candidates": [self.written, self.own]}


@dataclass(frozen=True, slots=True)
class Score:
    """The council against one member."""

    member: str
    wins: int
    ties: int
    losses: int
    unjudged: int
    share: Interval | None  # of wins, with a tie as half of one
    length: float  # of its answers, as a multiple of the member's


def bouts_in(prompt: str, decision: Decision) -> list[Bout]:
    """There are none if the council gave no answer."""
    replies = [vote for vote in decision.agents if spoken(vote.text)] if decision.text else []
    return [Bout(vote.name, prompt, spoken(decision.text or ""), spoken(vote.text)) for vote in replies]


def scores(bouts: Sequence[Bout], verdicts: Sequence[Decision]) -> list[Score]:
    by_member: dict[str, list[tuple[Bout, float | None]]] = defaultdict(list)
    for bout, verdict in zip(bouts, verdicts, strict=True):
        by_member[bout.member].append((bout, _WORTH.get(verdict.answer)))
    found = []
    for member, fought in by_member.items():
        worths = [worth for _, worth in fought]
        judged = [worth for worth in worths if worth is not None]
        share = _interval(judged) if judged else None
        length = fmean(len(bout.written) for bout, _ in fought) / fmean(len(bout.own) for bout, _ in fought)
        wins, ties, losses, unjudged = map(worths.count, (1.0, 0.5, 0.0, None))
        found.append(Score(member, wins, ties, losses, unjudged, share, length))
    return found


def _interval(worths: Sequence[float]) -> Interval:
    """Two wins and two losses are added, as in Agresti and Coull's, so that a few ties prove nothing."""
    padded = [*worths, 0.0, 0.0, 1.0, 1.0]
    centre, margin = fmean(padded), 1.96 * pstdev(padded) / sqrt(len(padded))
    return Interval(fmean(worths), max(0.0, centre - margin), min(1.0, centre + margin))
