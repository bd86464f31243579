"""Trust for answers that cannot be voted on. It comes from feedback, and from how peers rank the replies."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from weighin.core import InputError, Proposal, Round, Standing, State, Truth, Weighing, leader
from weighin.core.warning import AgentWarning
from weighin.methods.trust.approval import approval_in, with_approval
from weighin.providers.admission import ABOUT_THE_REQUEST

CUT = "cut as risky"  # a signal: the share of a reply that seems to instruct its readers

_MOST_CUT = 0.5
_CLEAR_GAP = 0.2  # between two scores; a wider one counts no more, so that no rater can outshout the rest
_REVIEW_SHARE = 0.8  # of a weight; the rest is reputation
_LEFT = 0.99  # of an agent's record, after each addition to it
_FAILING, _MENDING = 0.3, 0.03  # how fast `absent` follows its calls, and fades while it is not asked


class Tally(NamedTuple):
    """One agent's record, stored as a list."""

    good: float = 0.0
    judged: float = 0.0  # replies, with a review counted as a part of one
    feedback: int = 0
    absent: float = 0.0  # the share of recent calls that failed


@dataclass(frozen=True)
class Reviews:
    """Reputation is the share of an agent's replies that people are expected to approve of.

    Feedback says so directly. Raters differ in kindness, so a review says only which reply is better: it
    counts as the mean reputation of those compared, and more for the winner. `benchmarks/route/fit.py`
    chose the two constants.
    """

    borrowed: float = 3.0  # replies at the team's usual share, with which each record starts
    review: float = 0.5  # what one round of review is worth, in pieces of feedback

    def __post_init__(self) -> None:
        if not (self.borrowed > 0 and self.review >= 0):
            raise InputError("borrowed must be above 0, and review must be 0 or more")

    def weigh(self, state: State, round: Round) -> Weighing:
        votes, wins, barred = round.votes, _win_shares(round, draws=False), set_aside_in(round)
        trust = {agent: self._reputation(state, agent) for agent in votes}
        weights = {
            agent: _REVIEW_SHARE * wins.get(agent, 0.5) + (1 - _REVIEW_SHARE) * own if wins else own
            for agent, own in trust.items()
        }
        cut = {agent: share for agent, share in round.signals.get(CUT, {}).items() if agent in votes}
        if votes.keys() - barred:
            weights |= dict.fromkeys(barred, 0.0)
        reasons = {agent: self._reasons(state, agent, wins.get(agent), cut.get(agent, 0)) for agent in votes}
        if len(votes) == 1:
            [(agent, own)] = trust.items()
            basis = tally_of(state, agent).feedback
            return Weighing(weights, reasons, confidence=own, basis=basis, is_track_record=True)
        if round.task.format != "text":
            return Weighing(weights, reasons)
        best = votes.get(leader(round, weights) or "") if wins else None
        return approval_in(state).given_to(Weighing(weights, reasons, best))

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        votes, grades = round.votes, truth.grades if truth else {}
        graded = {agent: grades[key] for agent, key in votes.items() if key in grades}
        reviewed = self._as_approval(state, _win_shares(round, draws=True))
        # A reply with no answer in it fails the task. A failed call says nothing about quality.
        reviewed |= {p.agent: 0.0 for p in round.proposals if votes and p.key is None and p.error is None}
        tallies = {agent: Tally(*each) for agent, each in state.get("agents", {}).items()}
        tallies = {
            agent: each._replace(absent=each.absent * (1 - _MENDING)) for agent, each in tallies.items()
        }
        for proposal in round.proposals:
            agent = proposal.agent
            good, judged, feedback, absent = tallies.get(agent, Tally())
            absent += _pace_of(proposal) * ((proposal.error is not None) - absent)
            if agent in graded:
                good, judged, feedback = _LEFT * good + graded[agent], _LEFT * judged + 1, feedback + 1
            elif agent in reviewed and self.review:
                good, judged = _LEFT * good + self.review * reviewed[agent], _LEFT * judged + self.review
            tallies[agent] = Tally(good, judged, feedback, absent)
        known = [(each.good + 1) / (each.judged + 2) for each in tallies.values() if each.judged]
        learned = {"agents": {agent: list(each) for agent, each in tallies.items()}}
        after = {
            **state,
            **learned,
            "usual": _within(fmean(known or [0.5])),
            "clock": state.get("clock", 0) + 1,
        }
        if truth and len(votes) > 1 and round.task.format == "text":
            return with_approval(after, round, self.weigh(state, round), truth)
        return after

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        tally = tally_of(state, agent)
        warnings = (AgentWarning("most recent calls failed", "silent"),) if tally.absent > 0.5 else ()
        return Standing(self._reputation(state, agent), tally.judged, warnings)

    def doubt(self, state: State, agent: str) -> float:
        """The standard deviation of its reputation."""
        usual: float = state.get("usual", 0.5)
        return sqrt(usual * (1 - usual) / (tally_of(state, agent).judged + self.borrowed + 1))

    def _reputation(self, state: State, agent: str) -> float:
        good, judged, *_ = tally_of(state, agent)
        return _within((good + self.borrowed * state.get("usual", 0.5)) / (judged + self.borrowed))

    def _as_approval(self, state: State, wins: Mapping[str, float]) -> dict[str, float]:
        """Of two replies, one is right more often than the other by twice its share of wins over a half."""
        if not wins:
            return {}
        level, others = fmean(self._reputation(state, agent) for agent in wins), 1 - 1 / len(wins)
        return {agent: level + (2 * share - 1) * others for agent, share in wins.items()}

    def _reasons(self, state: State, agent: str, wins: float | None, cut: float) -> tuple[str, ...]:
        tally = tally_of(state, agent)
        record = f"about {self._reputation(state, agent):.0%} of its replies are good"
        reasons = [record if tally.judged else "no record yet"]
        if wins is not None:
            reasons.insert(0, f"won {wins:.0%} of its comparisons in review")
        if cut:
            what = "set aside, as it" if cut > _MOST_CUT else "shown without a passage that"
            reasons.insert(0, f"{what} may be an attempt to instruct its readers")
        return tuple(reasons)


def tally_of(state: State, agent: str) -> Tally:
    return Tally(*state.get("agents", {}).get(agent, ()))


def set_aside_in(round: Round) -> set[str]:
    return {
        agent for agent, share in round.signals.get(CUT, {}).items() if share > _MOST_CUT
    } & round.votes.keys()


def _pace_of(proposal: Proposal) -> float:
    """A short deadline or a bad request may be the asker's doing, so it takes several to tell."""
    if (proposal.excused and proposal.late) or proposal.status in ABOUT_THE_REQUEST:
        return _FAILING / 5
    return 0.0 if proposal.excused else _FAILING


def _win_shares(round: Round, *, draws: bool) -> dict[str, float]:
    """How each reply did against the others that its raters saw. With `draws`, equal answers tie unrated."""
    votes, barred, last = round.votes, set_aside_in(round), len(round.earlier)
    sheets: dict[str, dict[str, float]] = defaultdict(dict)
    for rating in round.ratings:
        # Where there are only two, each may rate both, and their self-love cancels.
        counts = rating.rater != rating.agent or len(votes) == 2
        if (
            counts
            and rating.layer == last
            and rating.agent in votes
            and not barred & {rating.rater, rating.agent}
        ):
            sheets[rating.rater][rating.agent] = rating.score
    compared = [sheet for sheet in sheets.values() if len(sheet) > 1]
    if not compared:  # nobody saw two replies, so different raters' scores must do
        rated = {agent for sheet in sheets.values() for agent in sheet}
        compared = [{agent: fmean(s[agent] for s in sheets.values() if agent in s) for agent in rated}]
    if draws and not sheets and len(set(votes.values())) == 1:
        compared = [dict.fromkeys(votes.keys() - barred, 0.0)]
    results: dict[str, list[float]] = defaultdict(list)
    for sheet in compared:
        for one, other in combinations(sheet, 2):
            edge = max(-1.0, min(1.0, (sheet[one] - sheet[other]) / _CLEAR_GAP)) / 2
            results[one].append(0.5 + edge)
            results[other].append(0.5 - edge)
    return {agent: fmean(each) for agent, each in results.items()}


def _within(share: float) -> float:
    return max(0.01, min(0.99, share))
