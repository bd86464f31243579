"""The rule itself: the order in which its parts weigh a round and learn from it."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, sqrt

from weighin.core import Round, Standing, State, Truth, Weighing, vote
from weighin.methods.trust.auto.alarm import alarm_of, learn_alarm
from weighin.methods.trust.auto.calibration import calibration_of, evidence_for_leader
from weighin.methods.trust.auto.credit import give_credit
from weighin.methods.trust.auto.judges import heed_judges, judges_scores, learn_judges
from weighin.methods.trust.auto.jury import jury_of, poll_jury
from weighin.methods.trust.auto.lockstep import collusion, discount, learn_pairs, partners
from weighin.methods.trust.auto.memory import remember
from weighin.methods.trust.auto.sharpness import learn_sharpness, sharpened
from weighin.methods.trust.auto.skill import (
    difficulty_of,
    fit_difficulty,
    learn_peak,
    learn_skill,
    learn_turned,
    reputation,
)
from weighin.methods.trust.auto.voters import NEW_DOMAIN, Voter, edges_in, record_of, seat_voters, trust_in
from weighin.methods.trust.auto.wording import reasons_for, warnings_for

# A round is mostly learned from just after it is weighed. Handing its voters over saves a sixth of the work.
_last_heard: "deque[tuple[Auto, State, Round, list[Voter]]]" = deque(maxlen=1)


@dataclass(frozen=True)
class Auto:
    """A vote weighted by each agent's odds of being right, in which agents in lockstep share one voice.

    The switches exist for the ablation. The state's layout may change with the code: a store then rebuilds
    it from its log.
    """

    skill: bool = True
    domains: bool = True
    lockstep: bool = True
    jury: bool = True
    turning: bool = True

    def weigh(self, state: State, round: Round) -> Weighing:
        voters = self._hear(state, round)
        if not voters:
            return Weighing({})
        unjudged = [voter.weight for voter in voters]
        scores = judges_scores(round, voters)
        heed_judges(state, scores, voters)
        difficulty, counted = difficulty_of(state), sharpened(state, voters)
        weighing = Weighing(
            {voter.name: voter.weight for voter in counted},
            {v.name: reasons_for(v, v.weight / w, difficulty) for v, w in zip(voters, unjudged, strict=True)},
            confidence=calibration_of(state).confidence(evidence_for_leader(round, counted, difficulty)),
        )
        if not scores:
            _last_heard.append((self, state, round, voters))
        return weighing

    def learn(self, state: State, round: Round, truth: Truth | None) -> State:
        voters = self._just_heard(state, round) or self._hear(state, round)
        graded = truth is not None and any(voter.key in truth.grades for voter in voters)
        if len(voters) < 2 and not graded:
            return remember(state, round, {})

        parts: dict[str, object] = {}
        if scores := judges_scores(round, voters):
            give_credit(round, voters, truth)
            parts["judges"] = learn_judges(state, scores, voters)
            heed_judges(state, scores, voters)
        give_credit(round, voters, truth)
        if truth:
            parts["sharpness"] = learn_sharpness(state, round, voters, truth)
            counted = sharpened(state, voters)
            winner = vote(round, {voter.name: voter.weight for voter in counted})
            grade = truth.grades.get(winner or "") if truth.composed is None else truth.composed
            if winner is not None and grade is not None:
                evidence = evidence_for_leader(round, counted, difficulty_of(state))
                parts["calibration"] = list(calibration_of(state).including(evidence, grade))
        if self.lockstep:
            parts["pairs"] = learn_pairs(state, round, voters)
        parts["alarm"] = learn_alarm(state, voters)
        jury, fits = poll_jury(jury_of(state), round, voters)
        difficulty = fit_difficulty(voters)
        parts["jury"], parts["difficulty"] = list(jury), list(difficulty_of(state).including(difficulty))

        histories, edges, hurdle = {}, {}, exp(difficulty)
        for voter, fit in zip(voters, fits, strict=True):
            old = voter.record
            skill, variance = old.skill, old.variance
            expected_odds = voter.odds / hurdle
            if self.skill:
                skill, variance, edges[voter.name] = learn_skill(voter, expected_odds)
            turned = learn_turned(voter, expected_odds) if self.turning else old.turned
            histories[voter.name] = [skill, variance, turned, learn_peak(old), old.rounds + 1, *fit]
        return remember(state, round, parts, histories, (self._domain(round.task.domain), edges))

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
                trust_in(exp(record.skill + edge), record.turned),
                sqrt(record.variance),
                record.answering,
            )
        return found

    def overlap(self, state: State, agent: str) -> dict[str, float]:
        """For a selector: how far each other agent would only repeat this one, suspect or not."""
        return partners(state, agent)

    def alarm(self, state: State) -> float:
        """For a selector: how far wide rounds have lately contradicted the two most trusted agents."""
        return alarm_of(state)

    def collusion(self, state: State) -> float:
        """For a selector: how clearly the team holds a bloc."""
        return collusion(state)

    def experience(self, state: State) -> int:
        return int(state.get("clock", 0))

    def _hear(self, state: State, round: Round) -> list[Voter]:
        voters = seat_voters(state, round, self._domain(round.task.domain))
        if self.lockstep:
            discount(state, round, voters, jury_of(state) if self.jury else None)
        return voters

    def _just_heard(self, state: State, round: Round) -> list[Voter] | None:
        try:
            rule, weighed_in, weighed, voters = _last_heard.pop()  # atomic, so no two threads share voters
        except IndexError:
            return None
        return voters if rule is self and weighed_in is state and weighed is round else None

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
