"""Calling models: OpenAI-compatible endpoints, embedded models, Python functions and recordings."""

from weighin.models.base import Model
from weighin.models.member import Member
from weighin.models.prices import Price
from weighin.models.providers import EMBEDDED_TEAM, PROVIDERS, Provider
from weighin.models.roster import enlist
from weighin.models.tokens import estimate_tokens

__all__ = ["EMBEDDED_TEAM", "PROVIDERS", "Member", "Model", "Price", "Provider", "enlist", "estimate_tokens"]
