"""The values that flow through the pipeline, and the weighted vote. Nothing here does I/O."""

from weighin.core.agent import Agent
from weighin.core.chance import seeded
from weighin.core.chat import Message, Reply, Request, Usage
from weighin.core.decision import Decision, Vote
from weighin.core.errors import BudgetError, CallError, InputError, StoreError, WeighinError
from weighin.core.protocols import Seat, Selector, Standing, State, TrustRule, Weighing
from weighin.core.round import Proposal, Rating, Round, Truth
from weighin.core.task import Task
from weighin.core.vote import leader, tally, vote

__all__ = [
    "Agent",
    "BudgetError",
    "CallError",
    "Decision",
    "InputError",
    "Message",
    "Proposal",
    "Rating",
    "Reply",
    "Request",
    "Round",
    "Seat",
    "Selector",
    "Standing",
    "State",
    "StoreError",
    "Task",
    "TrustRule",
    "Truth",
    "Usage",
    "Vote",
    "WeighinError",
    "Weighing",
    "leader",
    "seeded",
    "tally",
    "vote",
]
