"""Ask a team of LLMs, get one answer with an honest confidence, and learn whom to trust."""

from weighin.core import Agent, BudgetError, Decision, InputError, StoreError, Usage, Vote, WeighinError
from weighin.report import AgentReport
from weighin.team import Team

__all__ = [
    "Agent",
    "AgentReport",
    "BudgetError",
    "Decision",
    "InputError",
    "StoreError",
    "Team",
    "Usage",
    "Vote",
    "WeighinError",
]
