"""Kinds of answer: how to ask for one, read it from a reply, and tell when two are the same."""

from weighin.formats.base import Comparison, Format, TooSlow
from weighin.formats.infer import infer_format
from weighin.formats.rounds import grade_round, read_round, read_round_soon
from weighin.formats.table import find_format, format_names

__all__ = [
    "Comparison",
    "Format",
    "TooSlow",
    "find_format",
    "format_names",
    "grade_round",
    "infer_format",
    "read_round",
    "read_round_soon",
]
