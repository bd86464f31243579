"""The reputation-aware aggregator: from history and this round's analysis to weights."""

from collections.abc import Mapping, Sequence
from math import fsum
from statistics import fmean

from weighin.core import Round
from weighin.methods.trust.minirep.analyser import FLAG, Analysis
from weighin.methods.trust.minirep.groups import Group
from weighin.methods.trust.minirep.settings import Settings

_LEAST = 1e-6  # a reply that is not blocked keeps some say


def calibrate(settings: Settings, analysis: Analysis, history: Mapping[str, float]) -> dict[str, float]:
    """The weight of each voter that is not blocked, before the top k are chosen."""
    valid = [agent for agent in history if agent not in analysis.blocked]
    support, verdicts = _shortfalls(analysis.support, valid), _shortfalls(analysis.verdicts, valid)
    weights = {}
    for agent in valid:
        by_support = 1 - settings.support_penalty * support[agent]
        by_verdict = 1 - settings.verifier_penalty * verdicts[agent]
        safety = 1 - analysis.risk.get(agent, 0.0)
        weights[agent] = max(history[agent] ** settings.sharpness * by_support * by_verdict * safety, _LEAST)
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
    for agent, verdict in analysis.verdicts.items():
        said[agent].append(f"the verifier gives it {verdict:.0%}")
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
