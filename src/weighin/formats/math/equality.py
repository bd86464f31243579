"""When two results are the same. Each gets a key of its own, so equality is symmetric and transitive."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from weighin.formats.math.notation import LONGEST, tidy
from weighin.runtime.processes import NoAnswer, Workers

_DECIMAL = r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?"
_RATIONAL = re.compile(rf"(-?)(?:(\d+) (?=\d+/))?({_DECIMAL})(?: ?/ ?(-?{_DECIMAL}))?(%?)")
_ROUNDED = re.compile(r"-?\d+\.(\d{6,})")
_MATRIX = re.compile(r"\\begin\{[pb]?matrix\}(.*)\\end\{[pb]?matrix\}")
_WORDS = re.compile(r"[A-Za-z ()]+|\d+:\d+.*|\d+_\{?\d+\}?")
_LIST_PARTS = re.compile(r"[(\[{]|[)\]}]|, ?(?:and |or )?| and | or ")
_UNION_PARTS = re.compile(r"[(\[{]|[)\]}]|\\cup|(?<=[)\] ])U(?=[(\[ ])")
_MAX_DEPTH = 6
_ALGEBRA_SECONDS = 10.0  # the worker gives up sooner by itself, where the system lets it count CPU time

_algebra = Workers(
    "weighin.runtime.algebra_worker", otherwise="expressions are compared by spelling; reinstall math-verify"
)


def keys_of(results: Sequence[str]) -> list[str]:
    """A key for each result. A decimal of six places or more joins the exact result that rounds to it."""
    if len(set(results)) == 1 and not _RATIONAL.fullmatch(results[0]):
        return [_spelling(results[0])] * len(results)  # nothing to tell apart: spare the algebra
    keys = {result: _key(result) for result in results}
    exact = {key: value for r, key in keys.items() if not _ROUNDED.fullmatch(r) and (value := _value(key))}
    for result in keys:
        if len(result) <= LONGEST and (rounded := _ROUNDED.fullmatch(result)):
            step = Fraction(1, 10 ** min(len(rounded[1]), 14))
            near = [key for key, value in exact.items() if abs(value - Fraction(result)) < step]
            if len(near) == 1 and _is_endless(near[0]) and abs(Fraction(result)) > 1000 * step:
                keys[result] = near[0]
    return [keys[result] for result in results]


@lru_cache(maxsize=4096)
def _key(result: str, depth: int = 0) -> str:
    if len(result) > LONGEST or depth > _MAX_DEPTH:
        return _spelling(result)
    if (number := _rational(result)) is not None:
        return str(number)

    def keys(parts: Sequence[str]) -> list[str]:
        return [_key(tidy(part.strip()), depth + 1) for part in parts]

    if matrix := _MATRIX.fullmatch(result):
        rows = [",".join(keys(row.split("&"))) for row in re.split(r"\\\\|\\ ", matrix[1]) if row.strip()]
        return "(" + (";" if "&" in result else ",").join(rows) + ")"
    if len(parts := _split(result, _LIST_PARTS)) > 1:
        return "{" + ",".join(sorted(keys(parts))) + "}"
    if len(parts := _split(result, _UNION_PARTS)) > 1:
        return "U".join(sorted(keys(parts)))
    if result.count(r"\pm") == 1:
        return "{" + ",".join(sorted(keys([result.replace(r"\pm", sign) for sign in "+-"]))) + "}"
    if members := re.fullmatch(r"\\?\{(.*?)\\?\}", result):
        return _key(members[1].strip(), depth + 1)
    if result.startswith(("(", "[")) and result.endswith((")", "]")):
        parts = _split(result[1:-1], _LIST_PARTS)
        if len(parts) > 1:
            return result[0] + ",".join(keys(parts)) + result[-1]
    if _WORDS.fullmatch(result) or result.lstrip("-") == r"\infty":
        return _spelling(result.lower().strip("()") if len(result) > 1 else result)
    return fingerprint(result) or _spelling(result)


@lru_cache(maxsize=50_000)
def fingerprint(expression: str) -> str | None:
    """Text that is equal for expressions of equal value; None if it cannot be worked out in time."""
    try:
        found: str | None = _algebra.ask(expression, _ALGEBRA_SECONDS)
    except NoAnswer:
        return None
    return found


def _rational(result: str) -> Fraction | None:
    found = _RATIONAL.fullmatch(result)
    if not found:
        return None
    sign, whole, top, bottom, percent = found.groups()
    if not (divisor := Fraction(bottom or 1)):
        return None
    value = (int(whole or 0) + Fraction(top) / divisor) / (100 if percent else 1)
    return -value if sign else value


def _value(key: str) -> Fraction | None:
    return _rational(key.removeprefix("~"))


def _is_endless(key: str) -> bool:
    """Whether a number has no short decimal form, so that a decimal can only be a rounding of it."""
    value = _value(key)
    return key.startswith("~") or (value is not None and 10**14 % value.denominator != 0)


def _split(text: str, tokens: re.Pattern[str]) -> list[str]:
    """`text` cut at the separators that lie outside every bracket."""
    parts, start, depth = [], 0, 0
    for token in tokens.finditer(text):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        elif depth == 0:
            parts.append(text[start : token.start()])
            start = token.end()
    return [*parts, text[start:]]


def _spelling(result: str) -> str:
    return result.replace(" ", "")
