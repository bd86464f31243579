"""One round, heard by the network: the chance of each answer, and what is learned once it is decided."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from math import exp, fsum, log, sqrt
from statistics import fmean

import numpy as np

from weighin.core import Round, State, Truth, Weighing, leader, vote
from weighin.methods.trust.approval import approval_in, with_approval
from weighin.methods.trust.auto import network
from weighin.methods.trust.auto.calibration import calibration_of
from weighin.methods.trust.auto.evidence import IN_PARTS, Evidence
from weighin.methods.trust.auto.panel import panels_of
from weighin.methods.trust.auto.records import (
    learn_records,
    profile_of,
    share_of,
    track_of,
    without_strangers,
)
from weighin.methods.trust.auto.wording import BY_PARTS, BY_WORDING, LOCKED, ON_ESSAYS, reasons_for

_RIGHT = 0.999  # a part-right answer is not a right one
_LIKELY = 0.5  # the chance from which a member's whole answer may stand against a vote by parts
_UNSEEN = 0.2  # the part of a panel's "none of them" that goes to an answer which only others gave


class Hearing:
    def __init__(self, state: State, round: Round, weights: str, off: frozenset[str]) -> None:
        self.state, self.round = state, round
        self._domain = "" if "domains" in off else round.task.domain
        self._evidence = [Evidence(state, panel, off) for panel in panels_of(round)]
        weigher = network.load(weights, "weigher")
        found, by_parts = [], 0.0
        for each in self._evidence:
            chances, of_parts = network.chances(weigher, *each.inputs())
            found.append(
                each.with_larger_bloc_first(dict(zip(each.panel.keys, chances.tolist(), strict=True)))
            )
            by_parts += float(of_parts) / len(self._evidence)
        self.chances = found[0] if len(found) == 1 else _pooled(round, found)  # by answer key
        self._kind = f"{round.task.format}{', debated' if round.earlier else ''}"
        self._calibration = calibration_of(state, self._kind)
        self._votes = round.votes
        self._records = {a: (profile_of(state, a), track_of(state, a, self._domain)) for a in self._votes}

        # An answer made of each part's majority is taken unless a member's is likely, and likelier.
        is_divisible = round.task.format in IN_PARTS and len(self._votes) > 2 and len(self.chances) > 1
        self.is_by_parts = is_divisible and max(self.chances.values()) < max(by_parts, _LIKELY)
        self.weights = self._weights()
        self.winner = (vote(round, self.weights) if round.closeness else leader(round, self.chances)) or ""
        self.is_essay = any(p.essay and p.key == self.winner for p in round.proposals)
        self.chance = max(self.chances[self.winner], by_parts * self.is_by_parts)  # before calibration
        if round.earlier and not any(each.judges.inputs is not None for each in self._evidence):
            self.chance = self._within_opening(weights, off)
        self.confidence = self._calibration.confidence(self.chance)
        self._believed = self.chances if self.is_by_parts else self._corrected()

    def weighing(self) -> Weighing:
        reasons, now = {}, self.state.get("clock", 0)
        for each in self._evidence:
            agents, locked = each.panel.agents, (each.sums.lockstep() > LOCKED).tolist()
            for agent, row, scored in zip(agents, locked, each.judges.above_the_rest(), strict=True):
                partners, chance = list(compress(agents, row)), self._believed[self._votes[agent]]
                reasons[agent] = reasons_for(*self._records[agent], chance, partners, scored, now)
                reasons[agent] += (BY_PARTS,) if self.is_by_parts else ()
        if self.is_essay:
            reasons = {agent: (BY_WORDING, *each[1:]) for agent, each in reasons.items()}
            notes = (ON_ESSAYS,) if len(self._votes) > 1 else ()
            return approval_in(self.state).given_to(Weighing(self.weights, reasons, notes=notes))
        return Weighing(self.weights, reasons, confidence=self.confidence, basis=self._calibration.basis)

    def learn(self, truth: Truth | None) -> State:
        state, round = self.state, self.round
        grades = truth.grades if truth else {}
        credit = self._credit(grades)
        for each in self._evidence:
            state = each.learn(state, grades, np.array([credit.get(k, 0.0) for k in each.panel.opening_keys]))
        opening = round.layers[0]
        # An agent that is asked alone would be judged on its unreadable replies and on nothing else.
        has_company = bool(grades) or sum(not p.wave for p in opening) > 1
        credits = {p.agent: 0.0 for p in opening if has_company and p.key is None and p.error is None}
        if grades or len(self._votes) > 1:
            credits |= {p.agent: credit.get(p.key, 0.0) for p in opening if p.key is not None}
        after = {**state, **learn_records(state, round, self._domain, credits)}
        grade = truth.composed if truth and truth.composed is not None else grades.get(self.winner)
        if truth and self.is_essay:
            return without_strangers(with_approval(after, round, Weighing({}, winner=self.winner), truth))
        if grade is not None:
            learned = self._calibration.including(self.chance, grade >= _RIGHT)
            after["calibration"] = {**state.get("calibration", {}), self._kind: list(learned)}
        return without_strangers(after)

    def _weights(self) -> dict[str, float]:
        """Each answer's chance, divided among its backers by their reputations."""
        shares = {agent: share_of(*record) for agent, record in self._records.items()}
        if self.is_by_parts:  # an agent that is seldom wholly right still has many parts right
            floor = fmean(shares.values()) / 2
            return {agent: floor + share for agent, share in shares.items()}
        backing = dict.fromkeys(self.chances, 0.0)
        for agent, key in self._votes.items():
            backing[key] += shares[agent]
        return {a: self.chances[key] * shares[a] / backing[key] for a, key in self._votes.items()}

    def _within_opening(self, weights: str, off: frozenset[str]) -> float:
        """Agents conform, so a debate may change the answer, but only feedback can show that it is surer."""
        opening = replace(self.round, proposals=self.round.earlier[0], earlier=(), ratings=(), signals={})
        if not opening.votes:
            return self.chance
        before = Hearing(self.state, opening, weights, off)
        surest = max(before.chance, *before.chances.values())
        return min(max(self.chance, before.chances.get(self.winner, 0.0)), surest)

    def _corrected(self) -> Mapping[str, float]:
        """The chances, with the winner's as feedback has corrected it."""
        before, after = self.chances[self.winner], self.confidence
        if before == after:
            return self.chances
        scale = min((1 - after) / max(1 - before, 1e-12), after / before)
        return {key: after if key == self.winner else each * scale for key, each in self.chances.items()}

    def _credit(self, grades: Mapping[str, float]) -> Mapping[str, float]:
        """Each answer's chance, given the feedback."""
        if not grades:
            return self._believed
        known = {key: float(grade >= _RIGHT) for key, grade in grades.items()}
        left = max(1 - fsum([each for key, each in self._believed.items() if key in known]), 1e-12)
        scale = 0.0 if any(known.values()) else 1 / left
        return {key: min(1.0, each * scale) for key, each in self._believed.items()} | known


def _pooled(round: Round, panels: list[dict[str, float]]) -> dict[str, float]:
    """Log-odds are added, but tempered, since panels make the same mistakes."""
    keys = {key: None for panel in panels for key in panel}
    if round.closeness:  # few answers recur, so each panel speaks for the nearest that it heard
        return {
            key: fmean(max(c * round.agreement(key, other) for other, c in each.items()) for each in panels)
            for key in keys
        }
    scores = dict.fromkeys(keys, 0.0)
    for panel in panels:
        nobody = max(1 - fsum(panel.values()), 1e-9)
        for key, chance in panel.items():
            scores[key] += log(max(chance, 1e-9) / nobody / _UNSEEN)
    scores = {key: score / len(panels) + log(_UNSEEN) for key, score in scores.items()}
    top, sharpness = max(scores.values()), sqrt(len(panels))
    odds = {key: exp(top + sharpness * (score - top)) for key, score in scores.items()}
    total = 1 + fsum(odds.values())
    return {key: each / total for key, each in odds.items()}
