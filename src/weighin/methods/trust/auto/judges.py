"""The scores of a verifier and of raters, beside how well each has tracked support and feedback."""

from collections.abc import Mapping

import numpy as np

from weighin.core import State
from weighin.methods.trust.auto.panel import Panel
from weighin.methods.trust.auto.tables import Array

_JUDGES = ("verifier", "ratings")
_EACH = 8
INPUTS = _EACH * len(_JUDGES)
_LEFT = 0.996  # after a round
_UNTRIED = [[0.0] * 3] * 2


class Judges:
    """One panel's scores. `inputs` is None if there are none."""

    def __init__(self, state: State, panel: Panel) -> None:
        self._panel = panel
        self._scores: dict[str, Array] = {}  # above the panel's mean
        self.inputs: Array | None = None
        self.rated: Array | None = None  # by agent and rater, above the rater's mean
        round, count = panel.round, len(panel.agents)
        found = {"verifier": round.signals.get("verifier"), "ratings": round.ratings and self._ratings()}
        for place, judge in enumerate(_JUDGES):
            scores = found[judge] or {}
            if not (given := [scores[agent] for agent in panel.agents if agent in scores]):
                continue
            mean = sum(given) / len(given)
            above = self._scores[judge] = np.array([scores.get(agent, mean) for agent in panel.agents]) - mean
            inputs = [1.0, mean - 0.5, above]
            for joint, spread, target in state.get("judges", {}).get(judge, _UNTRIED):
                fit = joint / np.sqrt(
                    (spread + 0.2) * (target + 2)
                )  # a correlation, shrunk while it is young
                inputs += [fit, above * (joint / (spread + 0.2))]
            self.inputs = np.zeros((count, INPUTS)) if self.inputs is None else self.inputs
            for column, each in enumerate([*inputs, np.log1p(target)], place * _EACH):
                self.inputs[:, column] = each

    def above_the_rest(self) -> list[float]:
        """How far each agent's answer was scored over the others, by all judges together."""
        nothing = [0.0] * len(self._panel.agents)
        return np.sum(list(self._scores.values()), 0).tolist() if self._scores else nothing

    def learn(self, state: State, grades: Mapping[str, float]) -> State:
        """The sums that change: of score times target, of score squared, and of target squared."""
        if not self._scores:
            return {}
        keys, learned = self._panel.keys, dict(state.get("judges", {}))
        targets = [self._panel.final.backed]
        if grades.keys() >= set(keys):
            targets.append(np.array([grades[key] for key in keys]))
        for judge, above in self._scores.items():
            sums = learned[judge] = list(learned.get(judge, _UNTRIED))
            for place, target in enumerate(each - each.mean() for each in targets):
                if target @ target > 1e-9:
                    seen = np.array([above @ target, above @ above, target @ target])
                    sums[place] = (np.array(sums[place]) * _LEFT + seen).tolist()
        return {"judges": learned}

    def _ratings(self) -> dict[str, float]:
        round = self._panel.round
        seats = {agent: seat for seat, agent in enumerate(self._panel.agents)}
        by_rater: dict[str, dict[str, float]] = {}
        for rating in round.ratings:
            if rating.agent in seats and rating.rater != rating.agent and rating.layer == len(round.earlier):
                by_rater.setdefault(rating.rater, {})[rating.agent] = rating.score
        self.rated = np.zeros((len(seats), len(seats)))
        received: dict[str, list[float]] = {}
        for rater, scores in by_rater.items():
            mean = sum(scores.values()) / len(scores)
            for agent, score in scores.items():
                received.setdefault(agent, []).append(score)
                if rater in seats:
                    self.rated[seats[agent], seats[rater]] = score - mean
        return {agent: sum(scores) / len(scores) for agent, scores in received.items()}
