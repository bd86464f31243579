"""Who contributed to a decision, and who earns their seat."""

from weighin.attribution.explainer import KINDS, explain
from weighin.attribution.explanation import Explanation

__all__ = ["KINDS", "Explanation", "explain"]
