"""Simulated peer ratings, drawn from the ratings that real models gave to real answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from weighin.bench.sheets import Reading
from weighin.bench.streams import Stream, Turn
from weighin.core import InputError, Rating

Panels = Sequence[Sequence[float]]
"""For each of some real answers, the scores that its author's peers gave it."""


@dataclass(frozen=True)
class Raters:
    """How peers scored right answers, and wrong ones."""

    of_right: Panels
    of_wrong: Panels

    def rate(self, stream: Stream) -> Stream:
        """The stream with every answer rated by every other agent.

        An answer borrows the scores of one real answer that was as right as it is. So raters are fooled
        together, as real ones are; independent draws would let their errors cancel.
        """
        return replace(stream, turns=[self._rate(turn) for turn in stream.turns])

    def _rate(self, turn: Turn) -> Turn:
        votes, chance = turn.round.votes, turn.round.chance("simulated ratings")
        ratings = []
        for agent in votes:
            caller = chance.choice(self.of_right if turn.grades[agent] == 1 else self.of_wrong)
            scores = zip(votes, chance.choices(caller, k=len(votes)), strict=True)
            ratings += [Rating(rater, agent, score) for rater, score in scores if rater != agent]
        return replace(turn, round=replace(turn.round, ratings=tuple(ratings)))

    def __str__(self) -> str:
        def mean(panels: Panels) -> str:
            return f"{100 * fmean(map(fmean, panels)):.0f} for {len(panels):,}"

        return f"mean score {mean(self.of_right)} right answers and {mean(self.of_wrong)} wrong ones"


PERFECT = Raters([[1.0]], [[0.0]])


def measure_raters(readings: Iterable[Reading]) -> Raters:
    panels: dict[bool, list[list[float]]] = {True: [], False: []}
    for sheet in (sheet for reading in readings for sheet in reading.sheets):
        for model, answer in sheet.answers.items():
            scores = [r.score for r in sheet.ratings if r.agent == model and r.rater != model]
            if scores and answer.key is not None:
                panels[answer.grade == 1].append(scores)
    if not all(panels.values()):
        raise InputError("raters are measured on recordings with peer ratings of right and wrong answers")
    return Raters(panels[True], panels[False])
