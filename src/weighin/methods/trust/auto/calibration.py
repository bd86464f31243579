"""A correction to the network's confidence, which feedback fits to each team and format, debated or not."""

from math import exp, log
from typing import NamedTuple

from weighin.core import State

_DRIFT = 0.001  # variance that the shift gains with each piece of feedback


class Calibration(NamedTuple):
    """A line through log-odds, with the variances of a Kalman filter."""

    shift: float = 0.0
    slope: float = 1.0
    shift_variance: float = 0.1
    slope_variance: float = 0.02
    basis: int = 0  # pieces of feedback
    confirmed: bool = False  # some of it said "right"; a user who only reports mistakes gives no rate

    def confidence(self, chance: float) -> float:
        return 1 / (1 + exp(-self.shift - self.slope * _log_odds(chance))) if self.confirmed else chance

    def including(self, chance: float, right: bool) -> "Calibration":
        if not self.confirmed and not right:
            return self._replace(basis=self.basis + 1)
        expected, evidence = self.confidence(chance), _log_odds(chance)
        shift, slope, shift_variance, slope_variance, basis, _ = self
        information = expected * (1 - expected)
        damping = 1 / (1 + information * (shift_variance + slope_variance * evidence**2))
        step, shrink = (right - expected) * damping, information * damping
        return Calibration(
            shift + shift_variance * step,
            max(0.1, slope + slope_variance * evidence * step),
            min(_PRIOR.shift_variance, shift_variance * (1 - shift_variance * shrink) + _DRIFT),
            min(
                _PRIOR.slope_variance,
                slope_variance * (1 - slope_variance * evidence**2 * shrink) + _DRIFT / 10,
            ),
            basis + 1,
            True,
        )


_PRIOR = Calibration()


def calibration_of(state: State, kind: str) -> Calibration:
    stored = state.get("calibration", {}).get(kind)
    return Calibration._make(stored) if stored else _PRIOR


def _log_odds(chance: float) -> float:
    return log((chance + 1e-4) / (1 - chance + 1e-4))
