"""Guessing the format when none is given. A wrong guess loses votes, so `text` takes every doubt."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from weighin.core.lettering import options_in
from weighin.formats.table import BUILT_IN

_STUB = re.compile(r"^(?:async )?def \w+\(", re.M)
_UNWRITTEN = re.compile(r"(?:\"\"\"|'''|:|\.\.\.|\bpass|NotImplementedError(?:\(\))?)\s*+(?:```)?\Z")
_WRITE_FUNCTION = re.compile(
    r"\b(?:write|implement|complete) (?:an?|the|this) (?:\w+ )?python function", re.I
)
_ARITHMETIC = re.compile(
    r"(?:(?:what is|what['’]s|calculate|compute|evaluate|how much is):? )?[-($]{0,4}\d[\d,.]*+[ )]{0,4}"
    r"(?:(?:[-+*/^×÷x]|\*\*|plus|minus|times|divided by|multiplied by|% of)[-( $]{0,5}\d[\d,.]*+[ )]{0,4})+"
    r"[ =?.$]{0,5}",
    re.I,
)
_QUANTITY = re.compile(
    r"\bhow (?:many|much|old|far)\b|\bwhat(?: is|['’]s) the (?:total|sum|product|remainder|probability)\b"
    r"|\b(?:calculate|compute|solve for)\b",
    re.I,
)
_NUMBER = re.compile(r"\d[\d,.]*+|\b(?:two|three|four|five|six|seven|eight|nine|ten|half|twice)\b", re.I)
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d[,.]?")
_OPEN_ENDED = re.compile(
    r"\b(?:explain|describe|why|write|summari[sz]e|translate|discuss|should i)\b|```", re.I
)
_SHORT = 2000


def infer_format(prompt: str, choices: Sequence[str] = (), schema: Mapping[str, Any] | None = None) -> str:
    """The name of the format that a question most likely wants."""
    if choices:
        return "choice"
    if schema is not None:
        return "json"
    prompt = prompt.strip()
    if "code" in BUILT_IN and _wants_function(prompt):
        return "code"
    if _lists_options(prompt):
        return "choice"
    return "math" if len(prompt) <= _SHORT and _wants_number(prompt) else "text"


def _wants_function(prompt: str) -> bool:
    return bool((_STUB.search(prompt) and _UNWRITTEN.search(prompt[-40:])) or _WRITE_FUNCTION.search(prompt))


def _lists_options(prompt: str) -> bool:
    """Lettered options, as opposed to the lettered parts of one long question."""
    options = options_in(prompt).values()
    if not options or any(text.endswith("?") or _OPEN_ENDED.match(text) for text in options):
        return False
    asks = re.search(r"\?|\b(?:which|choose|pick|select)\b|_{3}", prompt, re.I)
    return bool(asks) or (len(options) >= 4 and not _OPEN_ENDED.search(prompt))


def _wants_number(prompt: str) -> bool:
    if _ARITHMETIC.fullmatch(prompt):
        return True
    if _OPEN_ENDED.search(prompt) or prompt.count("?") > 1 or not _QUANTITY.search(prompt[-300:]):
        return False
    return sum(not _YEAR.fullmatch(number) for number in _NUMBER.findall(prompt)) >= 2
