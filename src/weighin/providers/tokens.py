"""Counting tokens without the model's tokenizer."""

import json
import re

from weighin.core import Request, Usage
from weighin.core.chat import Attachment

TYPICAL_REPLY_TOKENS = 300

_FRAMING = 4  # a message's role and separators
_MOST_FRAMING = 32  # the same, with room for a template's own system prompt
_MOST_TOOL_PREAMBLE = 600  # providers explain tools and schemas to the model, and charge for it
_TYPICAL_IMAGE = 1000  # providers charge by its pixels, not by its bytes
_MOST_PER_ATTACHMENT = 50_000  # the dearest image at OpenAI comes to about 48,000
# Thai, Chinese and Japanese have no spaces between words.
_AT_LEAST_A_TOKEN = re.compile(r"[\u0e00-\u0e7f]{1,8}|[\u3040-\u9fff]{1,3}|[0-9]{1,3}|\w\S{0,15}")


def estimate_tokens(text: str) -> int:
    """About four bytes a token, which is near for English and code."""
    return (_bytes(text) + 3) // 4


def estimate_prompt(request: Request) -> int:
    chat = sum(estimate_tokens(message.text) + _FRAMING for message in request.messages)
    chat += _TYPICAL_IMAGE * sum(len(message.images) for message in request.messages)
    return chat + estimate_tokens(_structure(request))


def estimate_usage(request: Request) -> Usage:
    """The likely bill for a call that was sent and whose reply we never saw."""
    written = request.settings.get("max_tokens", TYPICAL_REPLY_TOKENS)
    return Usage(1, estimate_prompt(request), written, None, estimated=True)


def bound_prompt(request: Request) -> int:
    """The most tokens that the prompt can come to: no token is shorter than a byte."""
    total = _MOST_FRAMING
    for message in request.messages:
        attachments = sum(isinstance(part, Attachment) for part in message.parts)
        total += _bytes(message.text) + _MOST_FRAMING + _MOST_PER_ATTACHMENT * attachments
    structure = _structure(request) + (json.dumps(request.shape, default=dict) if request.shape else "")
    return total + (_bytes(structure) + _MOST_TOOL_PREAMBLE if structure else 0)


def least_prompt(request: Request) -> int:
    """The fewest tokens that the messages can come to: tokens do not span words, nor many characters."""
    return sum(len(_AT_LEAST_A_TOKEN.findall(message.text)) for message in request.messages)


def _structure(request: Request) -> str:
    """What reaches the model besides the messages' text: tools, schemas and earlier tool calls."""
    found = [request.settings.get(field) for field in ("tools", "functions", "response_format")]
    found += [value for message in request.messages for value in message.extras.values()]
    return "".join(json.dumps(value, default=str) for value in found if value)


def _bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
