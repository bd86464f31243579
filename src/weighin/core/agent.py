"""A member of the team, as the user describes it."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, fields
from math import isfinite
from typing import Any
from urllib.parse import urlsplit

from weighin.core.errors import InputError
from weighin.core.task import Task


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Agent:
    """A model and how to call it. Making one does no I/O.

    `model` is a name (`"gpt-6-luna"`, `"ollama:llama3.2"`, a hub name, a `.gguf` file,
    `"recording:PATH#MODEL"`, `"python:MODULE:FUNCTION"`, `"a2a:URL"`), a function, or an object with
    `complete`.
    """

    model: Any
    _: KW_ONLY
    name: str | None = None  # by default the model's or the function's
    base_url: str | None = None  # an OpenAI-compatible endpoint
    api_key_env: str | None = None  # the name of the variable that holds the key
    group: str | None = None  # agents likely to share mistakes; by default those with the same model
    price: Mapping[str, float] | float | None = None  # USD per million tokens; 0 is free, None is looked up
    system: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    settings: Mapping[str, Any] | None = None  # other fields of the request
    context_tokens: int | None = None
    bid: float | Callable[[Task], float | None] | None = None  # USD per answer; a function's None declines
    concurrency: int | None = None  # calls in flight at this agent's endpoint
    structured_output: bool | None = None  # whether to ask by a JSON Schema; None does where that is safe
    vision: bool | None = None  # whether it can see images; None finds out
    erc_8004: Mapping[str, Any] | None = (
        None  # its `registry` and `id`, and optionally our own `client` address
    )

    def __post_init__(self) -> None:
        if not (_is_text(self.model) or callable(self.model) or hasattr(self.model, "complete")):
            raise InputError("model must be a model's name, a function, or an object with a complete method")
        for field, (holds, wanted) in _CHECKS.items():
            value = getattr(self, field)
            if value is not None and not holds(value):
                # These are where a key gets pasted by mistake.
                found = (
                    "" if field in ("base_url", "api_key_env", "settings", "erc_8004") else f", not {value!r}"
                )
                raise InputError(f"{field} must be {wanted}{found}")
        if not isinstance(self.model, str) and (self.base_url or self.api_key_env):
            raise InputError("base_url and api_key_env go with a model's name; remove them from a function")
        for field in ("model", "messages", "stream"):
            if field in (self.settings or ()):
                raise InputError(f"settings cannot hold {field!r}, which weighin sets; remove it")

    def __repr__(self) -> str:
        given = {f.name: value for f in fields(self)[1:] if (value := getattr(self, f.name)) is not None}
        if self.base_url:
            given["base_url"] = without_credentials(self.base_url)
        return f"Agent({self.model!r}{''.join(f', {field}={value!r}' for field, value in given.items())})"


def without_credentials(url: str) -> str:
    """The URL with no user, password or query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and value.isprintable()


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value) and value >= 0


def _is_count(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value > 0


def is_url(value: Any) -> bool:
    if not _is_text(value) or " " in value:
        return False
    try:
        parts = urlsplit(value)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def is_variable(value: object) -> bool:
    # Some keys are valid identifiers, but they are long and not in capitals.
    return isinstance(value, str) and value.isidentifier() and (value.isupper() or len(value) < 30)


def _is_price(value: object) -> bool:
    if not isinstance(value, Mapping):
        return _is_amount(value) and value == 0
    return set(value) - {"cached"} == {"input", "output"} and all(map(_is_amount, value.values()))


def _is_json_table(value: object) -> bool:
    try:
        return isinstance(value, Mapping) and bool(json.dumps(dict(value), allow_nan=False))
    except (TypeError, ValueError):
        return False


def is_address(value: object) -> bool:
    """Of an Ethereum account or contract."""
    return isinstance(value, str) and re.fullmatch("0x[0-9a-fA-F]{40}", value) is not None


def _is_registration(value: object) -> bool:
    if not isinstance(value, Mapping) or set(value) - {"client"} != {"registry", "id"}:
        return False
    chain, _, contract = str(value["registry"]).rpartition(":")
    return (
        re.fullmatch("eip155:[1-9][0-9]{0,31}", chain) is not None
        and is_address(contract)
        and type(value["id"]) is int
        and 0 <= value["id"] < 2**256
        and is_address(value.get("client", contract))
    )


_CHECKS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "name": (_is_text, "one line of text"),
    "base_url": (is_url, "a URL such as http://localhost:8000/v1"),
    "api_key_env": (is_variable, "the name of an environment variable, such as MY_API_KEY, and not the key"),
    "group": (_is_text, "one line of text"),
    "price": (_is_price, "0, or USD per million tokens by 'input', 'output' and optionally 'cached'"),
    "system": (lambda value: isinstance(value, str), "text"),
    "temperature": (_is_amount, "a number from 0 up"),
    "max_tokens": (_is_count, "a whole number from 1 up"),
    "settings": (_is_json_table, "a table of request fields with JSON values"),
    "context_tokens": (_is_count, "a whole number from 1 up"),
    "bid": (lambda value: callable(value) or _is_amount(value), "USD per answer, or a function of the task"),
    "concurrency": (_is_count, "a whole number from 1 up"),
    "structured_output": (lambda value: isinstance(value, bool), "true or false"),
    "vision": (lambda value: isinstance(value, bool), "true or false"),
    "erc_8004": (
        _is_registration,
        '{ registry = "eip155:CHAIN:ADDRESS", id = NUMBER }, optionally with client = "ADDRESS";'
        " an address is 0x and 40 hexadecimal digits",
    ),
}
