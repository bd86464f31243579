"""Anthropic's Messages API."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from fastapi import APIRouter, Response

from weighin.core import Decision, Request, Usage
from weighin.core.chat import ToolCall
from weighin.formats.values import load_json
from weighin.providers.tokens import estimate_prompt
from weighin.server.chat.exchange import MAY_STREAM, Head, Renderer, exchange
from weighin.server.chat.messages_request import MessagesRequest
from weighin.server.chat.reply import ChatReply
from weighin.server.chat.request import question_from_chat
from weighin.server.errors import AnthropicErrorReply, ApiError
from weighin.server.events import named_event
from weighin.server.service import Served
from weighin.server.wire import Json, encode

router = APIRouter(
    prefix="/v1",
    responses={"default": {"model": AnthropicErrorReply, "description": "An error, in Anthropic's shape"}},
)

_STOP_REASONS = {"stop": "end_turn", "length": "max_tokens", "tool_calls": "tool_use"}


@dataclass(frozen=True, slots=True)
class AssistantMessage:
    id: str
    """The decision's id, by which it is given feedback."""
    model: str
    """The model that the request named."""
    usage: dict[str, int]
    """The whole team's tokens, under Anthropic's names."""
    type: Literal["message"] = "message"
    """Marks the reply as a message."""
    role: Literal["assistant"] = "assistant"
    """Says that the assistant speaks."""
    content: tuple[dict[str, Any], ...] = ()
    """The team's reply, as `text` and `tool_use` blocks."""
    stop_reason: str | None = None
    """Why the reply ended: `end_turn`, `max_tokens`, `tool_use` or `refusal`."""
    stop_sequence: None = None
    """Always null, since the agents do not say which sequence stopped them."""
    stop_details: dict[str, str] | None = None
    """For a refusal, its `explanation`."""
    weighin: Decision | None = None
    """The decision, with its confidence, votes and cost."""


@dataclass(frozen=True, slots=True)
class TokenCount:
    input_tokens: int
    """About how many tokens one agent would read."""


@router.post("/messages", response_model=AssistantMessage, responses=MAY_STREAM)
async def create_message(asked: MessagesRequest, service: Served) -> Response:
    """Ask the team. The message's id is the decision's, and its usage is the whole team's."""
    asked.check_answerable()
    chat = asked.chat()
    return await exchange(chat, _Renderer(Head.of(chat), "response_format" in chat.settings), service)


@router.post("/messages/count_tokens", response_model=TokenCount)
async def count_tokens(asked: MessagesRequest, service: Served) -> Response:
    """An estimate of what one agent would read. It calls no model."""
    service.method_of(asked.model)
    task = question_from_chat(asked.chat(), service.settings).task
    return Json(TokenCount(estimate_prompt(Request(task.messages, task.settings))))


class _Renderer(Renderer):
    keep_alive = named_event({"type": "ping"})
    done = b""

    def __init__(self, head: Head, wants_json: bool) -> None:
        self._begun = AssistantMessage(head.id, head.model, _usage(Usage()))
        self._wants_json = wants_json
        self._is_writing = False

    def whole(self, reply: ChatReply) -> AssistantMessage:
        # A client that asked for JSON parses every text block.
        text = reply.text or (None if self._wants_json else reply.refusal)
        return replace(
            self._begun,
            content=(*([{"type": "text", "text": text}] if text else []), *map(_tool_use, reply.calls)),
            stop_reason="refusal" if reply.refusal else _STOP_REASONS[reply.finish],
            stop_details={"type": "refusal", "explanation": reply.refusal} if reply.refusal else None,
            usage=_usage(reply.decision.usage),
            weighin=reply.decision,
        )

    def opening(self) -> Iterator[Any]:
        yield {"type": "message_start", "message": self._begun}

    def piece(self, text: str) -> Iterator[Any]:
        if not self._is_writing:
            self._is_writing = True
            yield _block_event("start", 0, content_block={"type": "text", "text": ""})
        yield _block_event("delta", 0, delta={"type": "text_delta", "text": text})

    def rest(self, reply: ChatReply) -> Iterator[Any]:
        message = self.whole(reply)
        for index, block in enumerate(message.content):
            if block["type"] == "tool_use":
                yield _block_event("start", index, content_block=block | {"input": {}})
                delta = {"type": "input_json_delta", "partial_json": encode(block["input"]).decode()}
                yield _block_event("delta", index, delta=delta)
            elif reply.refusal:
                yield from self.piece(reply.refusal)
            yield _block_event("stop", index)
        end = {
            "stop_reason": message.stop_reason,
            "stop_sequence": None,
            "stop_details": message.stop_details,
        }
        yield {"type": "message_delta", "delta": end, "usage": message.usage, "weighin": message.weighin}
        yield {"type": "message_stop"}

    def failure(self, error: ApiError) -> Iterator[Any]:
        yield error.anthropic_body()

    def frame(self, event: Any) -> bytes:
        return named_event(event)


def _block_event(step: str, index: int, **fields: Any) -> dict[str, Any]:
    return {"type": f"content_block_{step}", "index": index, **fields}


def _tool_use(call: ToolCall) -> dict[str, Any]:
    arguments = load_json(call.arguments)
    input = arguments if isinstance(arguments, dict) else {}
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": input}


def _usage(usage: Usage) -> dict[str, int]:
    """Here the cached tokens are not a part of the input's."""
    return {
        "input_tokens": max(usage.input_tokens - usage.cached_tokens, 0),
        "cache_read_input_tokens": usage.cached_tokens,
        "cache_creation_input_tokens": 0,
        "output_tokens": usage.output_tokens,
    }
