"""Reading a chat completion in OpenAI's shape, as loosely as providers write it."""

import json
from collections.abc import Mapping
from typing import Any

from weighin.core import CallError, Message, Reply, Request, Usage
from weighin.providers.base import CutOffError, RefusedError, one_line
from weighin.providers.bills import billed, read_usage
from weighin.providers.failures import read_error, status_of
from weighin.providers.loose import at
from weighin.providers.prices import Price
from weighin.providers.quirks import BROKEN_OFF, CUT_OFF, FILTERED
from weighin.providers.tokens import estimate_prompt, estimate_tokens


def wire_settings(request: Request) -> dict[str, Any]:
    settings = dict(request.settings)
    if settings.get("top_logprobs"):
        settings["logprobs"] = True
    return settings


def read_completion(body: Any, request: Request, price: Price | None = None) -> Reply:
    """The reply in a body that came with status 200, which may yet hold an error or nothing."""
    choice = at(body, "choices", 0)
    if failed := next((part for part in (body, choice) if at(part, "error")), None):
        raise read_error(status_of(failed["error"]), failed, billed(body, request, price))
    message, finish = at(choice, "message"), str(at(choice, "finish_reason")).lower()
    if not isinstance(message, dict):
        if not finish.startswith((*CUT_OFF, *FILTERED, *BROKEN_OFF)):
            cause = "the reply is not a chat completion; check base_url"
            raise CallError(cause, retryable=True, usage=billed(body, request, price))
        message = {}  # Gemini sends none when it has nothing to show
    text, calls, logprobs = Message(message).text, _tool_calls(message.get("tool_calls")), _logprobs(choice)
    # The part that came before a filter or a fault may hold anything but the final answer.
    if finish.startswith((*FILTERED, *BROKEN_OFF)) or not (text.strip() or calls or logprobs):
        raise _no_answer(body, Message(message), finish, request, price)
    return Reply(text, read_usage(body.get("usage"), price), calls, logprobs, finish.startswith(CUT_OFF))


def _no_answer(body: Any, message: Message, finish: str, request: Request, price: Price | None) -> CallError:
    thoughts, is_cut_off = (
        message.get("reasoning_content") or message.get("reasoning") or "",
        finish.startswith(CUT_OFF),
    )
    usage = billed(body, request, price)
    if usage is None:
        spent = request.settings.get("max_tokens", 0) if is_cut_off else 0
        written = spent or estimate_tokens(f"{thoughts}{message.text}")
        usage = Usage(1, estimate_prompt(request), written, estimated=True, cost=None)
    if words := message.get("refusal"):
        cause = one_line(f"empty reply: the model refused: {words}")
        return RefusedError(cause, usage=usage, words=str(words).encode(errors="replace").decode())
    if finish.startswith(FILTERED):
        return RefusedError(
            one_line(f"the provider's content filter stopped the reply ({finish})"), usage=usage
        )
    if finish.startswith(BROKEN_OFF):
        return CallError(
            one_line(f"the provider broke off the reply ({finish})"), retryable=True, usage=usage
        )
    if thoughts or is_cut_off or at(body, "usage", "completion_tokens_details", "reasoning_tokens"):
        tokens = usage.output_tokens or request.settings.get("max_tokens")
        cause = f"empty reply: its {f'{tokens} ' if tokens else ''}tokens went on reasoning; raise max_tokens"
        return CutOffError(cause, usage=usage)
    return CallError("empty reply: the model said nothing", usage=usage)


def _tool_calls(calls: Any) -> tuple[Mapping[str, Any], ...]:
    found = []
    for number, call in enumerate(calls if isinstance(calls, list) else ()):
        name, arguments = at(call, "function", "name"), at(call, "function", "arguments") or "{}"
        if isinstance(name, str):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            id = str(call.get("id") or f"call_{number}")
            found.append(
                {**call, "id": id, "type": "function", "function": {"name": name, "arguments": text}}
            )
    return tuple(found)


def _logprobs(choice: Any) -> dict[str, float]:
    first = at(choice, "logprobs", "content", 0)
    others = at(first, "top_logprobs")
    found: dict[str, float] = {}
    for candidate in (first, *(others if isinstance(others, list) else ())):
        token, logprob = at(candidate, "token"), at(candidate, "logprob")
        if isinstance(token, str) and isinstance(logprob, int | float) and abs(logprob) < 1e300:
            found.setdefault(token, float(logprob))
    return found
