"""OpenAI's chat completions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from fastapi import APIRouter, Response

from weighin.core import Decision, Message, Usage
from weighin.server.chat.completions_request import ChatRequest
from weighin.server.chat.exchange import MAY_STREAM, Head, Renderer, exchange
from weighin.server.chat.reply import ChatReply
from weighin.server.service import Served

router = APIRouter(prefix="/v1")


@dataclass(frozen=True, slots=True)
class Choice:
    index: int
    """Always 0, since the team gives one answer."""
    message: dict[str, Any]
    """The team's reply, with its `content`, `refusal` and any `tool_calls`."""
    finish_reason: Literal["stop", "length", "tool_calls"]
    """`stop` for a whole reply, `length` if a token limit cut it off, or `tool_calls` if it calls a tool."""
    logprobs: None = None
    """Always null."""


@dataclass(frozen=True, slots=True)
class Completion:
    id: str
    """The decision's id, by which it is given feedback."""
    object: Literal["chat.completion"]
    """Marks the reply as a chat completion."""
    created: int
    """When the request came, in Unix seconds."""
    model: str
    """The model that the request named."""
    choices: list[Choice]
    """A list of one, which holds the team's reply."""
    usage: dict[str, Any]
    """The whole team's tokens, under OpenAI's names."""
    weighin: Decision
    """The decision, with its confidence, votes and cost."""


@router.post("/chat/completions", response_model=Completion, responses=MAY_STREAM)
async def create_chat_completion(asked: ChatRequest, service: Served) -> Response:
    """Ask the team. The completion's id is the decision's, and its usage is the whole team's."""
    chat = asked.chat()
    include_usage = asked.stream_options is not None and asked.stream_options.include_usage
    return await exchange(chat, _Renderer(Head.of(chat), include_usage), service)


class _Renderer(Renderer):
    def __init__(self, head: Head, include_usage: bool) -> None:
        self._head = head
        self._include_usage = include_usage
        self._role = {"role": "assistant"}  # only in the first chunk, since clients add the deltas up

    def whole(self, reply: ChatReply) -> Completion:
        head, decision = self._head, reply.decision
        message = {"role": "assistant", "content": reply.text, "refusal": reply.refusal}
        choice = Choice(0, message | Message.of("assistant", *reply.calls).extras, reply.finish)
        usage = _usage(decision.usage)
        return Completion(head.id, "chat.completion", head.created, head.model, [choice], usage, decision)

    def piece(self, text: str) -> Iterator[Any]:
        yield self._delta({"content": text})

    def rest(self, reply: ChatReply) -> Iterator[Any]:
        if reply.refusal:
            yield self._delta({"refusal": reply.refusal})
        if calls := Message.of("assistant", *reply.calls).get("tool_calls"):
            yield self._delta({"tool_calls": [{"index": index, **call} for index, call in enumerate(calls)]})
        yield self._delta({}, reply.finish) | {"weighin": reply.decision}
        if self._include_usage:
            yield self._chunk([]) | {"usage": _usage(reply.decision.usage)}

    def _delta(self, delta: dict[str, Any], finish: str | None = None) -> dict[str, Any]:
        role, self._role = self._role, {}
        return self._chunk([{"index": 0, "delta": role | delta, "finish_reason": finish}])

    def _chunk(self, choices: list[Any]) -> dict[str, Any]:
        head = self._head
        chunk = {"id": head.id, "object": "chat.completion.chunk", "created": head.created}
        return {**chunk, "model": head.model, "choices": choices} | (
            {"usage": None} if self._include_usage else {}
        )


def _usage(usage: Usage) -> dict[str, Any]:
    return {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "total_tokens": usage.input_tokens + usage.output_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
    }
