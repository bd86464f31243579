"""MiniRep (arXiv 2609.39297), reconstructed from a summary of the paper."""

from weighin.methods.trust.minirep.rule import MiniRep

__all__ = ["MiniRep"]
