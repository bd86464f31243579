"""Calling models: OpenAI-compatible endpoints, embedded models, Python functions and recordings."""

from weighin.providers.base import Model
from weighin.providers.member import Member
from weighin.providers.prices import Price
from weighin.providers.providers import EMBEDDED_TEAM, PROVIDERS, Provider
from weighin.providers.roster import enlist
from weighin.providers.threads import in_thread
from weighin.providers.tokens import TYPICAL_REPLY_TOKENS, estimate_prompt, estimate_tokens

__all__ = [
    "EMBEDDED_TEAM",
    "PROVIDERS",
    "TYPICAL_REPLY_TOKENS",
    "Member",
    "Model",
    "Price",
    "Provider",
    "enlist",
    "estimate_prompt",
    "estimate_tokens",
    "in_thread",
]
