"""Counting tokens without the model's tokenizer."""

import json
from typing import Any

from weighin.core import Message, Request, Usage

TYPICAL_REPLY_TOKENS = 300

_FRAMING = 4  # a message's role and separators
_MOST_FRAMING = 32  # the same, with room for a template's own system prompt
_MOST_TOOL_PREAMBLE = 600  # providers explain tools and schemas to the model, and charge for it
_MOST_PER_ATTACHMENT = 50_000  # the dearest image at OpenAI comes to about 48,000


def estimate_tokens(text: str) -> int:
    """About four bytes a token, which is near for English and code."""
    return (_bytes(text) + 3) // 4


def estimate_prompt(request: Request) -> int:
    chat = sum(estimate_tokens(text_of(message)) + _FRAMING for message in request.messages)
    return chat + estimate_tokens(_structure(request))


def estimate_usage(request: Request) -> Usage:
    """The likely bill for a call that was sent and whose reply we never saw."""
    written = request.settings.get("max_tokens", TYPICAL_REPLY_TOKENS)
    return Usage(1, estimate_prompt(request), written, None, estimated=True)


def bound_prompt(request: Request) -> int:
    """The most tokens that the prompt can come to: no token is shorter than a byte."""
    total = _MOST_FRAMING
    for message in request.messages:
        total += _bytes(text_of(message)) + _MOST_FRAMING
        if isinstance(parts := message.get("content"), list | tuple):
            total += _MOST_PER_ATTACHMENT * sum(not _part_text(part) for part in parts)
    structure = _structure(request)
    return total + (_bytes(structure) + _MOST_TOOL_PREAMBLE if structure else 0)


def text_of(message: Message) -> str:
    """A message's content, whether it is a string or a list of parts."""
    content = message.get("content")
    if isinstance(content, list | tuple):
        return "".join(map(_part_text, content))
    return content if isinstance(content, str) else ""


def _part_text(part: Any) -> str:
    text = part.get("text") if isinstance(part, dict) and part.get("type", "text") == "text" else part
    return text if isinstance(text, str) else ""


def _structure(request: Request) -> str:
    """What reaches the model besides the messages' text: tools, schemas and earlier tool calls."""
    found = [request.settings.get(field) for field in ("tools", "functions", "response_format")]
    found += [v for message in request.messages for k, v in message.items() if k not in ("role", "content")]
    return "".join(json.dumps(value, default=str) for value in found if value)


def _bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
