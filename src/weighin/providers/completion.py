"""Reading a chat completion in OpenAI's shape, as loosely as providers write it."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from weighin.core import CallError, Message, Reply, Request, Usage
from weighin.providers.base import DeclinedError, one_line
from weighin.providers.tokens import estimate_prompt, estimate_tokens

_PASSING = (408, 409, 425, 429, 500, 502, 503, 504, 520, 522, 524, 529)
_USAGE_FIELD = re.compile(r'"usage"\s*:\s*(\{(?:[^{}]|\{[^{}]*\})*\})')


def wire_settings(request: Request) -> dict[str, Any]:
    settings = dict(request.settings)
    if settings.get("top_logprobs"):
        settings["logprobs"] = True
    return settings


def read_completion(body: Any, request: Request) -> Reply:
    """The reply in a body that came with status 200, which may yet hold an error or nothing."""
    choice = _at(body, "choices", 0)
    if failed := next((part for part in (body, choice) if _at(part, "error")), None):
        code = str(_at(failed, "error", "code"))
        status = int(code) if code.isdecimal() and len(code) == 3 else 502
        raise read_error(status, failed, billed(body, request))
    message = _at(choice, "message")
    if not isinstance(message, dict):
        cause = "the reply is not a chat completion; check base_url"
        raise CallError(cause, retryable=True, usage=billed(body, request))
    text, calls, logprobs = Message(message).text, _tool_calls(message.get("tool_calls")), _logprobs(choice)
    if not text.strip() and not calls and not logprobs:
        raise _empty(body, request)
    return Reply(text, _usage(body.get("usage")), calls, logprobs, choice.get("finish_reason") == "length")


def read_error(status: int, body: Any, usage: Usage | None, retry_after: float | None = None) -> CallError:
    error = _at(body, "error") or _at(body, 0, "error") or body  # Gemini sends a list
    said = _at(error, "message") or _at(error, "detail") or error
    if _at(error, "type") == "exceed_context_size_error":
        tokens, room = error.get("n_prompt_tokens"), error.get("n_ctx")
        said = f"the prompt has {tokens} tokens and the context holds {room}; shorten one or raise the other"
    # OpenAI reports an empty account as 429, and waiting does not fill it.
    retryable = status in _PASSING and _at(error, "code") != "insufficient_quota"
    message = one_line(f"HTTP {status}: {said or 'no message'}")
    return CallError(message, status=status, retryable=retryable, retry_after=retry_after, usage=usage)


def billed(body: Any, request: Request) -> Usage | None:
    """The tokens that a failed call's body reports, wherever it puts them; None if it reports none."""
    for holder in (body, _at(body, "error"), _at(body, 0), _at(body, "choices", 0)):
        reported = _at(holder, "usage")
        usage, total = _usage(reported), _count(reported, "total_tokens")
        if usage.input_tokens:
            return usage
        if usage.output_tokens or total:
            prompt = estimate_prompt(request)
            written = usage.output_tokens or max(total - prompt, 0)
            return Usage(1, total - written if total > written else prompt, written, None, estimated=True)
    return None


def usage_in(text: str) -> dict[str, Any]:
    """A body with only the last `usage` in a text that is not JSON, such as a cut-off reply or a stream."""
    for found in _USAGE_FIELD.findall(text)[-1:]:
        with suppress(ValueError, RecursionError):
            return {"usage": json.loads(found)}
    return {}


def _empty(body: Any, request: Request) -> CallError:
    message, finish = _at(body, "choices", 0, "message"), _at(body, "choices", 0, "finish_reason")
    thoughts = message.get("reasoning_content") or message.get("reasoning") or ""
    usage = billed(body, request)
    if usage is None:
        spent = request.settings.get("max_tokens", 0) if finish == "length" else 0
        usage = Usage(1, estimate_prompt(request), spent or estimate_tokens(str(thoughts)), estimated=True)
    if message.get("refusal"):
        cause = f"the model refused: {message['refusal']}"
    elif finish == "content_filter":
        cause = "the provider's content filter withheld it"
    elif (
        thoughts or finish == "length" or _at(body, "usage", "completion_tokens_details", "reasoning_tokens")
    ):
        cause = f"its {usage.output_tokens} tokens went on reasoning; raise max_tokens"
    else:
        return CallError("empty reply: the model said nothing", usage=usage)
    return DeclinedError(one_line(f"empty reply: {cause}"), usage=usage)


def _usage(reported: Any) -> Usage:
    prompt = _count(reported, "prompt_tokens") or _count(reported, "input_tokens")
    written = _count(reported, "completion_tokens") or _count(reported, "output_tokens")
    if prompt:  # Gemini bills its thinking, but shows it only in the total
        written = max(written, _count(reported, "total_tokens") - prompt)
    details = _at(reported, "prompt_tokens_details")
    cached = _count(details, "cached_tokens") or _count(reported, "prompt_cache_hit_tokens")
    return Usage(1, prompt, written, None, min(cached, prompt))


def _count(counts: Any, name: str) -> int:
    value = counts.get(name) if isinstance(counts, dict) else None
    return int(value) if isinstance(value, int | float) and 0 <= value < 1e9 else 0


def _tool_calls(calls: Any) -> tuple[Mapping[str, Any], ...]:
    found = []
    for number, call in enumerate(calls if isinstance(calls, list) else ()):
        name, arguments = _at(call, "function", "name"), _at(call, "function", "arguments") or "{}"
        if isinstance(name, str):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            id = str(call.get("id") or f"call_{number}")
            found.append(
                {**call, "id": id, "type": "function", "function": {"name": name, "arguments": text}}
            )
    return tuple(found)


def _logprobs(choice: Any) -> dict[str, float]:
    first = _at(choice, "logprobs", "content", 0)
    others = _at(first, "top_logprobs")
    found: dict[str, float] = {}
    for candidate in (first, *(others if isinstance(others, list) else ())):
        token, logprob = _at(candidate, "token"), _at(candidate, "logprob")
        if isinstance(token, str) and isinstance(logprob, int | float) and abs(logprob) < 1e300:
            found.setdefault(token, float(logprob))
    return found


def _at(value: Any, *path: str | int) -> Any:
    """What lies at `path`, or None where the value has another shape."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value
