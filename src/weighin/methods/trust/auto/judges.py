"""Ratings and a verifier, each believed as far as it has proved to tell right answers from wrong ones.

A judge's score is modelled as normal, and higher by some gap for a right answer, so the log-odds that a
score adds is gap / variance. Both come from regressing scores on credit within each round.
"""

from collections.abc import Mapping, Sequence
from math import exp

from weighin.core import Round, State
from weighin.methods.trust.auto.voters import Voter

# Sums of score x credit, credit squared, score squared, and answers: a little faith in a gap of 0.1.
_UNPROVEN = (0.1, 1.0, 0.5, 5.0)
_MEMORY = 0.995
_STRONGEST = 8.0  # log-odds for the whole scale of scores

Scores = dict[str, dict[str, float]]  # by judge, then by answer key


def judges_scores(round: Round, voters: Sequence[Voter]) -> Scores:
    """How far above the round's average each judge puts each answer. Raters count as much as their votes."""
    verifier = round.signals.get("verifier")
    if not verifier and not round.ratings:
        return {}
    by_name = {voter.name: voter for voter in voters}
    verified = [(v.key, verifier[v.name], 1.0) for v in voters if verifier and v.name in verifier]
    outsider = sum([voter.weight for voter in voters]) / len(voters)
    rated = [
        (by_name[r.agent].key, r.score, by_name[r.rater].weight if r.rater in by_name else outsider)
        for r in round.ratings
        if r.agent in by_name and r.rater != r.agent and r.layer == len(round.earlier)
    ]
    scores = {"verifier": _centred(_by_answer(verified)), "ratings": _centred(_by_answer(rated))}
    return {judge: each for judge, each in scores.items() if len(each) > 1}


def _by_answer(opinions: Sequence[tuple[str, float, float]]) -> dict[str, float]:
    totals: dict[str, tuple[float, float]] = {}
    for key, score, weight in opinions:
        total, weights = totals.get(key, (0.0, 0.0))
        totals[key] = total + score * weight, weights + weight
    return {key: total / weights for key, (total, weights) in totals.items()}


def _centred(values: Mapping[str, float]) -> dict[str, float]:
    total = sum(values.values())
    return {key: value - total / len(values) for key, value in values.items()}


def heed_judges(state: State, scores: Scores, voters: Sequence[Voter]) -> None:
    """Scale each voter's weight by what the judges make of its answer."""
    for judge, by_key in scores.items():
        joint, credit, score, answers = _sums(state, judge)
        gap = max(0.0, joint / credit)
        slope = min(_STRONGEST, gap * answers / max(score - gap * joint, 0.1 * score))
        for voter in voters:
            voter.weight *= exp(slope * by_key.get(voter.key, 0.0) / 2)  # odds go as the weight squared


def learn_judges(state: State, scores: Scores, voters: Sequence[Voter]) -> State:
    """The judges' sums after this round. The voters' credit must not yet reflect the judges' own word."""
    learned = dict(state.get("judges", {}))
    for judge, by_key in scores.items():
        credit = _centred(_by_answer([(v.key, v.credit, 1.0) for v in voters if v.key in by_key]))
        seen = (
            sum([by_key[key] * credit[key] for key in credit]),
            sum([each**2 for each in credit.values()]),
            sum([each**2 for each in by_key.values()]),
            len(by_key) - 1,
        )
        before = learned.get(judge, (0.0,) * len(seen))
        learned[judge] = [old * _MEMORY + new for old, new in zip(before, seen, strict=True)]
    return learned


def _sums(state: State, judge: str) -> list[float]:
    seen = state.get("judges", {}).get(judge, (0.0,) * len(_UNPROVEN))
    return [prior + each for prior, each in zip(_UNPROVEN, seen, strict=True)]
