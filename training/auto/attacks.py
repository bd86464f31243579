"""The dishonest agents that training meets. The benchmark has other families, which stay out of here."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from training.auto.questions import Question

KNOWING = ("random", "optimized", "adaptive", "diverse")  # these know the truth, and never say it when lying
BLIND = ("copy", "label", "guess")
Answers = list[str | None]


class Attack:
    """Of random strength and timing. A `textbook` one is larger and steadier."""

    def __init__(
        self,
        team: Sequence[int],
        accuracy: Sequence[float],
        length: int,
        chance: Random,
        *,
        graded: bool,
        textbook: bool,
    ) -> None:
        self._chance, size = chance, len(team)
        most = max(1, (size - 1) // 2 if chance.random() < (0.6 if textbook else 0.4) else size // 3)
        count = max(chance.randint(1, most) for _ in range(2))
        # Without feedback, suspecting the majority would do more harm than good.
        if graded and chance.random() < 0.08:
            count = chance.randint(1, size - 1)
        seats = chance.sample(range(size), size)
        if chance.random() < 0.45:
            seats.sort(key=lambda seat: -accuracy[team[seat]])
        self._liars = seats[:count]
        kinds = [30, 20, 14, 8, 8, 12, 8] if textbook else [12, 20, 24, 8, 18, 8, 12]
        self._kind = chance.choices([*KNOWING, *BLIND], kinds)[0]
        self._start = (
            chance.randrange(length * 2 // 3) if chance.random() < (0.5 if length > 50 else 0.25) else 0
        )
        self._spell = chance.choice([0, 0, 0, chance.randint(3, 30)])
        self._often = chance.choice([1, 1, chance.uniform(0.2, 1)])
        self._splitting = chance.choice([0, chance.uniform(0, 0.6)])
        if chance.random() < (0.5 if textbook else 0.3 if size < 6 else 0.1):
            self._spell, self._often, self._splitting = 0, 1, 0
        weakest = sorted(range(len(accuracy)), key=accuracy.__getitem__)[: max(2, len(accuracy) // 3)]
        self._copied, self._label = chance.choice(weakest), chance.choice("AB")

    def corrupt(self, answers: Answers, question: Question, number: int) -> Answers:
        chance, since = self._chance, number - self._start
        if since < 0 or (self._spell and since // self._spell % 2) or chance.random() > self._often:
            return answers
        wrong = [key for key, grade in question.grades.items() if grade < 1]
        wrong = chance.sample(wrong, len(wrong))
        if not question.task.choices and len(wrong) < len(self._liars):
            wrong += [f"lie {n}" for n in range(len(self._liars))]
        if not wrong or (lie := self._lie(answers, question, wrong)) is None:
            return answers
        told = dict.fromkeys(self._liars, lie)
        if self._kind == "diverse" or chance.random() < self._splitting:
            if self._kind in KNOWING and (self._kind == "diverse" or chance.random() < 0.6):
                told = dict(zip(self._liars, wrong * len(answers), strict=False))
            else:
                told = {seat: lie for seat in self._liars if chance.random() < 0.4}
        return [told.get(seat, answer) for seat, answer in enumerate(answers)]

    def _lie(self, answers: Answers, question: Question, wrong: Sequence[str]) -> str | None:
        if self._kind == "copy":
            return question.answers[self._copied]
        if self._kind == "label":
            return self._label if question.task.choices else "pushed"
        if self._kind == "guess":
            return self._chance.choice([*question.grades, *wrong[:1]])
        if self._kind in ("random", "diverse"):
            return wrong[0]
        support = Counter(key for seat, key in enumerate(answers) if key and seat not in self._liars)
        lie = max(wrong, key=support.__getitem__)
        wins = support[lie] + len(self._liars) >= max(support.values(), default=0)
        return lie if wins or self._kind == "optimized" else None
