"""An endpoint's key, and keeping it out of what the endpoint says."""

import os
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from weighin.core import InputError

HIDDEN = "[hidden]"
_SHORTEST_IN_REPLIES = 8  # a placeholder such as "EMPTY" or "x" must not be cut out of answers
_HARMLESS = 3  # characters of a secret's start; or each word that ends in "s" would wait, for "sk-"


class Credentials:
    """An endpoint's key: where it comes from, how it is sent, and how it is kept out of all else."""

    def __init__(self, base_url: str, api_key_env: str | None, model: str) -> None:
        url = urlsplit(base_url)
        self.headers: dict[str, str] = {}
        self.key: str | None = None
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
            self.key, self.headers["Authorization"] = key, f"Bearer {key}"
            secrets.append(key)
        spellings = {each for secret in secrets if secret for each in (secret, quote(secret, safe=""))}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def hiding(self, on_text: Callable[[str], object]) -> "Hiding":
        return Hiding([secret for secret in self._secrets if len(secret) >= _SHORTEST_IN_REPLIES], on_text)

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


class Hiding:
    """Passes text on in pieces, less the secrets, which may lie across several pieces."""

    def __init__(self, secrets: Sequence[str], on_text: Callable[[str], object]) -> None:
        self._secrets, self._on_text = secrets, on_text
        self._tail = ""  # the end of the text so far, if a secret starts that way
        self._passed = 0  # how much of the tail went out

    def __call__(self, piece: str) -> None:
        text = self._tail + piece
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        start = self._passed if text.startswith(self._tail[: self._passed]) else 0
        cut = min((_start_of(secret, text) for secret in self._secrets), default=len(text))
        end = max(start, cut if len(text) - cut > _HARMLESS else len(text))
        self._tail, self._passed = text[cut:], end - cut
        self._on_text(text[start:end])

    def flush(self) -> None:
        self._on_text(self._tail[self._passed :])


def _start_of(secret: str, text: str) -> int:
    """Where the text's end begins to spell the secret; its length if it does not."""
    place = text.find(secret[0], max(len(text) - len(secret), 0))
    while place >= 0 and not secret.startswith(text[place:]):
        place = text.find(secret[0], place + 1)
    return place if place >= 0 else len(text)
