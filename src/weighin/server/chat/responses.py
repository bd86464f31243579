"""OpenAI's Responses API."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Response

from weighin.core import Decision, Usage
from weighin.core.record import new_ref
from weighin.server.chat.exchange import MAY_STREAM, Head, Renderer, exchange
from weighin.server.chat.reply import ChatReply, reply_of
from weighin.server.chat.request import Chat
from weighin.server.chat.responses_history import instructions_of, item_id, response_id, stored, whole_chat
from weighin.server.chat.responses_request import ResponsesRequest
from weighin.server.errors import ApiError
from weighin.server.events import named_event
from weighin.server.service import Served
from weighin.server.wire import Json

router = APIRouter(prefix="/v1")

_WORDS = {"output_text": "text", "refusal": "refusal"}  # the field that holds them, in each kind of content


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelResponse:
    id: str
    """The decision's id, by which it is given feedback or continued."""
    object: Literal["response"] = "response"
    """Marks the reply as a response."""
    created_at: int
    """When it was asked for, or in a stored response when it was decided, in Unix seconds."""
    model: str
    """The model that the request named, or in a stored response the method that decided."""
    status: Literal["in_progress", "completed", "incomplete", "failed"] = "in_progress"
    """`in_progress` as a stream begins; then `completed`, `incomplete` if a token limit cut it off, or
    `failed`."""
    output: tuple[dict[str, Any], ...] = ()
    """The team's reply, as a message and any function calls."""
    error: dict[str, str] | None = None
    """The `code` and the `message` of a response that failed."""
    incomplete_details: dict[str, str] | None = None
    """The `reason` why an incomplete response was cut off."""
    usage: dict[str, Any] | None = None
    """The whole team's tokens, under OpenAI's names."""
    weighin: Decision | None = None
    """The decision, with its confidence, votes and cost."""
    instructions: str | None
    """The request's system prompt."""
    previous_response_id: str | None = None
    """The response that this one went on from; null in a stored response."""
    metadata: dict[str, Any]
    """What the request sent to be kept with the decision."""
    tools: list[dict[str, Any]]
    """The functions that the agents were offered."""
    tool_choice: dict[str, Any] | str
    """Whether a function had to be called, or which."""
    parallel_tool_calls: bool
    """Whether one reply was allowed several calls."""
    text: dict[str, Any]
    """The form of reply that was asked for."""
    temperature: float | None
    """The request's temperature, if it had one."""
    top_p: float | None
    """The request's `top_p`, if it had one."""
    max_output_tokens: int | None
    """The most that each agent was allowed to write, if the request said."""


@router.post("/responses", response_model=ModelResponse, responses=MAY_STREAM)
async def create_response(asked: ResponsesRequest, service: Served) -> Response:
    """Ask the team. The response's id is the decision's, and its usage is the whole team's."""
    messages, ref = await whole_chat(asked, service), new_ref()
    id = response_id(ref, asked.instructions)
    chat = Chat(asked, messages, asked.agent_settings(), asked.user, asked.metadata, ref, id)
    begun = _begun(Head.of(chat), chat.settings, asked.instructions, asked.metadata)
    begun = replace(begun, previous_response_id=asked.previous_response_id)
    return await exchange(chat, _Renderer(begun, asked.namespaced()), service)


@router.get("/responses/{id}", response_model=ModelResponse)
async def get_response(
    id: Annotated[str, Path(description="The id of an earlier response.")], service: Served
) -> Response:
    """A stored decision as a response. Its `model` is the method that decided it."""
    message = f"no response with id {id!r:.80} is stored, or it was forgotten; check the id"
    record = await stored(service, id, ApiError(404, "response_not_found", message, "id"))
    head = Head(record.id, record.method, int(record.at))
    begun = _begun(head, record.round.task.settings, instructions_of(record), record.metadata)
    try:
        return Json(_Renderer(begun, {}).whole(reply_of(record)))
    except ApiError as error:
        return Json(_failed(begun, error))


class _Renderer(Renderer):
    done = b""

    def __init__(self, begun: ModelResponse, namespaced: Mapping[str, dict[str, str]]) -> None:
        self._begun = begun
        self._namespaced = namespaced
        self._numbers = count()
        self._is_writing = False
        self._place = {"item_id": item_id(begun.id), "output_index": 0, "content_index": 0}

    def whole(self, reply: ChatReply) -> ModelResponse:
        is_cut, output = reply.finish == "length", []
        status: Literal["incomplete", "completed"] = "incomplete" if is_cut else "completed"
        if said := reply.text or reply.refusal:
            output.append(self._message(status, _content("output_text" if reply.text else "refusal", said)))
        for number, call in enumerate(reply.calls):
            item = {"type": "function_call", "id": item_id(self._begun.id, number), "status": status}
            named = self._namespaced.get(call.name, {"name": call.name})
            output.append(item | named | {"call_id": call.id, "arguments": call.arguments})
        return replace(
            self._begun,
            status=status,
            output=tuple(output),
            incomplete_details={"reason": "max_output_tokens"} if is_cut else None,
            usage=_usage(reply.decision.usage),
            weighin=reply.decision,
        )

    def opening(self) -> Iterator[Any]:
        yield _event("created", response=self._begun)
        yield _event("in_progress", response=self._begun)

    def piece(self, text: str, kind: str = "output_text") -> Iterator[Any]:
        if not self._is_writing:
            self._is_writing = True
            yield _event("output_item.added", output_index=0, item=self._message("in_progress"))
            yield _event("content_part.added", **self._place, part=_content(kind, ""))
        yield self._words(kind, "delta", delta=text)

    def rest(self, reply: ChatReply) -> Iterator[Any]:
        if reply.refusal:
            yield from self.piece(reply.refusal, "refusal")
        response = self.whole(reply)
        for index, item in enumerate(response.output):
            if item["type"] == "message":
                (part,) = item["content"]
                field = _WORDS[part["type"]]
                yield self._words(part["type"], "done", **{field: part[field]})
                yield _event("content_part.done", **self._place, part=part)
            else:
                place = {"item_id": item["id"], "output_index": index}
                empty = item | {"status": "in_progress", "arguments": ""}
                yield _event("output_item.added", output_index=index, item=empty)
                yield _event("function_call_arguments.delta", **place, delta=item["arguments"])
                yield _event("function_call_arguments.done", **place, arguments=item["arguments"])
            yield _event("output_item.done", output_index=index, item=item)
        yield _event(response.status, response=response)

    def failure(self, error: ApiError) -> Iterator[Any]:
        # The event's type has flat fields, the `openai` client raises on `error`, and Codex reads the next.
        yield {
            "type": "error",
            "code": error.code,
            "message": error.message,
            "param": error.param,
        } | error.body()
        yield _event("failed", response=_failed(self._begun, error))

    def frame(self, event: Any) -> bytes:
        return named_event(event | {"sequence_number": next(self._numbers)})

    def _message(self, status: str, *content: dict[str, Any]) -> dict[str, Any]:
        id = self._place["item_id"]
        return {"type": "message", "id": id, "role": "assistant", "status": status, "content": content}

    def _words(self, kind: str, step: str, **fields: str) -> dict[str, Any]:
        return _event(f"{kind}.{step}", **self._place, **fields) | (
            {} if kind == "refusal" else {"logprobs": []}
        )


def _event(name: str, /, **fields: Any) -> dict[str, Any]:
    return {"type": f"response.{name}", **fields}


def _content(kind: str, words: str) -> dict[str, Any]:
    return {"type": kind, _WORDS[kind]: words} | (
        {} if kind == "refusal" else {"annotations": [], "logprobs": []}
    )


def _begun(head: Head, settings: Mapping[str, Any], instructions: str | None, metadata: Any) -> ModelResponse:
    """A response repeats its request's settings."""

    def flat(setting: Any) -> Any:
        return (
            setting
            if isinstance(setting, str)
            else {"type": setting["type"], **setting.get(setting["type"], {})}
        )

    return ModelResponse(
        id=head.id,
        created_at=head.created,
        model=head.model,
        instructions=instructions,
        metadata=metadata if isinstance(metadata, dict) else {},
        tools=list(map(flat, settings.get("tools", ()))),
        tool_choice=flat(settings.get("tool_choice", "auto")),
        parallel_tool_calls=settings.get("parallel_tool_calls", True),
        text={"format": flat(settings.get("response_format", {"type": "text"}))},
        temperature=settings.get("temperature"),
        top_p=settings.get("top_p"),
        max_output_tokens=settings.get("max_tokens"),
    )


def _failed(begun: ModelResponse, error: ApiError) -> ModelResponse:
    code = {400: "invalid_prompt", 429: "rate_limit_exceeded"}.get(error.status, "server_error")
    return replace(
        begun, status="failed", error={"code": code, "message": error.message}, weighin=error.decision
    )


def _usage(usage: Usage) -> dict[str, Any]:
    return {
        "input_tokens": usage.input_tokens,
        "input_tokens_details": {"cached_tokens": usage.cached_tokens, "cache_write_tokens": 0},
        "output_tokens": usage.output_tokens,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": usage.input_tokens + usage.output_tokens,
    }
