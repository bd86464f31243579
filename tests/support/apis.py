"""Replies and errors as each API that needs the extra writes them, for a `FakeProvider` to play.

Every reply reports 100 tokens read, 60 of them from the cache, and 20 written.
"""

import json
import struct
from collections.abc import Callable
from dataclasses import dataclass
from zlib import crc32

from tests.support.provider import Response, chunk, completion, streamed, words

CALL = "weather", {"city": "Oslo"}


def chat(text, *, calls=False, cut=False):
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    usage["prompt_tokens_details"] = {"cached_tokens": 60}
    call = {"id": "c1", "type": "function", "function": {"name": CALL[0], "arguments": json.dumps(CALL[1])}}
    more = {"tool_calls": [call]} if calls else {}
    return completion(text, usage=usage, finish="length" if cut else "stop", **more)


def responses(text, *, calls=False, cut=False):
    words = {"type": "output_text", "text": text, "annotations": []}
    said = {"type": "message", "id": "m1", "role": "assistant", "status": "completed", "content": [words]}
    call = {"type": "function_call", "id": "f1", "call_id": "c1", "name": CALL[0]}
    return {
        "id": "r1",
        "object": "response",
        "created_at": 0,
        "model": "fake",
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": [said] * bool(text) + [call | {"arguments": json.dumps(CALL[1])}] * calls,
        "usage": {
            "input_tokens": 100,
            "input_tokens_details": {"cached_tokens": 60},
            "output_tokens": 20,
            "output_tokens_details": {"reasoning_tokens": 15},
            "total_tokens": 120,
        },
    }


def messages(text, *, calls=False, cut=False):
    call = {"type": "tool_use", "id": "c1", "name": CALL[0], "input": CALL[1]}
    return {
        "id": "m1",
        "type": "message",
        "role": "assistant",
        "model": "fake",
        "content": [{"type": "text", "text": text}] * bool(text) + [call] * calls,
        "stop_reason": "max_tokens" if cut else "tool_use" if calls else "end_turn",
        "usage": {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 20},
    }


def gemini(text, *, calls=False, cut=False):
    parts = [{"text": text}] * bool(text) + [{"functionCall": {"name": CALL[0], "args": CALL[1]}}] * calls
    counts = {"promptTokenCount": 100, "cachedContentTokenCount": 60, "totalTokenCount": 120}
    return {
        "candidates": [
            {"content": {"role": "model", "parts": parts}, "finishReason": "MAX_TOKENS" if cut else "STOP"}
        ],
        "usageMetadata": counts | {"candidatesTokenCount": 5, "thoughtsTokenCount": 15},
        "modelVersion": "fake",
    }


def converse(text, *, calls=False, cut=False):
    call = {"toolUse": {"toolUseId": "c1", "name": CALL[0], "input": CALL[1]}}
    return {
        "output": {
            "message": {"role": "assistant", "content": [{"text": text}] * bool(text) + [call] * calls}
        },
        "stopReason": "max_tokens" if cut else "tool_use" if calls else "end_turn",
        "usage": {"inputTokens": 40, "cacheReadInputTokens": 60, "outputTokens": 20, "totalTokens": 120},
        "metrics": {"latencyMs": 1},
    }


def _named(event):
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()


def _stream_chat(text):
    events = streamed(chat(text)).events
    return [chunk(role="assistant")], events[: len(words(text))], events[len(words(text)) :]


def _stream_responses(text):
    whole, place = responses(text), {"item_id": "m1", "output_index": 0, "content_index": 0}
    begun = whole | {"status": "in_progress", "output": [], "usage": None}
    pieces = [{"type": "response.output_text.delta", "delta": word, **place} for word in words(text)]
    parts = (
        [{"type": "response.created", "response": begun}],
        pieces,
        [{"type": "response.completed", "response": whole}],
    )
    return [list(map(_named, part)) for part in parts]


def _stream_messages(text):
    whole = messages(text)
    head = [
        {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    ]
    deltas = [{"type": "text_delta", "text": word} for word in words(text)]
    pieces = [{"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas]
    tail = [
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": whole["usage"]},
        {"type": "message_stop"},
    ]
    return [list(map(_named, part)) for part in (head, pieces, tail)]


def _stream_gemini(text):
    contents = [{"role": "model", "parts": [{"text": word}]} for word in words(text)]
    return [], [{"candidates": [{"content": content}]} for content in contents], [gemini("")]


def _frame(kind, **payload):
    """In AWS's binary event stream."""
    fields = {":event-type": kind, ":message-type": "event"}.items()
    headers = b"".join(bytes([len(k), *k.encode(), 7, 0, len(v), *v.encode()]) for k, v in fields)
    body = json.dumps(payload).encode()
    frame = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    frame += struct.pack(">I", crc32(frame)) + headers + body
    return frame + struct.pack(">I", crc32(frame))


def _stream_converse(text):
    pieces = [_frame("contentBlockDelta", contentBlockIndex=0, delta={"text": word}) for word in words(text)]
    tail = [_frame("messageStop", stopReason="end_turn"), _frame("metadata", usage=converse(text)["usage"])]
    return [_frame("messageStart", role="assistant")], pieces, tail


_STREAMS = {
    chat: _stream_chat,
    responses: _stream_responses,
    messages: _stream_messages,
    gemini: _stream_gemini,
    converse: _stream_converse,
}


@dataclass
class Api:
    model: str
    reply: Callable
    path: str  # where a request must arrive
    key_header: str
    schema_field: str  # under which a JSON Schema is sent
    base_path: str = ""

    def stream(self, text):
        """The events of a `Stream`: those before the text, one for each word, and those after it."""
        return _STREAMS[self.reply](text)

    def failure(self, status, message, **headers):
        error = {"message": message} if self.reply is converse else {"error": {"message": message}}
        if self.reply is gemini:
            error["error"]["code"] = status
        return Response(error, status, {name.replace("_", "-"): value for name, value in headers.items()})


APIS = [
    Api("openai-responses:gpt-6-luna", responses, "/v1/responses", "Authorization", "text", "/v1"),
    Api("azure-native:gpt-6-luna", chat, "/openai/v1/chat/completions", "Authorization", "response_format"),
    Api("anthropic-native:claude-haiku-5-5", messages, "/v1/messages", "Authorization", "output_config"),
    Api(
        "gemini-native:gemini-3.8-flash",
        gemini,
        "/v1beta/models/gemini-3.8-flash:generateContent",
        "x-goog-api-key",
        "generationConfig",
    ),
    Api(
        "vertex-native:gemini-3.8-flash",
        gemini,
        "/publishers/google/models/gemini-3.8-flash:generateContent",
        "x-goog-api-key",
        "generationConfig",
    ),
    Api(
        "vertex-native:claude-haiku-5-5",
        messages,
        "/projects/fake-project/locations/global/publishers/anthropic/models/claude-haiku-5-5:rawPredict",
        "Authorization",
        "output_config",
    ),
    Api(
        "bedrock-native:global.anthropic.claude-sonnet-4-6",
        converse,
        "/model/global.anthropic.claude-sonnet-4-6/converse",
        "Authorization",
        "outputConfig",
    ),
]
