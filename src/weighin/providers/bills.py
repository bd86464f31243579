"""What a provider says that a call took."""

import json
import re
from contextlib import suppress
from typing import Any

from weighin.core import Request, Usage
from weighin.providers.loose import amount, at
from weighin.providers.prices import Price
from weighin.providers.tokens import estimate_prompt

_USAGE_FIELD = re.compile(r'"usage"\s*:\s*(\{(?:[^{}]|\{[^{}]*\})*\})')


def read_usage(reported: Any, price: Price | None = None) -> Usage:
    """Its cost is None unless that is reported, or the cache was written to, which `Usage` cannot say."""
    prompt = _count(reported, "prompt_tokens") or _count(reported, "input_tokens")
    written = _count(reported, "completion_tokens") or _count(reported, "output_tokens")
    if prompt:  # Gemini bills its thinking, but shows it only in the total
        written = max(written, _count(reported, "total_tokens") - prompt)
    details = at(reported, "prompt_tokens_details")
    cached = min(_count(details, "cached_tokens") or _count(reported, "prompt_cache_hit_tokens"), prompt)
    stored = _count(details, "cache_write_tokens") or _count(reported, "cache_creation_input_tokens")
    cost = _cost(reported)
    if cost is None and stored and price:
        cost = price.cost(prompt, written, cached, stored)
    return Usage(1, prompt, written, cost, cached)


def billed(body: Any, request: Request, price: Price | None = None) -> Usage | None:
    """What a failed call's body reports, wherever it puts that; None if it reports nothing."""
    for holder in (body, at(body, "error"), at(body, 0), at(body, "choices", 0)):
        reported = at(holder, "usage")
        usage, total = read_usage(reported, price), _count(reported, "total_tokens")
        if usage.input_tokens:
            return usage
        if usage.output_tokens or total or usage.cost:
            prompt = estimate_prompt(request)
            written = usage.output_tokens or max(total - prompt, 0)
            return Usage(
                1, total - written if total > written else prompt, written, usage.cost, estimated=True
            )
    return None


def usage_in(text: str) -> dict[str, Any]:
    """A body with only the last `usage` in a text that is not JSON, such as a cut-off reply or a stream."""
    for found in _USAGE_FIELD.findall(text)[-1:]:
        with suppress(ValueError, RecursionError):
            return {"usage": json.loads(found)}
    return {}


def _cost(reported: Any) -> float | None:
    cost = amount(reported, "cost")
    if cost is None:
        return amount(reported, "cost", "total_cost")
    # With the user's own key, OpenRouter's cost is only its fee.
    upstream = at(reported, "is_byok") and amount(reported, "cost_details", "upstream_inference_cost")
    return float(cost + (upstream or 0))


def _count(counts: Any, name: str) -> int:
    return int(amount(counts, name) or 0)
