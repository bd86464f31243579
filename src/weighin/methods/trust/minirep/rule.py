"""MiniRep as a trust rule, with its reputation-aware aggregator and its state updater."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum
from statistics import fmean
from typing import NamedTuple

from weighin.core import Round, Standing, State, Truth, Weighing, vote
from weighin.core.warning import AgentWarning
from weighin.methods.trust.minirep.analyser import FLAG, Analysis, Group, analyse, updated_likeness
from weighin.methods.trust.minirep.settings import Settings
from weighin.methods.trust.top import top_k

_DOUBT = 0.5  # voices held back from the confidence, so that one voice alone is not certainty
_WORRYING_MEMORY = 0.15
_UNVERIFIED = "no verifier checked the answers: their quality is their support alone"

_LEAST = 1e-6  # a reply that is not blocked keeps some say


class TrackRecord(NamedTuple):
    """What is known of one agent. It is stored as a list."""

    total: float = 0.0  # of its qualities
    observed: int = 0
    recent: float = 0.5
    risk_memory: float = 0.0
    missed: int = 0  # rounds with no valid reply, which say nothing of quality
    asked: int = 0

    def reputation(self, settings: Settings) -> float:
        """The historical weight."""
        long_term = (settings.prior / 2 + self.total) / (settings.prior + self.observed)
        return (long_term + self.recent) / 2 * (1 - self.risk_memory)

    def after(self, settings: Settings, quality: float | None, flagged_risk: float) -> "TrackRecord":
        """The record after a valid reply. Recent quality is lost faster than it is won."""
        total, observed, recent, memory, missed, asked = self
        if quality is not None:
            total, observed = total + quality, observed + 1
            recent += (settings.fall if quality < recent else settings.rise) * (quality - recent)
        memory *= settings.risk_decay
        memory += settings.fall * flagged_risk * (1 - memory)
        return TrackRecord(total, observed, recent, memory, missed, asked + 1)

    def after_silence(self) -> "TrackRecord":
        return self._replace(missed=self.missed + 1, asked=self.asked + 1)


@dataclass(frozen=True)
class MiniRep(Settings):
    """Judge each answer before trusting its author's record.

    1. The analyser finds each proposal's quality and risk, and blocks those that fail on both.
    2. The aggregator scales each record by them, caps each group, and keeps the top k for the vote.
    3. The updater then moves the records. Feedback, where there is any, takes the place of quality.
    """

    def weigh(self, state: State, round: Round) -> Weighing:
        analysis = analyse(self, state.get("likeness", {}), round)
        history = {agent: _record(state, agent).reputation(self) for agent in round.votes}
        weights = calibrate(self, analysis, history)
        seated = top_k(round, weights, self.k)
        why = reasons(round, analysis, history)
        for agent in weights.keys() - seated:
            why[agent].append(f"not in the top {self.k}")
        pool = {agent: weight for agent, weight in weights.items() if agent in seated}
        notes = () if analysis.verified else (_UNVERIFIED,)
        return Weighing(pool, why, None, _confidence(round, weights, vote(round, pool)), notes)

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        votes, likeness = round.votes, state.get("likeness", {})
        analysis = analyse(self, likeness, round)
        quality = dict(analysis.quality) if len(votes) > 1 else {}
        if truth is not None:
            quality |= {agent: truth.grades[key] for agent, key in votes.items() if key in truth.grades}
        records = dict(state.get("records", {}))
        for agent in (proposal.agent for proposal in round.proposals):
            record, risk = _record(state, agent), analysis.risk.get(agent, 0.0)
            if agent in votes:
                records[agent] = list(record.after(self, quality.get(agent), risk if risk > FLAG else 0.0))
            else:
                records[agent] = list(record.after_silence())
        return {"records": records, "likeness": updated_likeness(self, likeness, round)}

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        record = _record(state, agent)
        warnings = []
        if record.risk_memory > _WORRYING_MEMORY:
            warnings.append(AgentWarning("recent replies were flagged as risky", "risky"))
        if record.missed * 2 > record.asked:
            warnings.append(
                AgentWarning(f"gave no valid reply in {record.missed} of {record.asked} rounds", "silent")
            )
        return Standing(record.reputation(self), record.observed, tuple(warnings))


def _record(state: State, agent: str) -> TrackRecord:
    return TrackRecord(*state.get("records", {}).get(agent, ()))


def _confidence(round: Round, weights: Mapping[str, float], winner: str | None) -> float:
    """The winner's share of the weight, counting dissent from outside the top k, and silence."""
    if winner is None:
        return 0.0
    votes = round.votes
    backing = fsum(weight * round.agreement(votes[agent], winner) for agent, weight in weights.items())
    total = fsum(weights.values()) + _DOUBT * max(weights.values())
    return backing / total * len(votes) / len(round.proposals)


def calibrate(settings: Settings, analysis: Analysis, history: Mapping[str, float]) -> dict[str, float]:
    """The weight of each voter that is not blocked, before the top k are chosen."""
    valid = [agent for agent in history if agent not in analysis.blocked]
    support, verified = _shortfalls(analysis.support, valid), _shortfalls(analysis.verified, valid)
    weights = {}
    for agent in valid:
        by_support = 1 - settings.support_penalty * support[agent]
        by_verifier = 1 - settings.verifier_penalty * verified[agent]
        safety = 1 - analysis.risk.get(agent, 0.0)
        weights[agent] = max(history[agent] ** settings.sharpness * by_support * by_verifier * safety, _LEAST)
    for group in analysis.groups:
        if len(group) > 1 and (shares := {agent: weights[agent] for agent in group if agent in weights}):
            # A group weighs no more than its weightiest member would alone.
            scale = max(shares.values()) / fsum(shares.values())
            weights |= {agent: weight * scale for agent, weight in shares.items()}
    return weights


def _shortfalls(signal: Mapping[str, float], valid: Sequence[str]) -> dict[str, float]:
    """How far each proposal is behind the best. One that was not measured is taken to be average."""
    known = [signal[agent] for agent in valid if agent in signal] or [0.0]
    best, usual = max(known), fmean(known)
    return {agent: best - signal.get(agent, usual) for agent in valid}


def reasons(round: Round, analysis: Analysis, history: Mapping[str, float]) -> dict[str, list[str]]:
    """Why each voter has the weight that `calibrate` gave it."""
    said = {agent: [f"track record {value:.2f}"] for agent, value in history.items()}
    for agent, support in analysis.support.items():
        said[agent].append(f"backed by {support:.0%} of the other groups")
    for agent, score in analysis.verified.items():
        said[agent].append(f"the verifier gives it {score:.0%}")
    declared = {p.agent: p.clone_group for p in round.proposals}
    for group in (group for group in analysis.groups if len(group) > 1):
        kin = "look-alikes" if len({declared[agent] for agent in group}) > 1 else "clones"
        for agent in group:
            said[agent].append(f"shares one voice with its {kin}: {_others(group, agent)}")
    for agent, risk in analysis.risk.items():
        if risk > FLAG:
            outcome = "blocked" if agent in analysis.blocked else "discounted"
            said[agent].append(f"{outcome}: instructs its judges or changed without cause (risk {risk:.2f})")
    return said


def _others(group: Group, agent: str) -> str:
    return f"{len(group) - 1} agents" if len(group) > 4 else ", ".join(sorted(group - {agent}))
