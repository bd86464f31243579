"""What is special about each provider, as data."""

import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    base_url: str
    api_key_env: str | None = None  # None for a server of one's own, which is free
    models: tuple[str, ...] = ()  # the team that `weighin init` writes, from a cheap one on
    prefixes: tuple[str, ...] = ()  # of model names that need no `provider:` in front
    concurrency: int = 64
    # The schemas that it may be offered. A "closed" one names every field; Gemini would leave out the others.
    # Servers of one's own get none, since a grammar can keep a small or a thinking model from thinking.
    shapes: Literal["none", "closed", "any"] = "none"
    needs_back: tuple[str, ...] = ()  # in a tool loop; see `Thoughts`
    own_port: int | None = None  # which tells it from other servers
    fingerprint: str | None = None  # the same, in its replies
    other_paths: tuple[str, ...] = ()  # that people give as its address, in place of /v1
    cuts_prompts: str | None = None  # if it does so silently, the fix


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai",
            "https://api.openai.com/v1",
            "OPENAI_API_KEY",
            ("gpt-6-luna", "gpt-6.1-terra", "gpt-6.1-sol"),
            ("gpt-", "chatgpt-", "o1", "o3", "o4", "ft:gpt-"),
            shapes="any",
        ),
        Provider(
            "anthropic",
            "https://api.anthropic.com/v1",
            "ANTHROPIC_API_KEY",
            ("claude-haiku-5-5", "claude-sonnet-5-5", "claude-opus-5-5"),
            ("claude-",),
        ),
        Provider(
            "gemini",
            "https://generativelanguage.googleapis.com/v1beta/openai",
            "GEMINI_API_KEY",
            ("gemini-3.5-flash-lite", "gemini-3.8-flash", "gemini-3.1-flash-lite"),
            ("gemini-",),
            shapes="closed",
            needs_back=("thought_signature",),
        ),
        Provider(
            "openrouter",
            "https://openrouter.ai/api/v1",
            "OPENROUTER_API_KEY",
            ("deepseek/deepseek-v4.1-flash", "google/gemini-3.5-flash-lite", "openai/gpt-6-luna"),
        ),
        Provider(
            "deepseek",
            "https://api.deepseek.com/v1",
            "DEEPSEEK_API_KEY",
            ("deepseek-flash", "deepseek-v4-pro"),
            ("deepseek-",),
            needs_back=("reasoning_content",),
        ),
        Provider(
            "ollama",
            "http://localhost:11434/v1",
            concurrency=1,  # it queues the rest, and the wait would count against the timeout
            own_port=11434,
            fingerprint="fp_ollama",
            other_paths=("", "/api", "/api/chat", "/api/generate"),
            cuts_prompts="start Ollama with a larger OLLAMA_CONTEXT_LENGTH",
        ),
        Provider("vllm", "http://localhost:8000/v1"),
    )
}

# Models that think before they answer, within the same token cap.
REASONING_MODELS = re.compile(
    r"\b(gpt-([5-9]|oss)|o[134]\b|gemini-(2\.5|[3-9])|deepseek-(?!chat|v[23])|grok-[4-9]|qwq|qwen3|magistral)"
    r"|thinking|reason",
    re.I,
)
# Models with a hosted one's name that anyone may run.
OPEN_MODELS = re.compile(r"gpt-(oss|j|neo|2)|deepseek-(?!(chat|reasoner|flash)$)", re.I)

# What stands in for thoughts that another model had. Google documents this signature for the purpose.
NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}
NO_REASONING = " "  # an empty text counts as missing

# Settings that only tune a reply, so that a model can do without them, and how errors spell each.
DISPENSABLE = {
    "temperature": "temperature",
    "top_p": "top.?p",
    "top_k": "top.?k",
    "min_p": "min.?p",
    "seed": "seed",
    "presence_penalty": "presence.?penalty|penalty is not",
    "frequency_penalty": "frequency.?penalty|penalty is not",
    "repetition_penalty": "repetition.?penalty",
    "stop": "stop(.?sequences)?",
    "logprobs": "(top|response)?.?logprobs",
    "reasoning_effort": "(reasoning.?)?effort|think(ing)?(.?(level|budget|config))?",
    "verbosity": "verbosity",
    "parallel_tool_calls": "parallel.?tool.?calls",
}

# An error's type or code when it comes as a 429, and waiting does not help.
EMPTY_ACCOUNT = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_hard_limit_reached",
    "billing_not_active",
    "usage_limit_reached",
)

# How a `finish_reason` begins. Gemini adds its cause, as in "content_filter: RECITATION".
CUT_OFF = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
FILTERED = ("content_filter", "safety", "recitation", "prohibited_content", "sensitive", "refusal")
BROKEN_OFF = ("error", "network_error", "insufficient_system_resource")


def maker_of(model: str) -> Provider | None:
    """The provider whose models have names like this one."""
    if "/" in model or (":" in model and not model.startswith("ft:")):  # a hub's name, or Ollama's
        return None
    return next((provider for provider in PROVIDERS.values() if model.startswith(provider.prefixes)), None)
