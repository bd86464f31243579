"""JSON on its way in and out."""

import json
import re
from dataclasses import fields, is_dataclass
from math import isfinite
from typing import Any

from starlette.responses import JSONResponse

from weighin.core import InputError
from weighin.core.limits import MAX_NESTING, nests_too_deeply

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return encode(content)


def encode(value: Any) -> bytes:
    # In ASCII, which can also carry the half of a surrogate pair that a stored reply may hold.
    return json.dumps(value, separators=(",", ":"), default=fields_of).encode()


def fields_of(value: Any) -> dict[str, Any]:
    """A dataclass or a mapping as a dict, one level deep."""
    return {f.name: getattr(value, f.name) for f in fields(value)} if is_dataclass(value) else dict(value)


def checked_json(body: bytes) -> bytes:
    """A request's body, with nothing in it that cannot be stored or sent on."""
    too_deep = InputError(f"the body is nested more than {MAX_NESTING} deep; flatten it")
    try:
        value = json.loads(body.decode("utf-8-sig"), parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"the body is not valid JSON in UTF-8: {error}") from None
    if nests_too_deeply(value):
        raise too_deep
    if _ESCAPED_SURROGATE.search(body):
        return _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)).encode()
    return body


def _finite(literal: str) -> float:
    if not isfinite(number := float(literal)):
        raise ValueError(f"{literal:.20} is not a finite number")
    return number
