"""MiniRep's three parts as one trust rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import fsum

from weighin.core import Round, Standing, State, Truth, Weighing, vote
from weighin.methods.trust.minirep.aggregator import calibrate, reasons
from weighin.methods.trust.minirep.analyser import FLAG, analyse
from weighin.methods.trust.minirep.groups import updated_likeness
from weighin.methods.trust.minirep.settings import Settings
from weighin.methods.trust.minirep.updater import Record
from weighin.methods.trust.top import top_k

_DOUBT = 0.5  # voices held back from the confidence, so that one voice alone is not certainty
_WORRYING_MEMORY = 0.15
_UNVERIFIED = "no verifier checked the answers: their quality is their support alone"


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
        notes = () if analysis.verdicts else (_UNVERIFIED,)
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
            warnings.append("recent replies were flagged as risky")
        if record.missed * 2 > record.asked:
            warnings.append(f"gave no valid reply in {record.missed} of {record.asked} rounds")
        return Standing(record.reputation(self), record.observed, tuple(warnings))


def _record(state: State, agent: str) -> Record:
    return Record(*state.get("records", {}).get(agent, ()))


def _confidence(round: Round, weights: Mapping[str, float], winner: str | None) -> float:
    """The winner's share of the weight, counting dissent from outside the top k, and silence."""
    if winner is None:
        return 0.0
    votes = round.votes
    backing = fsum(weight * round.agreement(votes[agent], winner) for agent, weight in weights.items())
    total = fsum(weights.values()) + _DOUBT * max(weights.values())
    return backing / total * len(votes) / len(round.proposals)
