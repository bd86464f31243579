"""From the model's odds to a confidence: a logistic curve that feedback keeps adjusting."""

from math import exp, log
from typing import NamedTuple

from weighin.core import State

_GUESSING = 2.0  # agreement says less when there are few options
_DRIFT = 0.0005


class Calibration(NamedTuple):
    shift: float = 0.0
    slope: float = 0.9
    shift_variance: float = 0.2
    slope_variance: float = 0.03

    def confidence(self, odds: float, guess_rate: float) -> float:
        return 1 / (1 + exp(-self.shift - self.slope * _evidence(odds, guess_rate)))

    def including(self, odds: float, guess_rate: float, grade: float) -> "Calibration":
        """After one Kalman step towards the grade that the team's answer got."""
        evidence, expected = _evidence(odds, guess_rate), self.confidence(odds, guess_rate)
        shift, slope, shift_variance, slope_variance = self
        information = expected * (1 - expected)
        damping = 1 / (1 + information * (shift_variance + slope_variance * evidence**2))
        step, shrink = (grade - expected) * damping, information * damping
        return Calibration(
            shift + shift_variance * step,
            max(0.1, slope + slope_variance * evidence * step),
            min(_PRIOR.shift_variance, shift_variance * (1 - shift_variance * shrink) + _DRIFT),
            min(
                _PRIOR.slope_variance,
                slope_variance * (1 - slope_variance * evidence**2 * shrink) + _DRIFT / 10,
            ),
        )


_PRIOR = Calibration()


def _evidence(odds: float, guess_rate: float) -> float:
    return max(-8.0, min(8.0, log(odds))) - _GUESSING * guess_rate


def calibration_of(state: State) -> Calibration:
    return Calibration._make(state["calibration"]) if state else _PRIOR
