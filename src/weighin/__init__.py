"""Ask a team of LLMs, get one answer with an honest confidence, and learn whom to trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from weighin.attribution import Explanation
    from weighin.core import Agent, BudgetError, Decision, InputError, StoreError, Usage, Vote, WeighinError
    from weighin.report import AgentReport
    from weighin.team import Team

__all__ = [
    "Agent",
    "AgentReport",
    "BudgetError",
    "Decision",
    "Explanation",
    "InputError",
    "StoreError",
    "Team",
    "Usage",
    "Vote",
    "WeighinError",
]

# Names load on first use, so that `weighin --help` and worker processes start quickly.
_HOMES = {"AgentReport": "weighin.report", "Explanation": "weighin.attribution", "Team": "weighin.team"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'weighin' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "weighin.core")), name)


def __dir__() -> list[str]:
    return list(__all__)
