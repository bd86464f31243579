"""One call to a model: what is sent, what comes back, and what it cost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Message: TypeAlias = Mapping[str, Any]
"""A chat message in OpenAI's shape: `role`, `content`, and tool fields where there are any."""


@dataclass(frozen=True, slots=True)
class Usage:
    """Calls, tokens and US dollars. `cost` is None when a price is unknown: unknown is not zero."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    cached_tokens: int = 0  # the part of `input_tokens` that a provider's cache served
    estimated: bool = False  # some tokens were counted by us, not reported

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
            self.cached_tokens + other.cached_tokens,
            self.estimated or other.estimated,
        )


@dataclass(frozen=True, slots=True)
class Request:
    """Messages and settings for one call.

    `settings` are named as in OpenAI's chat completions: `temperature`, `max_tokens`, `tools`,
    `response_format`, `top_logprobs`, ... `purpose` and `task_id` are never sent to a provider.
    """

    messages: tuple[Message, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    purpose: str = "answer"  # or "rate", "debate", "verify", ...
    task_id: str = ""


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model said."""

    text: str
    usage: Usage = field(default_factory=lambda: Usage(calls=1, cost=None))
    tool_calls: tuple[Mapping[str, Any], ...] = ()  # in OpenAI's shape
    logprobs: Mapping[str, float] = field(default_factory=dict)  # of candidates for the first token
    truncated: bool = False  # stopped by the token limit
