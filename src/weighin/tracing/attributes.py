"""What a span says, by version 0.1.0 of the GenAI conventions. Nothing here is a user's or a model's text."""

from asyncio import CancelledError
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from weighin.core import CallError, Reply, Request, Usage
from weighin.core.record import Record
from weighin.providers import Member
from weighin.providers.base import TimedOutError

Attributes: TypeAlias = dict[str, Any]

# Those that the conventions spell otherwise.
_PROVIDERS = {
    "anthropic-native": "anthropic",
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "gemini": "gcp.gemini",
    "gemini-native": "gcp.gemini",
    "openai-responses": "openai",
    "vertex": "gcp.vertex_ai",
}
_NUMBERS = {
    "max_tokens": int,
    "seed": int,
    "top_k": int,
    "temperature": float,
    "top_p": float,
    "frequency_penalty": float,
    "presence_penalty": float,
}


def of_member(member: Member) -> Attributes:
    backend = member.backend
    known: Attributes = {
        "gen_ai.provider.name": _PROVIDERS.get(backend.provider, backend.provider),
        "weighin.agent": member.name,
    }
    if backend.provider == "a2a":
        known |= {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": member.name}
    else:
        known |= {"gen_ai.operation.name": "chat", "gen_ai.request.model": backend.name}
    if backend.url:
        parts = urlsplit(backend.url)
        usual_port = 443 if parts.scheme == "https" else 80
        known |= {"server.address": parts.hostname, "server.port": parts.port or usual_port}
    return known


def of_request(sent: Request) -> Attributes:
    known: Attributes = {"weighin.purpose": sent.purpose}
    for name, kind in _NUMBERS.items():
        # A client's settings are passed on unread, so they may hold anything.
        if isinstance(value := sent.settings.get(name), int | float) and abs(value) < 2**63:
            known[f"gen_ai.request.{name}"] = kind(value)
    wanted = sent.settings.get("response_format")
    if isinstance(wanted, dict) and wanted.get("type") in ("json_object", "json_schema"):
        known["gen_ai.output.type"] = "json"
    return known


def of_usage(usage: Usage) -> Attributes:
    known: Attributes = {} if usage.cost is None else {"weighin.cost": float(usage.cost)}
    if usage.input_tokens or usage.output_tokens:
        known["gen_ai.usage.input_tokens"] = usage.input_tokens
        known["gen_ai.usage.output_tokens"] = usage.output_tokens
        known["weighin.usage.estimated"] = usage.estimated
    if usage.cached_tokens:
        known["gen_ai.usage.cache_read.input_tokens"] = usage.cached_tokens
    return known


def of_decision(record: Record) -> Attributes:
    """It has no tokens, or a backend that adds up a trace would count each twice."""
    decision = record.decision
    known = {
        "weighin.ref": decision.ref,
        "weighin.status": decision.status,
        "weighin.confidence": float(decision.confidence),
        "weighin.agent": decision.agent,
        "weighin.calls": decision.usage.calls,
        "weighin.total_cost": decision.usage.cost,
    }
    return {name: value for name, value in known.items() if value is not None}


def finish_reason(reply: Reply) -> str:
    return "length" if reply.truncated else "tool_call" if reply.tool_calls else "stop"


def error_type(error: BaseException, is_late: bool) -> str:
    """Never its words, in which a provider or a function may repeat the prompt or a key."""
    if isinstance(error, CancelledError):
        return "deadline" if is_late else "cancelled"
    if isinstance(error, TimedOutError):
        return "timeout"
    if isinstance(error, CallError) and error.status:
        return str(error.status)
    return type(error).__name__
