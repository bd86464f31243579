"""Each API's client, with the SDK's own retries off. Only the SDK that is asked for is imported."""

import os
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.models import Model

from weighin.core import InputError
from weighin.providers.base import described
from weighin.providers.sdk.apis import Api
from weighin.providers.sdk.transport import Transport

_LONGEST_CALL = 3600  # seconds; the team's timeout ends a call sooner
_GOOGLE_SCOPE = "https://www.googleapis.com/auth/cloud-platform"


def connect(api: Api, model: str, url: str | None, key: str | None) -> tuple[Model, Callable[[], None]]:
    """The model, and what closes its connections. With no `key`, the cloud's own credentials are used."""
    if api.name == "bedrock":
        return _bedrock(model, url, key)
    transport = Transport()
    http = httpx2.AsyncClient(transport=transport, timeout=_LONGEST_CALL, trust_env=False)
    make = {
        "openai-responses": _responses,
        "anthropic-native": _anthropic,
        "gemini-native": _gemini,
        "azure": _azure,
        "vertex": _claude_on_vertex if model.startswith("claude") else _gemini_on_vertex,
    }[api.name]
    return make(model, url or (None if api.is_cloud else api.base_url), key, http), transport.close


def _responses(model: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(api_key=key, base_url=url, http_client=http, max_retries=0)
    unstored = OpenAIResponsesModelSettings(openai_store=False)  # unlike chat, this API keeps what it is sent
    return OpenAIResponsesModel(model, provider=OpenAIProvider(openai_client=client), settings=unstored)


def _azure(model: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.azure import AzureProvider

    resource = urlsplit(url or os.environ.get("AZURE_OPENAI_ENDPOINT", "").strip())
    if resource.scheme not in ("http", "https"):
        raise InputError(
            f"model 'azure:{model}' needs its resource's address; "
            "set AZURE_OPENAI_ENDPOINT or base_url to https://NAME.openai.azure.com"
        )
    address = f"{resource.scheme}://{resource.netloc}{resource.path.partition('/openai')[0].rstrip('/')}"
    provider = AzureProvider(azure_endpoint=f"{address}/openai/v1", api_key=key, http_client=http)
    return OpenAIChatModel(model, provider=provider, settings={"max_retries": 0})


def _anthropic(model: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropic

    return _claude(model, AsyncAnthropic(api_key=key, base_url=url, http_client=http, max_retries=0))


def _claude_on_vertex(model: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropicVertex

    credentials, project, location = _google_cloud(model, has_key=bool(key))
    client = AsyncAnthropicVertex(
        project_id=project,
        region=location,
        credentials=credentials,
        access_token=key,
        base_url=url,
        http_client=http,
        max_retries=0,
    )
    return _claude(model, client)


def _claude(model: str, client: Any) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    return AnthropicModel(model, provider=AnthropicProvider(anthropic_client=client))


def _gemini(model: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleModel(model, provider=GoogleProvider(api_key=key or "", base_url=url, http_client=http))


def _gemini_on_vertex(model: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google_cloud import GoogleCloudProvider

    if key:
        provider = GoogleCloudProvider(api_key=key, base_url=url, http_client=http)
    else:
        credentials, project, location = _google_cloud(model, has_key=False)
        provider = GoogleCloudProvider(
            credentials=credentials, project=project, location=location, base_url=url, http_client=http
        )
    return GoogleModel(model, provider=provider)


def _google_cloud(model: str, *, has_key: bool) -> tuple[Any, str, str]:
    """The credentials, the project and the location."""
    import google.auth
    from google.auth.exceptions import GoogleAuthError

    try:
        credentials, project = (None, None) if has_key else google.auth.default(scopes=[_GOOGLE_SCOPE])
    except GoogleAuthError as error:
        raise InputError(
            f"model 'vertex:{model}' needs Google Cloud credentials; run `gcloud auth application-default "
            f"login`, or set GOOGLE_APPLICATION_CREDENTIALS ({described(error)})"
        ) from None
    if not (project := os.environ.get("GOOGLE_CLOUD_PROJECT") or project):
        raise InputError(f"model 'vertex:{model}' needs a project; set GOOGLE_CLOUD_PROJECT")
    return credentials, project, os.environ.get("GOOGLE_CLOUD_LOCATION") or "global"


def _bedrock(model: str, url: str | None, key: str | None) -> tuple[Model, Callable[[], None]]:
    import boto3
    from botocore import UNSIGNED
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError
    from pydantic_ai.models.bedrock import BedrockConverseModel
    from pydantic_ai.providers.bedrock import BedrockProvider

    config = Config(
        retries={"total_max_attempts": 1},
        read_timeout=600,  # a call that was given up keeps its thread until then
        max_pool_connections=64,
        signature_version=UNSIGNED if key else None,
    )
    try:
        session = boto3.Session(region_name=os.environ.get("AWS_REGION") or None)
        if not session.region_name:
            raise InputError(f"model 'bedrock:{model}' needs a region; set AWS_REGION, such as to us-east-1")
        if not key and not session.get_credentials():
            raise InputError(
                f"model 'bedrock:{model}' needs AWS credentials; "
                "run `aws configure`, or set AWS_BEARER_TOKEN_BEDROCK to a Bedrock API key"
            )
        client = session.client("bedrock-runtime", endpoint_url=url, config=config)
    except BotoCoreError as error:
        raise InputError(f"model 'bedrock:{model}': {described(error)}; check the AWS set-up") from None
    if key:
        client.meta.events.register(
            "before-call", lambda params, **_: params["headers"].update(Authorization=f"Bearer {key}")
        )
    return BedrockConverseModel(model, provider=BedrockProvider(bedrock_client=client)), client.close
