"""Posting to a webhook, with the headers of Standard Webhooks. Its address is a secret, and never shown."""

import hashlib
import hmac
import os
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from http.client import HTTPException
from urllib.error import URLError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from weighin.config import Config
from weighin.core import CallError, InputError
from weighin.core.agent import is_url
from weighin.providers.connection import proxy_for, trusted_certificates
from weighin.providers.failures import retry_after

_TIMEOUT_SECONDS = 10
_LEAST_SECRET_BYTES = 24
_KEPT_IN_URLS = "%/:?&=+,;@!$'()*[]"


class Webhook:
    def __init__(self, config: Config) -> None:
        url = _variable(config.webhook_env, "webhook_env") if config.webhook_env else config.webhook or ""
        if not is_url(url):
            raise InputError(f"{config.webhook_env} must hold a URL that starts with https:// or http://")
        parts = urlsplit(url)
        self.digest = hashlib.sha256(url.encode()).hexdigest()[:32]  # what the store knows it by
        rest = quote(f"{parts.path}{parts.query and '?'}{parts.query}", _KEPT_IN_URLS)
        self._url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{rest}"
        self._headers = {"Content-Type": "application/json", "User-Agent": "weighin"}
        if parts.username:
            login = unquote(f"{parts.username}:{parts.password or ''}")
            self._headers["Authorization"] = f"Basic {b64encode(login.encode()).decode()}"
        self._secret = _secret(config.webhook_secret_env) if config.webhook_secret_env else None

    def post(self, id: str, body: str) -> None:
        """Raises `CallError` unless the receiver takes it. Blocks."""
        now = int(time.time())
        headers = self._headers | {"webhook-id": id, "webhook-timestamp": str(now)}
        if self._secret:
            signature = hmac.digest(self._secret, f"{id}.{now}.{body}".encode(), "sha256")
            headers["webhook-signature"] = f"v1,{b64encode(signature).decode()}"
        try:
            with self._opener().open(
                Request(self._url, body.encode(), headers), None, _TIMEOUT_SECONDS
            ) as reply:
                status, wait = reply.status, retry_after(reply.headers)
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            raise CallError(f"no reply ({type(cause).__name__})") from None  # its words may hold the address
        if not 200 <= status < 300:
            raise CallError(f"HTTP {status}", status=status, retry_after=wait)

    def _opener(self) -> OpenerDirector:
        """It follows no redirect. httpx would log the address, and aiohttp cannot resolve a host at exit."""
        opener, scheme, proxy = OpenerDirector(), urlsplit(self._url).scheme, proxy_for(self._url)
        opener.add_handler(HTTPHandler())
        if "https" in (scheme, urlsplit(proxy or "").scheme):
            opener.add_handler(HTTPSHandler(context=trusted_certificates()))
        if proxy:
            opener.add_handler(ProxyHandler({scheme: proxy}))
        return opener


def _variable(name: str, setting: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise InputError(f"the variable {name} is not set; set it, or remove {setting} from the config")
    return value


def _secret(variable: str) -> bytes:
    encoded = _variable(variable, "webhook_secret_env").removeprefix("whsec_")
    with suppress(ValueError):
        padded = encoded + "=" * (-len(encoded) % 4)
        if len(secret := b64decode(padded, validate=True)) >= _LEAST_SECRET_BYTES:
            return secret
    raise InputError(
        f"{variable} must hold whsec_ and then at least {_LEAST_SECRET_BYTES} bytes in base64;"
        " `openssl rand -base64 32` makes those"
    )
