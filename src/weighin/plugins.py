"""Everything that a third-party method, format or model may import. Other modules are private."""

from weighin.core import (
    CallError,
    Proposal,
    Rating,
    Reply,
    Request,
    Round,
    Seat,
    Selector,
    Standing,
    State,
    Task,
    TrustRule,
    Truth,
    Weighing,
)
from weighin.formats.base import Comparison, Format
from weighin.methods import Method, variant
from weighin.providers import Model

__all__ = [
    "CallError",
    "Comparison",
    "Format",
    "Method",
    "Model",
    "Proposal",
    "Rating",
    "Reply",
    "Request",
    "Round",
    "Seat",
    "Selector",
    "Standing",
    "State",
    "Task",
    "TrustRule",
    "Truth",
    "Weighing",
    "variant",
]
