"""The rule itself: the order in which its parts weigh a round and learn from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import exp, sqrt

from weighin.core import Round, Standing, State, Truth, Weighing, vote
from weighin.trust.auto.calibration import calibration_of
from weighin.trust.auto.credit import Odds, give_credit
from weighin.trust.auto.judges import heed_judges, judges_scores, learn_judges
from weighin.trust.auto.jury import guess_rate, jury_of, poll_jury
from weighin.trust.auto.lockstep import Pairs, partners
from weighin.trust.auto.memory import remember
from weighin.trust.auto.skill import difficulty_of, fit_difficulty, learn_skill, learn_turned, reputation
from weighin.trust.auto.voters import NEW_DOMAIN, Record, Voter, edges_in, record_of, seat_voters
from weighin.trust.auto.wording import reasons_for, warnings_for


@dataclass(frozen=True)
class Auto:
    """A vote weighted by each agent's odds of being right, in which agents in lockstep share one voice.

    The switches exist for the ablation. Raise `revision` with any change to the parts, so that stores
    rebuild reputation from their logs.
    """

    lockstep: bool = True
    jury: bool = True
    turning: bool = True
    domains: bool = True
    judges: bool = True
    revision: int = 1

    def weigh(self, state: State, round: Round) -> Weighing:
        voters, _ = self._hear(state, round)
        if not voters:
            return Weighing({})
        by_votes = [voter.weight for voter in voters]
        if self.judges:
            heed_judges(state, judges_scores(round, voters), voters)
        difficulty = difficulty_of(state)
        return Weighing(
            {voter.name: voter.weight for voter in voters},
            {v.name: reasons_for(v, v.weight / w, difficulty) for v, w in zip(voters, by_votes, strict=True)},
            confidence=calibration_of(state).confidence(Odds(round, voters).lead(), guess_rate(round)),
        )

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        voters, pairs = self._hear(state, round)
        graded = truth is not None and any(voter.key in truth.grades for voter in voters)
        if len(voters) < 2 and not graded:
            return remember(state, round, {})

        parts: dict[str, object] = {}
        if self.judges and (scores := judges_scores(round, voters)):
            give_credit(round, voters, truth)
            parts["judges"] = learn_judges(state, scores, voters)
            heed_judges(state, scores, voters)
        give_credit(round, voters, truth)
        if truth and (winner := vote(round, {v.name: v.weight for v in voters})) in truth.grades:
            odds, grade = Odds(round, voters).lead(), truth.grades[winner]
            parts["calibration"] = list(calibration_of(state).including(odds, guess_rate(round), grade))
        if pairs:
            parts["pairs"] = pairs.learned()
        jury, fits = poll_jury(jury_of(state), round, voters)
        difficulty = fit_difficulty(voters)
        parts["jury"], parts["difficulty"] = list(jury), list(difficulty_of(state).including(difficulty))

        records, edges = {}, {}
        for voter, fit in zip(voters, fits, strict=True):
            old = voter.record
            skill, variance, peak, edges[voter.name] = learn_skill(voter, difficulty)
            turned = learn_turned(voter, difficulty) if self.turning else old.turned
            records[voter.name] = Record(skill, variance, turned, peak, old.rounds + 1, *fit, old.answering)
        return remember(state, round, parts, records, (self._domain(round.task.domain), edges))

    def standing(self, state: State, agent: str, domain: str) -> Standing:
        record = record_of(state, agent)
        edge, _ = edges_in(state, self._domain(domain)).get(agent, NEW_DOMAIN)
        lockstep = self._lockstep(state, agent)
        share = reputation(record, edge, difficulty_of(state))
        return Standing(share, record.rounds, warnings_for(record, lockstep), lockstep)

    def prospects(
        self, state: State, domain: str, agents: Iterable[str]
    ) -> dict[str, tuple[float, float, float]]:
        """For a selector: each agent's weight, the standard error of its log, and its chance of voting."""
        edges = edges_in(state, self._domain(domain))
        found = {}
        for agent in agents:
            record = record_of(state, agent)
            edge, _ = edges.get(agent, NEW_DOMAIN)
            found[agent] = (
                exp(record.skill + edge) * (1 - record.turned),
                sqrt(record.variance),
                record.answering,
            )
        return found

    def overlap(self, state: State, agent: str) -> dict[str, float]:
        """For a selector: how far each other agent would only repeat this one, suspect or not."""
        return partners(state, agent)

    def experience(self, state: State) -> int:
        return int(state.get("clock", 0))

    def _hear(self, state: State, round: Round) -> tuple[Sequence[Voter], Pairs | None]:
        voters = seat_voters(state, round, self._domain(round.task.domain))
        if not self.lockstep:
            return voters, None
        pairs = Pairs(state, round, voters)
        pairs.discount(jury_of(state) if self.jury else None)
        return voters, pairs

    def _domain(self, domain: str) -> str:
        return domain if self.domains else ""

    def _lockstep(self, state: State, agent: str) -> dict[str, float]:
        jury = jury_of(state)
        own = jury.suspicion(record_of(state, agent))
        return {
            other: suspect
            for other, level in partners(state, agent).items()
            if level and (suspect := level * (own + jury.suspicion(record_of(state, other))) / 2)
        }
