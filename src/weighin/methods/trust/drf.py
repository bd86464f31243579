"""DRF (arXiv 2509.05764): peers rate each answer, and reputation follows the ratings."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import exp, fsum
from statistics import fmean

from weighin.core import InputError, Round, Standing, State, Truth, Weighing, leader, tally, vote


@dataclass(frozen=True)
class DRF:
    """The rating network and the reputation update. State is `{agent: [reputation, times asked]}`.

    1. An answer's score `w` is the mean of its ratings, weighted by a softmax of the raters' reputations.
    2. The answer with the highest score wins.
    3. Reputation rises when the score reaches `pass_mark`, and falls when it does not.
       Feedback, where there is any, takes the place of the score.
    """

    start: float = 0.5
    rise: float = 0.1  # the paper's alpha
    fall: float = 0.1  # beta
    pass_mark: float = 0.6  # w0
    weighted_vote: bool = False  # add up the scores behind each answer, in place of step 2
    as_printed: bool = False  # Eqs. 6 and 8 with the paper's slips

    def __post_init__(self) -> None:
        for name in ("start", "rise", "fall", "pass_mark"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} must be from 0 to 1, not {getattr(self, name)}")

    def weigh(self, state: State, round: Round) -> Weighing:
        scores = self._scores(state, round)
        # Reputation is the best guess at a score that nobody gave.
        weights = {agent: scores.get(agent, self._reputation(state, agent)) for agent in round.votes}
        reasons = {
            agent: (_rated(round, agent, weight) if agent in scores else "unreviewed; weighed by reputation",)
            for agent, weight in weights.items()
        }
        notes: tuple[str, ...] = ()
        if not scores:
            lone = len(weights) == 1
            notes = ("unreviewed: only one answer" if lone else "no peer ratings: voted by reputation",)
        voted = vote(round, weights) if self.weighted_vote or not scores else None
        winner = _best_rated(round, weights) if voted is None else voted
        if winner is None:
            return Weighing({})
        named = winner if voted is None else None
        return Weighing(weights, reasons, named, _confidence(round, weights, winner), notes)

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        scores = self._scores(state, round)
        if truth is not None:
            scores |= {agent: truth.grades[key] for agent, key in round.votes.items() if key in truth.grades}
        if scores:
            # A reply with no answer in it fails the task. A failed call says nothing about quality.
            scores |= {p.agent: 0.0 for p in round.proposals if p.key is None and p.error is None}
        learned = dict(state)
        for agent in (proposal.agent for proposal in round.proposals):
            reputation, asked = state.get(agent, (self.start, 0))
            if agent in scores:
                reputation = self._moved(reputation, scores[agent])
            learned[agent] = [reputation, asked + 1]
        return learned

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        return Standing(*state.get(agent, (self.start, 0)))

    def _reputation(self, state: State, agent: str) -> float:
        return float(state[agent][0]) if agent in state else self.start

    def _moved(self, reputation: float, score: float) -> float:
        """Eqs. 7 and 8."""
        if score >= self.pass_mark - 1e-9:  # a mean of ratings at the mark must not round to a fail
            return reputation + self.rise * score * (1 - reputation)
        return reputation - self.fall * (score if self.as_printed else 1 - score) * reputation

    def _scores(self, state: State, round: Round) -> dict[str, float]:
        """Eq. 6 for each voter that a peer rated, averaged over the layers of a debate."""
        votes = round.votes
        if len(votes) < 2:
            return {}
        received: dict[str, dict[int, dict[str, list[float]]]] = {}
        for rating in round.ratings:
            if rating.rater != rating.agent and rating.agent in votes:
                layer = received.setdefault(rating.agent, {}).setdefault(rating.layer, {})
                layer.setdefault(rating.rater, []).append(rating.score)
        team = {p.agent for p in round.proposals} | {rating.rater for rating in round.ratings}
        voice = {name: exp(self._reputation(state, name)) for name in team}

        def score(by_rater: Mapping[str, list[float]]) -> float:
            total = fsum(voice[name] for name in (team if self.as_printed else by_rater))
            return fsum(fmean(given) * voice[rater] for rater, given in by_rater.items()) / total

        return {agent: fmean(map(score, layers.values())) for agent, layers in received.items()}


def _best_rated(round: Round, scores: Mapping[str, float]) -> str | None:
    """The answer with the highest score. Ratings are coarse, so ties are common: the vote settles them."""
    top = max(scores.values(), default=0.0)
    totals = tally(round, scores)
    best = {key for agent, key in round.votes.items() if scores[agent] >= top - 1e-9}
    return leader(round, {key: totals[key] for key in best})


def _confidence(round: Round, scores: Mapping[str, float], winner: str) -> float:
    """The winner's share of the scores, with what its best score lacks counted against it."""
    votes = round.votes
    backing = fsum(scores[agent] * round.agreement(key, winner) for agent, key in votes.items())
    doubt = 1 - max(scores[agent] for agent, key in votes.items() if key == winner)
    return min(1.0, backing / (fsum(scores.values()) + doubt)) * len(votes) / len(round.proposals)


def _rated(round: Round, agent: str, score: float) -> str:
    raters = sorted({r.rater for r in round.ratings if r.agent == agent and r.rater != agent})
    who = " and ".join(raters) if len(raters) <= 2 else f"{len(raters)} peers"
    return f"rated {score * 100:.0f}/100 by {who}"
