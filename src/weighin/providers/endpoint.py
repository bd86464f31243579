"""A model behind an OpenAI-compatible API."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from weighin.core import Agent, CallError, Reply, Request
from weighin.core.agent import without_credentials
from weighin.providers.base import Backend
from weighin.providers.completion import read_completion, read_error, wire_settings
from weighin.providers.connection import Connection, is_local
from weighin.providers.credentials import Credentials
from weighin.providers.messages import one_line
from weighin.providers.prices import FREE, Price, listed
from weighin.providers.providers import PROVIDERS, Provider, maker_of

# Settings that only tune a reply, so that a model which refuses one can do without it.
_DISPENSABLE = ("temperature", "top_p", "seed", "presence_penalty", "frequency_penalty", "stop", "logprobs")
_UNSUPPORTED = re.compile(r"support|unrecognized|unknown|not permitted|instead|max_completion", re.I)
_BAD_CAP = re.compile(r"too large|at most|exceed|context", re.I)


class Endpoint(Backend):
    def __init__(self, model: str, provider: Provider | None, agent: Agent) -> None:
        self.name = self._model = model
        self.identity = model.rpartition("/")[2] or model  # the same model, whoever hosts it
        self._url = agent.base_url or (provider.base_url if provider else "")
        self.endpoint = self._address = without_credentials(self._url)
        # A provider's key is picked up only for that provider's own address.
        self._host = next(
            (p for p in PROVIDERS.values() if _origin(p.base_url) == _origin(self._address)), None
        )
        self._key_variable = agent.api_key_env or (self._host.api_key_env if self._host else None)
        self._provider = provider
        self._refused: set[str] = set()
        self._connection: Connection | None = None
        if provider is PROVIDERS["ollama"]:
            self.concurrency = 4  # it queues the rest, and the wait would count against the timeout

    def list_price(self) -> Price | None:
        if self._provider and self._provider.api_key_env is None:
            return FREE
        maker = self._provider or maker_of(
            self._model
        )  # behind a gateway, the maker's price is the best guess
        for url in (None if is_local(self._address) else self._address, maker and maker.base_url):
            if url and (found := listed(self._model, url))[0]:
                price, self.context_tokens = found
                return price
        return None

    def load(self) -> None:
        self._credentials = Credentials(self._url, self._key_variable, self._model)
        query = urlsplit(self._url).query
        url = f"{self._address.removesuffix('/chat/completions')}/chat/completions{query and '?'}{query}"
        self._connection = Connection(url, self._credentials.headers)

    async def complete(self, request: Request) -> Reply:
        while True:
            settings = self._accepted(wire_settings(request))
            status, headers, body = await self._post(
                {**settings, "model": self._model, "messages": request.messages}
            )
            if status == 200:
                return read_completion(body, request)
            if 300 <= status < 400:
                body = "a redirect, which is never followed; set base_url to the new address"
            error = read_error(status, body, _retry_after(headers))
            refused = _refused_setting(str(error), settings) if status in (400, 422) else None
            if refused is None:
                raise error
            # One caller's value out of range must not cost later callers the setting.
            self._refused.add(
                refused if _UNSUPPORTED.search(str(error)) else f"{refused}={settings[refused]}"
            )

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _accepted(self, settings: dict[str, Any]) -> dict[str, Any]:
        if self._refused:
            for name in ("max_tokens", *_DISPENSABLE):
                if name in settings and self._refused & {name, f"{name}={settings[name]}"}:
                    value = settings.pop(name)
                    if name == "max_tokens":
                        settings["max_completion_tokens"] = value
                    elif name == "logprobs":
                        settings.pop("top_logprobs", None)
        return settings

    async def _post(self, body: Mapping[str, Any]) -> tuple[int, Mapping[str, str], Any]:
        assert self._connection is not None
        sent = json.dumps(body, default=dict).encode()
        try:
            status, headers, content = await self._connection.post(sent)
        except CallError:
            raise
        except Exception as error:
            cause = self._credentials.hide(f"{type(error).__name__}: {error}").removesuffix(": ")
            failure = CallError(one_line(f"no reply from {self._address}: {cause}"), retryable=True)
        else:
            try:
                parsed = json.loads(content.decode("utf-8-sig", errors="replace"), strict=False)
                return status, headers, self._credentials.hide(parsed, in_reply=status == 200)
            except (ValueError, RecursionError):
                return status, headers, self._credentials.hide(content.decode(errors="replace"))
        raise failure  # out here, so that it carries no cause that might hold the key


def _origin(url: str) -> tuple[str, str]:
    return urlsplit(url)[:2]


def _refused_setting(message: str, sent: Mapping[str, Any]) -> str | None:
    """The setting that a 400 complains of, if we can do without it or spell it another way."""
    if "max_tokens" in sent and re.search(r"\bmax_(completion_)?tokens\b", message):
        # A cap that is merely too large must stay: a server may ignore the other spelling.
        return "max_tokens" if _UNSUPPORTED.search(message) and not _BAD_CAP.search(message) else None
    return next((name for name in _DISPENSABLE if name in sent and re.search(rf"{name}\b", message)), None)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
        return float(value)
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError, OverflowError):
        return None
