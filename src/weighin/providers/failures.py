"""Reading a provider's error: what it says, and whether and when to try again."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from weighin.core import CallError, Usage
from weighin.providers.base import one_line
from weighin.providers.loose import at
from weighin.providers.quirks import EMPTY_ACCOUNT

_PASSING = (408, 409, 425, 429, 500, 502, 503, 504, 520, 522, 524, 529)
_NUMBER = r"[0-9]{1,9}(?:\.[0-9]+)?"
_DELAY_IN_WORDS = re.compile(
    rf"(?:retry|try again) (?:in|after) (?:([0-9]{{1,4}})m(?=[0-9]))?({_NUMBER}) ?(ms|s)", re.I
)


def read_error(status: int, body: Any, usage: Usage | None, retry_after: float | None = None) -> CallError:
    error = _error_in(body)
    said, upstream = _words(error), _upstream(error)
    if upstream:
        said, error = f"{said}: {_words(upstream)}", upstream
    if at(error, "type") == "exceed_context_size_error":
        tokens, room = error.get("n_prompt_tokens"), error.get("n_ctx")
        said = f"the prompt has {tokens} tokens and the context holds {room}; shorten one or raise the other"
    elif isinstance(field := at(error, "param"), str) and field and field not in said:
        said = f"{field}: {said}"
    lasting = _lasting_cause(error) if status == 429 else None
    if status == 429 and usage and not (usage.output_tokens or usage.cost):
        usage = None  # the prompt was counted, and turned away
    return CallError(
        one_line(f"HTTP {status}: {f'{lasting} ({said})' if lasting else said}"),
        status=status,
        retryable=status in _PASSING and not lasting,
        retry_after=_delay_in(error) if retry_after is None else retry_after,
        usage=usage,
    )


def status_of(error: Any) -> int:
    """For an error that came inside a 200."""
    for code in (str(at(error, name)) for name in ("code", "status", "type")):
        if code.isdecimal() and len(code) == 3:
            return int(code)
        if code in EMPTY_ACCOUNT or code.lower().startswith(("rate_limit", "resource_exhausted")):
            return 429
    return 502


def retry_after(headers: Mapping[str, str]) -> float | None:
    for name, seconds in (("retry-after-ms", 0.001), ("x-ms-retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(_NUMBER, value := headers.get(name, "").strip()):
            return float(value) * seconds
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError, OverflowError):
        return None


def _error_in(body: Any) -> Any:
    return at(body, "error") or at(body, 0, "error") or body  # Gemini sends a list


def _words(error: Any) -> str:
    return str(at(error, "message") or at(error, "detail") or error or "no message")


def _upstream(error: Any) -> Any:
    """The error that OpenRouter was given, which it passes on as text."""
    raw = at(error, "metadata", "raw")
    with suppress(TypeError, ValueError, RecursionError):
        raw = json.loads(raw)
    return _error_in(raw)


def _details(error: Any) -> list[Any]:
    return details if isinstance(details := at(error, "details"), list) else []


def _lasting_cause(error: Any) -> str | None:
    """Why waiting would not help with this 429."""
    if at(error, "type") in EMPTY_ACCOUNT or at(error, "code") in EMPTY_ACCOUNT:
        return "the account is out of credit or quota; check its billing"
    if any("PerDay" in str(at(detail, "violations")) for detail in _details(error)):
        return "the day's quota is used up; raise it, or wait for tomorrow's"
    if _words(error).startswith("Request too large"):
        return "this one request is above the rate limit; shorten it or lower max_tokens"
    return None


def _delay_in(error: Any) -> float | None:
    """The longer of the two, since Gemini rounds its `retryDelay` down."""
    stated = (re.fullmatch(f"({_NUMBER})s", str(at(detail, "retryDelay"))) for detail in _details(error))
    delays = [float(found[1]) for found in stated if found]
    if found := _DELAY_IN_WORDS.search(_words(error)):
        delays.append(60 * int(found[1] or 0) + float(found[2]) / (1000 if found[3] == "ms" else 1))
    return max(delays, default=None)
