"""What an answer is worth: its grade where the truth is known, else its likeness to the team's."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal, TypeAlias

from weighin.core import Proposal, Round
from weighin.core.record import Feedback, TeamAnswer
from weighin.formats import grade_round, read_round

Measure: TypeAlias = Literal["contribution", "influence"]


def as_proposal(answer: TeamAnswer, round: Round) -> Proposal:
    """The team's answer in the form that members' answers have, so that they can be compared."""
    speaker = next(
        (p for p in round.proposals if answer.sources and p.agent == answer.sources[0]), Proposal("")
    )
    return replace(speaker, answer=answer.value) if answer.composed else speaker


def measure_of(feedback: Feedback | None) -> Measure:
    """A thumbs down does not say which other answer is right."""
    return "influence" if feedback is None or feedback.thumbs == "down" else "contribution"


class Yardstick:
    """Compares answers from a round and from its counterfactuals, whose keys need not match.

    Making one may block: `answers` that the round does not hold are compared and graded by its format.
    """

    def __init__(
        self, round: Round, feedback: Feedback | None, given: Proposal, answers: Iterable[Proposal]
    ) -> None:
        self.measure = measure_of(feedback)
        self._given = given
        graded = feedback is not None and feedback.truth is not None
        self._grades: Mapping[str, float] | None = feedback.grades if feedback and graded else None
        self._keys = _keys_of(round)
        wanted = {_spelling(p): p for p in (given, *answers) if p.answer is not None}
        if not wanted.keys() <= self._keys.keys():
            round = read_round(Round(round.task, tuple(wanted.values())))
            self._keys = {spelling: p.key for spelling, p in zip(wanted, round.proposals, strict=True)}
            self._grades = grade_round(round, feedback.truth).grades if feedback and graded else None
        self._round = round

    def score(self, answer: Proposal) -> float:
        """From 0 to 1. No answer is worth nothing."""
        if answer.answer is None:
            return 0.0
        if self._grades is None:
            return self.likeness(self._given, answer)
        return self._grades.get(self._keys[_spelling(answer)] or "", 0.0)

    def effect(self, before: Proposal, after: Proposal) -> float:
        """The score lost when `before` becomes `after`; without truth, how much the answer changes."""
        if self.measure == "influence":
            return 1 - self.likeness(before, after)
        return self.score(before) - self.score(after)

    def likeness(self, one: Proposal, other: Proposal) -> float:
        if one.answer == other.answer:
            return 1.0
        key, other_key = self._keys.get(_spelling(one)), self._keys.get(_spelling(other))
        return 0.0 if key is None or other_key is None else self._round.agreement(key, other_key)


def _keys_of(round: Round) -> dict[str, str | None]:
    return {_spelling(p): p.key for layer in round.layers for p in layer if p.answer is not None}


def _spelling(proposal: Proposal) -> str:
    answer = proposal.answer
    return f"'{answer}" if isinstance(answer, str) else json.dumps(answer)
