"""A model behind an OpenAI-compatible API."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from weighin.core import Agent, CallError, InputError, Reply, Request
from weighin.core.agent import without_credentials
from weighin.providers.base import Backend, one_line
from weighin.providers.completion import billed, read_completion, read_error, usage_in, wire_settings
from weighin.providers.connection import Connection, Response, is_local
from weighin.providers.prices import FREE, Price, listed
from weighin.providers.quirks import PROVIDERS, Provider, maker_of
from weighin.providers.tokens import estimate_usage

HIDDEN = "[hidden]"
_SHORTEST_IN_REPLIES = 8  # a placeholder such as "EMPTY" or "x" must not be cut out of answers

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
        # Behind a gateway, the maker's price is the best guess.
        maker = self._provider or maker_of(self._model)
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
        assert self._connection is not None
        while True:
            settings = self._accepted(wire_settings(request))
            body = {**settings, "model": self._model, "messages": request.messages}
            response = await self._connection.post(json.dumps(body, default=dict).encode())
            try:
                return self._read(response, request)
            except CallError as error:
                said = str(error)
                refused = _refused_setting(said, settings) if response.status in (400, 422) else None
                if refused is None:
                    raise
                # One caller's value out of range must not cost later callers the setting.
                self._refused.add(refused if _UNSUPPORTED.search(said) else f"{refused}={settings[refused]}")
                if error.usage is not None:  # the call was reserved for once
                    raise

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

    def _read(self, response: Response, request: Request) -> Reply:
        status, hide = response.status, self._credentials.hide
        if status is None:
            message = one_line(f"no reply from {self._address}: {hide(response.broken)}")
            raise CallError(
                message, retryable=True, usage=estimate_usage(request) if response.was_taken_up else None
            )
        text = response.content.decode("utf-8-sig", errors="replace")
        try:
            body = fields = hide(json.loads(text, strict=False), in_reply=status == 200)
        except (ValueError, RecursionError):
            body, fields = hide(text), usage_in(text)
        if status == 200:
            # A provider that set out to answer bills for it. A web page at a wrong address does not.
            if body is fields or not (response.broken or text.lstrip().startswith(("{", "data:"))):
                return read_completion(fields, request)
            cause = hide(response.broken) or "it is cut off, or is not JSON"
            usage = billed(fields, request) or estimate_usage(request)
            message = one_line(f"cannot read the reply: {cause}")
            raise CallError(message, retryable=not response.oversized, usage=usage)
        if 300 <= status < 400:
            body = "a redirect, which is never followed; set base_url to the new address"
        raise read_error(status, body, billed(fields, request), _retry_after(response.headers))


class Credentials:
    """An endpoint's key: where it comes from, how it is sent, and how it is kept out of all else."""

    def __init__(self, base_url: str, api_key_env: str | None, model: str) -> None:
        url = urlsplit(base_url)
        self.headers: dict[str, str] = {}
        secrets = [value for name, value in parse_qsl(url.query) if "version" not in name]
        if url.username or url.password:
            user, password = unquote(url.username or ""), unquote(url.password or "")
            token = b64encode(f"{user}:{password}".encode()).decode()
            self.headers["Authorization"] = f"Basic {token}"
            secrets += [token, password or user]
        if api_key_env:
            key = os.environ.get(api_key_env, "").strip()
            if not key:
                raise InputError(f"model {model!r} needs a key; set the environment variable {api_key_env}")
            if not (key.isascii() and key.isprintable()):
                raise InputError(f"{api_key_env} holds characters that no key has; set it to the key alone")
            self.headers["Authorization"] = f"Bearer {key}"
            secrets.append(key)
        spellings = {each for secret in secrets if secret for each in (secret, quote(secret, safe=""))}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def hide(self, value: Any, *, in_reply: bool = False) -> Any:
        """A JSON value with the secrets taken out of every string in it."""
        if not self._secrets:
            return value
        if isinstance(value, str):
            for secret in self._secrets:
                if len(secret) >= (_SHORTEST_IN_REPLIES if in_reply else 3):
                    value = value.replace(secret, HIDDEN)
        elif isinstance(value, dict):
            return {self.hide(k, in_reply=True): self.hide(v, in_reply=in_reply) for k, v in value.items()}
        elif isinstance(value, list):
            return [self.hide(item, in_reply=in_reply) for item in value]
        return value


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
