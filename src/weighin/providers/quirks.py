"""What is special about each provider, as data."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    base_url: str
    api_key_env: str | None = None  # None for a server of one's own, which is free
    default_model: str | None = None  # a cheap one
    prefixes: tuple[str, ...] = ()  # of model names that need no `provider:` in front


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai",
            "https://api.openai.com/v1",
            "OPENAI_API_KEY",
            "gpt-5.4-mini",
            ("gpt-", "chatgpt-", "o1", "o3", "o4", "ft:gpt-"),
        ),
        Provider(
            "anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", "claude-haiku-4-5", ("claude-",)
        ),
        Provider(
            "gemini",
            "https://generativelanguage.googleapis.com/v1beta/openai",
            "GEMINI_API_KEY",
            "gemini-3.5-flash-lite",
            ("gemini-",),
        ),
        Provider(
            "openrouter",
            "https://openrouter.ai/api/v1",
            "OPENROUTER_API_KEY",
            "meta-llama/llama-3.3-70b-instruct",
        ),
        Provider(
            "deepseek", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY", "deepseek-flash", ("deepseek-",)
        ),
        Provider("ollama", "http://localhost:11434/v1"),
        Provider("vllm", "http://localhost:8000/v1"),
    )
}


def maker_of(model: str) -> Provider | None:
    """The provider whose models have names like this one."""
    if "/" in model or (":" in model and not model.startswith("ft:")):  # a hub's name, or Ollama's
        return None
    return next((provider for provider in PROVIDERS.values() if model.startswith(provider.prefixes)), None)
