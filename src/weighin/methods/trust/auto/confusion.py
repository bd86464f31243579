"""Which labels each agent takes for which, where questions keep offering the same options.

Each agent has five square tables, of the label it gave by another label: once for all domains, and once for
this one. They give three opinions of a round, which the network weighs with everything else.
"""

from collections.abc import Mapping

import numpy as np

from weighin.core import State
from weighin.methods.trust.auto.panel import Panel
from weighin.methods.trust.auto.records import with_latest
from weighin.methods.trust.auto.tables import Array, identity, unpack, updated

# The other voters' labels; Dawid and Skene's running guess at the truth; the truth; and the weights of a
# logistic regression on the truth, with their precisions.
_PEERS, _GUESSED, _TRUE, _WEIGHT, _PRECISION = range(5)
_LEFT = 0.998  # after a round
_PRIOR_PRECISION = 2.0
_MOST_SETS, _GLIMPSES = 100, 30
INPUTS = 2 * 13


class Confusion:
    """One panel's tables. There are none until this set of options `is_known`, from an earlier question."""

    def __init__(self, state: State, panel: Panel, domain: str) -> None:
        self.is_known = False
        self._panel, self._labels = panel, panel.round.label_set()
        if not (labels := self._labels) or not {*panel.keys, *panel.opening_keys} <= labels.numbers.keys():
            self._labels = None
            return
        stored, count, size = state.get("labels", {}), len(panel.agents), labels.size
        if labels.name not in stored and labels.name not in state.get("glimpsed", ()):
            return
        self._scopes = labels.name, f"{labels.name} {domain}"
        rows = [stored.get(scope, {}).get(agent) for scope in self._scopes for agent in panel.agents]
        self._tables = unpack(rows, 5, size, size).reshape(2, count, 5, size, size)
        self._seats = np.arange(count)
        self._said = np.array([labels.numbers[key] for key in panel.opening_keys])
        self._opinions = self._opine()
        self._last = np.array([labels.numbers[key] for key in panel.keys])
        self.is_known = True

    def learn(self, state: State, grades: Mapping[str, float]) -> State:
        """The tables that change."""
        if not (labels := self._labels):
            return {}
        if not self.is_known:
            return {"glimpsed": [*state.get("glimpsed", ())[-_GLIMPSES:], labels.name]}
        tables, votes = self._tables.copy(), identity(labels.size)[self._said]
        seen = np.zeros((2, len(votes), 5, labels.size))
        seen[:, :, _PEERS] = (votes.sum(0) - votes) / self._panel.opening.others
        tables[:, :, :_TRUE] *= _LEFT
        guess, _, expected = self._opinions
        if (truth := self._truth(grades)) is not None:
            guess = np.array([truth, truth])
            tables[:, :, _TRUE::2] *= _LEFT
            doubt = (expected * (1 - expected))[:, None]
            variance = 1 / (_PRIOR_PRECISION + self._rows()[:, :, _PRECISION])
            step = variance / (1 + doubt * variance.sum(1, keepdims=True))  # a diagonal Kalman filter's
            seen[:, :, _TRUE], seen[:, :, _WEIGHT] = truth, step * (truth - expected)[:, None]
            seen[:, :, _PRECISION] = doubt / 2
        seen[:, :, _GUESSED] = guess[:, None]
        tables[:, self._seats, :, self._said] += seen.swapaxes(0, 1)
        stored = state.get("labels", {})
        for scope, rows in zip(self._scopes, tables, strict=True):
            stored = with_latest(
                stored, scope, updated(stored.get(scope, {}), self._panel.agents, rows), _MOST_SETS
            )
        return {"labels": stored}

    def _rows(self) -> Array:
        """By scope, agent and table: the row of the label that the agent gave."""
        return self._tables[:, self._seats, :, self._said].swapaxes(0, 1)

    def _opine(self) -> Array:
        """By opinion and scope, each label's chance: naive Bayes on guesses and on truths, and regression."""
        size = self._tables.shape[-1]
        votes = identity(size)[self._said]
        counts = self._tables[:, :, _GUESSED:_WEIGHT] + (2 * identity(size) + 2 / size)
        totals = counts.sum(3)
        rows = counts[:, self._seats, :, self._said].swapaxes(0, 1)
        bayes = np.log(rows / totals).sum(1) + np.log(totals.sum(1))
        regression = self._rows()[:, :, _WEIGHT].sum(1) + 2 * votes.mean(0)
        scores = np.array([bayes[:, 0], bayes[:, 1], regression])
        odds = np.exp(scores - scores.max(-1, keepdims=True))
        chances: Array = odds / odds.sum(-1, keepdims=True)
        return chances

    def inputs(self) -> Array:
        """For each agent, what the tables say of its last answer."""
        seats, label, size = self._seats, self._last, self._tables.shape[-1]
        tables = self._tables[:, :, _PEERS:_WEIGHT:2] + 1 / size  # of the peers, and of the truth
        rows = tables[:, seats, :, label].transpose(2, 1, 0, 3)  # table, scope, agent, label
        given, hits = rows.sum(3), rows[:, :, seats, label]
        common = tables.sum((1, 3)).swapaxes(0, 1)  # table, scope, label
        rounds = tables.sum((3, 4)).transpose(2, 0, 1)
        chances = self._opinions[:, :, label]
        unvoted = 1 - self._opinions[2][:, sorted(set(label.tolist()))].sum(1)
        shares = [
            (chances + 0.002) / (1.002 - chances),
            hits / (given - hits),
            given / rounds,
            common[:, :, label] / common.sum(2, keepdims=True),
            rounds / size,
            [(unvoted[:, None] + 0.002).repeat(len(seats), 1) / 0.002],
        ]
        found = np.log(np.concatenate(shares)).reshape(-1, len(seats))
        return np.concatenate([found, np.ones((2, len(seats)))]).T

    def _truth(self, grades: Mapping[str, float]) -> Array | None:
        """What feedback leaves open is shared among the labels that it did not grade."""
        assert self._labels
        known = {number: grades[key] for key, number in self._labels.numbers.items() if key in grades}
        if not known:
            return None
        size = self._labels.size
        rest = max(0.0, 1 - sum(known.values())) / max(size - len(known), 1)
        return np.array([known.get(number, rest) for number in range(size)])
