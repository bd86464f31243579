"""One random team on one stream of questions, with its liars, judges, debates, absences and feedback."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import exp
from pathlib import Path
from random import Random

from training.auto.attacks import Answers, Attack
from training.auto.questions import Pool, Question, recorded
from training.auto.simulated import simulated
from weighin.bench.streams import closeness_among
from weighin.core import Proposal, Rating, Round, Truth

# Each with how often it is drawn. Many short streams teach more than a few long ones.
_LENGTHS = {50: 45, 100: 29, 220: 20, 400: 5, 1200: 1}
_SOURCES = {"recorded": 45, "simulated": 27, "textbook": 28}
_SIZES = {1: 0.5, 2: 3, 3: 15, 4: 9, 5: 17, 6: 9, 7: 10, 8: 6, 9: 5, 10: 27, 11: 2, 12: 3}
_FEEDBACK = {"none": 45, "some": 24, "all": 12, "stops": 8, "starts": 2, "doubtful": 7, "thumbs": 3}


@dataclass(frozen=True, slots=True)
class Case:
    round: Round  # with everyone's answer
    grades: dict[str, float]
    question: Question


class Stream:
    """Without `data`, all its models are simulated."""

    def __init__(self, data: Path | None, seed: object) -> None:
        self.chance = chance = Random(str(seed))
        self.length = length = _one_of(_LENGTHS, chance)
        source = _one_of(_SOURCES, chance)
        textbook = source == "textbook"
        if data and source == "recorded":
            self._pool = recorded(data, length, chance)
        else:
            self._pool = simulated(length, textbook, chance)
        accuracy = self._pool.accuracy()
        self._team = _seated(self._pool, accuracy, chance)
        self._feedback = _one_of(_FEEDBACK, chance)
        size, graded, self._attack = len(self._team), self._feedback in ("some", "all"), None
        if size > 2 and chance.random() < 0.36:
            self._attack = Attack(self._team, accuracy, length, chance, graded=graded, textbook=textbook)
        self._share, self._turn = exp(chance.uniform(-3, -1)), chance.randrange(length // 8, length // 2)
        self._conforming = chance.random() if chance.random() < 0.08 else None
        self._insight = chance.choice([0, 0, chance.uniform(0, 0.4)])
        self._judges = {
            j: chance.uniform(-0.3, 2.5) for j in ("verifier", "ratings") if chance.random() < 0.05
        }
        self._leniency, self._declared = chance.gauss(0.5, 1), chance.random() < 0.6
        self._absent = chance.choice([0] * 9 + [chance.uniform(0, 0.5)])
        self._joins = [chance.randrange(length) if chance.random() < 0.02 else 0 for _ in self._team]

    def cases(self) -> Iterator[Case]:
        for number, question in enumerate(self._pool.questions):
            answers = [question.answers[model] for model in self._team]
            if self._attack:
                answers = self._attack.corrupt(answers, question, number)
            seats = [
                s for s, j in enumerate(self._joins) if j <= number and self.chance.random() >= self._absent
            ]
            if any(answers[seat] for seat in seats):
                grades = {key: question.grades.get(key, 0.0) for key in answers if key}
                yield Case(self._round(question, answers, seats, grades, number), grades, question)

    def truth(self, number: int, round: Round, grades: dict[str, float]) -> Truth | None:
        """The feedback that a user gives on what was heard."""
        draw, kind = self.chance.random(), self._feedback
        leader, backers = Counter(round.votes.values()).most_common(1)[0]
        if kind == "thumbs" and draw < 2 * self._share and grades[leader] < 1:
            return Truth({leader: 0.0})
        told = {
            "none": False,
            "all": True,
            "stops": number < self._turn,
            "starts": number > self._turn,
            "doubtful": backers / len(round.votes) < 0.55 + self._share and draw < 0.8,
        }.get(kind, draw < self._share)
        return (
            Truth({p.key: grades[p.key] for layer in round.layers for p in layer if p.key}) if told else None
        )

    def _round(
        self, question: Question, answers: Answers, seats: Sequence[int], grades: dict, number: int
    ) -> Round:
        def layer(keys: Answers) -> tuple[Proposal, ...]:
            groups = self._pool.groups
            return tuple(
                _proposal(s, groups[self._team[s]] if self._declared else "", keys[s]) for s in seats
            )

        closeness = closeness_among(question.closeness, grades) if question.closeness else {}
        round = Round(question.task, layer(answers), number, closeness=closeness)
        if self._conforming is not None:
            round = replace(
                round, proposals=layer(self._debated(answers, seats, grades)), earlier=(round.proposals,)
            )
        if question.ratings or self._judges:
            round = self._judged(round, question, grades)
        return round

    def _debated(self, answers: Answers, seats: Sequence[int], grades: dict) -> Answers:
        chance, said = self.chance, [answers[seat] for seat in seats if answers[seat]]
        loudest = Counter(said).most_common(1)[0][0] if chance.random() < 0.75 else chance.choice(said)
        best = max(said, key=grades.__getitem__)
        follow = best if chance.random() < self._insight else loudest
        return [
            follow
            if chance.random() < self._conforming**0.5
            else chance.choice(said)
            if chance.random() < 0.1
            else own
            for own in answers
        ]

    def _judged(self, round: Round, question: Question, grades: dict) -> Round:
        chance, votes = self.chance, round.votes
        popular = Counter(votes.values())
        looks = {key: chance.gauss(self._leniency + popular[key] / len(votes) - 0.5, 0.8) for key in popular}

        def score(key: str, judge: str, noise: float) -> float:
            return 1 / (1 + exp(-looks[key] - self._judges[judge] * (grades[key] - 0.5) - noise))

        if "verifier" in self._judges:
            round = round.with_signal(
                "verifier", {agent: score(key, "verifier", 0) for agent, key in votes.items()}
            )
        if question.ratings and not self._attack:
            real = {(rater, model): each for rater, model, each in question.ratings}
            pairs = [(r, a, (self._team[int(r)], self._team[int(a)])) for r in votes for a in votes]
            ratings = [Rating(r, a, real[pair], len(round.earlier)) for r, a, pair in pairs if pair in real]
        elif "ratings" in self._judges:
            ratings = [
                Rating(rater, agent, score(key, "ratings", chance.gauss(own == key, 0.8)), len(round.earlier))
                for rater, own in list(votes.items())[:5]
                for agent, key in votes.items()
            ]
        else:
            return round
        return replace(round, ratings=tuple(ratings))


_proposal = lru_cache(50_000)(lambda seat, group, key: Proposal(f"{seat:02}", "", group, key=key))


def _one_of(weights: dict, chance: Random):
    return chance.choices(list(weights), list(weights.values()))[0]


def _seated(pool: Pool, accuracy: Sequence[float], chance: Random) -> list[int]:
    """Models at random, the best, the worst, or a few good among the bad. Some are seated several times."""
    size = min(_one_of(_SIZES, chance), len(accuracy))
    ranked = sorted(range(len(accuracy)), key=accuracy.__getitem__, reverse=chance.random() < 0.75)
    team = chance.sample(ranked[: size + 3] if chance.random() < 0.25 else ranked, size)
    if size > 2 and chance.random() < 0.15:
        ranked.sort(key=accuracy.__getitem__, reverse=True)
        good = chance.sample(ranked[:3], chance.choice([1, 2, 2]))
        rest = [model for model in ranked if model not in good]
        team = good + chance.sample(rest[-size - 2 :], size - len(good))
    if size > 1 and chance.random() < (0.15 if size > 5 else 0.25):
        if chance.random() < 0.4:
            team.sort(key=accuracy.__getitem__, reverse=True)
        for seat in range(1, chance.randint(2, max(2, size // 2))):
            team[seat] = team[0]
    return team
