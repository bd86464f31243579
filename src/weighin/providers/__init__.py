"""Calling models: OpenAI-compatible endpoints, embedded models, Python functions and recordings."""

from weighin.providers.base import Model, in_thread
from weighin.providers.member import Member
from weighin.providers.prices import Price
from weighin.providers.quirks import PROVIDERS, Provider
from weighin.providers.registry import EMBEDDED_TEAM, enlist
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
