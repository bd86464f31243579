"""A round of scores. Judges are moved onto the panel's scale, and feedback moves that onto the truth's.

`python -m benchmarks.judges --split tune` is what the constants were chosen on.
"""

from collections.abc import Sequence
from math import erf, fsum, sqrt
from statistics import fmean
from typing import NamedTuple

from weighin.core import Round, State, Truth
from weighin.core.scale import TOLERANCE, nearness, robust_mean
from weighin.methods.trust.auto.juries import Jury

_LEFT, _LEFT_GRADED = 0.998, 0.995  # after a round, and after a truth
_BORROWED, _BORROWED_GRADED = 20, 3  # observations that a domain takes from the others
_PRIOR = 0.3  # a sum of squares, as of six scores: until there are more, judges are taken to be alike
_STRETCH = 0.25  # the power to which a judge's spread is evened out; at 1, a flat judge's noise would swell
_LEAST_FIT = 0.1  # no judge's correlation counts as less
_USUAL_MISS = 0.24  # of the panel from the truth, as a share of the scale, before feedback
_NOTABLE = 0.05  # an offset that is worth saying


class _Moments(NamedTuple):
    """Of pairs of levels, x and y. The last three are sums about the means."""

    n: float
    x: float
    y: float
    xx: float
    yy: float
    xy: float

    @classmethod
    def of(cls, sums: Sequence[float]) -> "_Moments":
        count, x, y, xx, yy, xy = sums
        n = max(count, 1e-9)
        return cls(count, x / n, y / n, max(xx - x * x / n, 0), max(yy - y * y / n, 0), xy - x * y / n)

    def correlation(self, prior: float) -> float:
        return (self.xy + prior * _PRIOR) / sqrt((self.xx + _PRIOR) * (self.yy + _PRIOR))


def _observed(x: float, y: float) -> tuple[float, ...]:
    return 1, x, y, x * x, y * y, x * y


class ScoreJury(Jury):
    def __init__(self, state: State, round: Round, domain: str) -> None:
        super().__init__(state, round, domain)
        self._levels = round.levels()
        self._said = said = {agent: self._levels[key] for agent, key in round.votes.items()}
        # With the judges who are missing this time, or the panel's scale would move with who is there.
        panel = {**said, **state.get("scores", {}).get(self._scopes[0], {})}
        peers = {agent: _Moments.of(self._sums("scores", agent, 6, _BORROWED)) for agent in panel}
        fits = {
            agent: _Moments.of(self._sums("true scores", agent, 6, _BORROWED)).correlation(
                peers[agent].correlation(0.5)
            )
            for agent in said
        }
        self.weights = {agent: max(fit, _LEAST_FIT) ** 2 for agent, fit in fits.items()}
        self._aligned = _aligned(said, peers)
        weights = list(self.weights.values())
        self._panel = robust_mean(list(self._aligned.values()), weights)
        discord = fmean([(each - self._panel) ** 2 for each in self._aligned.values()], weights)

        line = _Moments.of(self._sums("score lines", "team", 6, _BORROWED_GRADED))
        slope = (line.xy + _PRIOR) / (line.xx + _PRIOR)
        correction = line.y + slope * (self._panel - line.x) - self._panel
        self._level = min(1.0, max(0.0, self._panel + correction * line.n / (line.n + 1.5)))
        missed = line.yy - 2 * slope * line.xy + slope**2 * line.xx
        variance = 0.75 * (missed + 5 * _USUAL_MISS**2) / (line.n + 5) + discord / 2
        self.chance = erf(TOLERANCE / sqrt(2 * variance))
        if round.task.scale:  # an erased round has none, and is only learned from
            self.level = self._level
            self.reasons = {agent: self._reasons(agent, fits[agent], peers[agent].n) for agent in said}
        else:
            self.reasons = {}

    def _reasons(self, agent: str, fit: float, rounds: float) -> tuple[str, ...]:
        low, high = self.round.task.scale
        shift = self._aligned[agent] + self._level - self._panel - self._said[agent]
        record = (
            f"its scores correlate {fit:.2f} with the others' and any truths" if rounds else "no record yet"
        )
        moved = f"its score counts as {abs(shift) * (high - low):.2g} {'higher' if shift > 0 else 'lower'}"
        return (record, moved) if abs(shift) > _NOTABLE else (record,)

    def _credits(self) -> dict[str, float]:
        return {key: float(nearness(level, self._level) == 1) for key, level in self._levels.items()}

    def _was_right(self, truth: Truth) -> bool | None:
        # Without a true score, the feedback is a thumbs down.
        return truth.level is not None and nearness(self._level, truth.level) == 1

    def _tables(self, truth: Truth | None) -> State:
        said, total = self._said, fsum(self._said.values())
        others = len(said) - 1
        peers = {agent: _observed(x, (total - x) / others) for agent, x in said.items() if others}
        tables = {"scores": self._added("scores", peers, _LEFT)}
        if truth and truth.level is not None:
            graded = {agent: _observed(x, truth.level) for agent, x in said.items()}
            line = {"team": _observed(self._panel, truth.level)}
            tables["true scores"] = self._added("true scores", graded, _LEFT_GRADED)
            tables["score lines"] = self._added("score lines", line, _LEFT_GRADED)
        return tables


def _aligned(said: dict[str, float], peers: dict[str, _Moments]) -> dict[str, float]:
    """Each level less its judge's offset, and stretched about its mean. The panel's own mean stays."""
    known = {agent: each.n / (each.n + 1) for agent, each in peers.items()}
    others = 1 - 1 / len(peers)
    offsets = {agent: known[agent] * others * (each.x - each.y) for agent, each in peers.items()}
    centre = robust_mean(list(offsets.values()), [1.0] * len(offsets))
    stretches = {a: ((each.yy + _PRIOR) / (each.xx + _PRIOR)) ** (_STRETCH / 2) for a, each in peers.items()}
    usual = fmean(stretches.values())
    return {
        a: x - offsets[a] + centre + known[a] * (x - peers[a].x) * (stretches[a] / usual - 1)
        for a, x in said.items()
    }
