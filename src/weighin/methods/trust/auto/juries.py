"""What the hearings of scores and of pairs share. Each is a few sums, and needs no network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from weighin.core import Round, State, Truth, Weighing
from weighin.methods.trust.auto.calibration import calibration_of
from weighin.methods.trust.auto.records import MOST_DOMAINS, learn_records, with_latest, without_strangers

_ALL_DOMAINS = "all"


class Jury(ABC):
    """A subclass sets these four as it is made."""

    weights: Mapping[str, float]
    reasons: Mapping[str, Sequence[str]]
    chance: float  # that the team's answer is right, before calibration
    level: float | None = None

    def __init__(self, state: State, round: Round, domain: str) -> None:
        self.state, self.round, self._domain = state, round, domain
        self._scopes = f"in {domain}", _ALL_DOMAINS
        self._calibration = calibration_of(state, round.task.format)

    def weighing(self) -> Weighing:
        confidence, basis = self._calibration.confidence(self.chance), self._calibration.basis
        return Weighing(self.weights, self.reasons, confidence=confidence, basis=basis, level=self.level)

    def learn(self, truth: Truth | None) -> State:
        state, round = self.state, self.round
        believed, right = self._credits(), self._was_right(truth) if truth else None
        graded = {key: float(grade >= 1) for key, grade in truth.grades.items()} if truth else {}
        credits = (believed if len(round.votes) > 1 else {}) | graded
        earned = {p.agent: credits.get(p.key or "", 0.0) for p in round.layers[0] if credits and not p.error}
        after = {**state, **learn_records(state, round, self._domain, earned), **self._tables(truth)}
        if right is not None:
            learned = list(self._calibration.including(self.chance, right))
            after["calibration"] = {**state.get("calibration", {}), round.task.format: learned}
        return without_strangers(after)

    @abstractmethod
    def _credits(self) -> dict[str, float]:
        """Each answer key's chance of being right, without feedback."""

    @abstractmethod
    def _was_right(self, truth: Truth) -> bool | None:
        """Whether the team's answer was; None if the feedback does not say."""

    @abstractmethod
    def _tables(self, truth: Truth | None) -> State:
        """Those of its own that change."""

    def _sums(self, table: str, name: str, width: int, borrowed: float) -> list[float]:
        """Sums that begin with a count: this domain's, and up to `borrowed` observations of the others'."""
        stored = self.state.get(table, {})
        own, overall = (stored.get(scope, {}).get(name, [0.0] * width) for scope in self._scopes)
        rest = overall[0] - own[0]
        share = min(1.0, borrowed / rest) if rest > 1e-6 else 0.0
        return [here + share * (everywhere - here) for here, everywhere in zip(own, overall, strict=True)]

    def _added(self, table: str, seen: Mapping[str, Sequence[float]], left: float) -> dict[str, Any]:
        """The table with one more observation under each name. `left` is what remains of the earlier ones."""
        stored: dict[str, Any] = self.state.get(table, {})
        for scope in self._scopes if seen else ():
            rows = dict(stored.get(scope, {}))
            for name, values in seen.items():
                before = rows.get(name, [0.0] * len(values))
                rows[name] = [left * old + new for old, new in zip(before, values, strict=True)]
            stored = with_latest(stored, scope, rows, MOST_DOMAINS)
        return stored
