"""The confidence in an essay: how often feedback has approved of the team's earlier ones.

Essays that are alike in wording are no better for it, and raters are kind to nearly all of them.
"""

from dataclasses import replace
from typing import NamedTuple

from weighin.core import Round, State, Truth, Weighing, vote

_LEFT = 0.995  # after a piece of feedback


class Approval(NamedTuple):
    good: float = 0.0
    total: float = 0.0  # fading, as `good` does
    pieces: int = 0  # of feedback

    @property
    def share(self) -> float:
        return (self.good + 1) / (self.total + 2)

    def given_to(self, weighing: Weighing) -> Weighing:
        return replace(weighing, confidence=self.share, basis=self.pieces, is_track_record=True)


def approval_in(state: State) -> Approval:
    return Approval(*state.get("approval", ()))


def with_approval(state: State, round: Round, weighing: Weighing, truth: Truth) -> State:
    """The state after feedback on the answer that `weighing` led to."""
    grade = truth.composed
    if grade is None:
        grade = truth.grades.get(weighing.winner or vote(round, weighing.weights) or "")
    if grade is None:
        return state
    good, total, pieces = approval_in(state)
    return {**state, "approval": [_LEFT * good + grade, _LEFT * total + 1, pieces + 1]}
