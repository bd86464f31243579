"""The APIs that need the extra, as data."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(frozen=True, slots=True)
class Api:
    name: str
    base_url: str  # for a cloud, whose address depends on the account, only what prices are listed under
    api_key_env: str | None
    domains: tuple[str, ...]  # the only hosts that are sent its credentials unasked
    login: str | None = None  # what stands in for a key
    is_cloud: bool = False
    service: str = ""  # in the name of its hosts, where those domains hold other people's servers too
    fetches_images: bool = True  # from an address in a message
    blocks: bool = False  # its SDK holds a thread for each call

    def owns(self, url: str) -> bool:
        parts = urlsplit(url)
        host = f".{parts.hostname}"
        return parts.scheme == "https" and any(host.endswith(f".{domain}") for domain in self.domains)

    def is_behind_gateway(self, url: str | None) -> bool:
        """Gateways name models after their cloud too, and speak OpenAI's protocol."""
        if not (url and self.is_cloud):
            return False
        parts = urlsplit(url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        is_own = self.owns(url) and self.service in (parts.hostname or "")
        return not is_own or (path.endswith("/v1") and not path.endswith("/openai/v1"))


APIS = {
    api.name: api
    for api in (
        Api("openai-responses", "https://api.openai.com/v1", "OPENAI_API_KEY", ("api.openai.com",)),
        Api("anthropic-native", "https://api.anthropic.com", "ANTHROPIC_API_KEY", ("api.anthropic.com",)),
        Api(
            "gemini-native",
            "https://generativelanguage.googleapis.com",
            "GEMINI_API_KEY",
            ("generativelanguage.googleapis.com",),
            fetches_images=False,
        ),
        Api(
            "azure",
            "https://resource.openai.azure.com",
            "AZURE_OPENAI_API_KEY",
            ("openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"),
            is_cloud=True,
        ),
        Api(
            "bedrock",
            "https://bedrock-runtime.us-east-1.amazonaws.com",
            "AWS_BEARER_TOKEN_BEDROCK",
            ("amazonaws.com",),
            login="AWS credentials",
            is_cloud=True,
            service="bedrock-runtime",
            fetches_images=False,
            blocks=True,
        ),
        Api(
            "vertex",
            "https://aiplatform.googleapis.com",
            None,
            ("googleapis.com",),
            login="Google Cloud credentials",
            is_cloud=True,
            fetches_images=False,
        ),
    )
}

# For a cloud's own protocol at any address.
NATIVE = {f"{name}-native": api for name, api in APIS.items() if api.is_cloud}

# OpenAI's models that its chat completions do not serve.
RESPONSES_ONLY = re.compile(r"(gpt-[0-9.]+|o[0-9])-(pro|codex|(mini-)?deep-research)\b")
