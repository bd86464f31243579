"""Prompts and replies in the conventions' JSON, for a team that has `trace_text` on."""

import json
from collections.abc import Iterable
from typing import Any

from weighin.core import Message, Reply
from weighin.core.chat import Part, Text, ToolCall, ToolResult
from weighin.tracing.attributes import finish_reason

_LONGEST_PART = 20_000  # characters; collectors refuse a whole batch that is too large


def input_messages(messages: Iterable[Message]) -> str:
    return json.dumps([_message(each) for each in messages])


def output_messages(reply: Reply) -> str:
    said = Message(role="assistant", content=reply.text, tool_calls=reply.tool_calls)
    return json.dumps([_message(said) | {"finish_reason": finish_reason(reply)}])


def _message(message: Message) -> dict[str, Any]:
    return {"role": message.role, "parts": [_part(each) for each in message.parts]}


def _part(part: Part) -> dict[str, Any]:
    match part:
        case Text(text):
            return {"type": "text", "content": _clipped(text)}
        case ToolCall(id, name, arguments):
            return {"type": "tool_call", "id": id, "name": name, "arguments": _clipped(arguments)}
        case ToolResult(id, text):
            return {"type": "tool_call_response", "id": id, "response": _clipped(text)}
    return {"type": "attachment"}  # its data is large, and its address may be signed


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_PART else f"{text[:_LONGEST_PART]}…"
