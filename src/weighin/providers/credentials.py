"""An endpoint's key: where it comes from, how it is sent, and how it is kept out of everything else."""

import os
from base64 import b64encode
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from weighin.core import InputError

HIDDEN = "[hidden]"
_SHORTEST_IN_REPLIES = 8  # a placeholder such as "EMPTY" or "x" must not be cut out of answers


class Credentials:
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
