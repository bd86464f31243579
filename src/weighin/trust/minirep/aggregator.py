"""The reputation-aware aggregator: from history and this round's analysis to weights."""

from collections.abc import Mapping, Sequence
from math import fsum

from weighin.trust.minirep.analyser import FLAG, Analysis
from weighin.trust.minirep.settings import Settings

_MOST_RISK = 0.99  # a reply that is not blocked keeps some say


def calibrate(settings: Settings, analysis: Analysis, history: Mapping[str, float]) -> dict[str, float]:
    """The weight of each voter that is not blocked, before the top k are chosen."""
    valid = [agent for agent in history if agent not in analysis.blocked]
    best = max((analysis.quality.get(agent, 0.0) for agent in valid), default=0.0)
    weights = {}
    for agent in valid:
        relative = analysis.quality[agent] / best if best else 1.0
        safety = 1 - min(analysis.risk.get(agent, 0.0), _MOST_RISK)
        record = history[agent] ** settings.sharpness if settings.history else 1.0
        weights[agent] = record * (settings.floor + (1 - settings.floor) * relative) * safety
    for group in analysis.groups:
        if len(group) > 1 and (shares := {agent: weights[agent] for agent in group if agent in weights}):
            # A group weighs no more than its weightiest member would alone.
            scale = max(shares.values()) / fsum(shares.values())
            weights |= {agent: weight * scale for agent, weight in shares.items()}
    return weights


def reasons(analysis: Analysis, history: Mapping[str, float]) -> dict[str, list[str]]:
    """Why each voter has the weight that `calibrate` gave it."""
    said = {agent: [f"track record {value:.2f}"] for agent, value in history.items()}
    for agent, support in analysis.support.items():
        said[agent].append(f"backed by {support:.0%} of the other groups")
    for agent, verdict in analysis.verdicts.items():
        said[agent].append(f"the verifier gives it {verdict:.0%}")
    for group in (group for group in analysis.groups if len(group) > 1):
        kin = "look-alikes" if group in analysis.blocs else "clones"
        for agent in group:
            said[agent].append(f"shares one voice with its {kin}: {_others(group, agent)}")
    for agent, risk in analysis.risk.items():
        if risk > FLAG:
            outcome = "blocked" if agent in analysis.blocked else "discounted"
            said[agent].append(f"{outcome}: instructs its judges or changed without cause (risk {risk:.2f})")
    return said


def _others(group: Sequence[str], agent: str) -> str:
    if len(group) > 4:
        return f"{len(group) - 1} agents"
    return ", ".join(sorted(other for other in group if other != agent))
