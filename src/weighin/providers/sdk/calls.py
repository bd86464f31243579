"""One call through Pydantic AI, with its reply and its errors put in OpenAI's shape."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from pydantic_ai import exceptions as errors
from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models import Model

from weighin.core import CallError, Request
from weighin.providers.base import RefusedError, one_line
from weighin.providers.failures import read_error, retry_after
from weighin.providers.loose import at
from weighin.providers.refusals import Draft
from weighin.providers.sdk.translation import as_messages, as_parameters, as_settings
from weighin.providers.sdk.transport import NoReply, streaming
from weighin.providers.tokens import estimate_usage

# weighin asks for token probabilities by itself, and does without them.
warnings.filterwarnings("ignore", r"Sampling parameters \['openai_logprobs', 'openai_top_logprobs'\]")

Piece: TypeAlias = tuple[str, bool]  # what was written, and whether it is the reply's text
Send: TypeAlias = Callable[[Piece], object]


@dataclass(frozen=True)
class Client:
    model: Model
    close: Callable[[], None]
    hide: Callable[..., Any]
    fetches_images: bool

    async def complete(self, draft: Draft, request: Request, send: Send | None = None) -> Any:
        """A chat completion. With `send`, it is streamed."""
        try:
            arguments = {
                "model": self.model,
                "messages": as_messages(draft, self.fetches_images),
                "model_settings": as_settings(draft, self.model),
                "model_request_parameters": as_parameters(draft, self.model),
                "instrument": False,  # even in an application that traces its own agents
            }
            response = await (_streamed(arguments, send) if send else _whole(arguments))
        except Exception as error:
            failure = self._failure(error, request)
        else:
            return self.hide(_completion(response), in_reply=True)
        raise failure  # here it has no context: an SDK's error holds the request's headers

    def _failure(self, error: Exception, request: Request) -> CallError:
        def said(words: object) -> str:
            return one_line(self.hide(str(words)))

        for cause in _causes(error):
            if isinstance(cause, CallError):
                return CallError(said(cause), status=cause.status)
            if isinstance(cause, NoReply):
                was_billed = cause.response.was_taken_up or cause.response.status == 200
                usage = estimate_usage(request) if was_billed else None
                return CallError(said(cause), retryable=not cause.response.oversized, usage=usage)
        if isinstance(error, errors.ModelHTTPError):
            body = at(error.body, "Error", "Message") or error.body  # Bedrock's
            return read_error(error.status_code, self.hide(body), None, retry_after(error.headers or {}))
        if isinstance(error, errors.ModelConnectionError):
            return CallError(said(f"no reply: {error}"), retryable=True)
        if isinstance(error, errors.ModelAuthenticationError):
            return CallError(said(error), status=401)
        if isinstance(error, errors.UserError | errors.ModelRequestRejectedError):
            return CallError(said(error), status=400)
        if isinstance(error, errors.ContentFilterError):
            return RefusedError(said(error), usage=estimate_usage(request))
        if isinstance(error, errors.UnexpectedModelBehavior | errors.ModelAPIError):  # inside a 200
            message = said(f"cannot read the reply: {error.message}")
            return CallError(message, retryable=True, usage=estimate_usage(request))
        return CallError(said(f"{type(error).__name__}: {error}"))


async def _whole(arguments: dict[str, Any]) -> ModelResponse:
    return await model_request(**arguments)


async def _streamed(arguments: dict[str, Any], send: Send) -> ModelResponse:
    with streaming() as pipe:
        try:
            async with model_request_stream(**arguments) as stream:
                async for event in stream:
                    send(_piece(event))
                response = stream.get()
        except Exception:
            if not pipe.whole:
                raise
        if pipe.whole:
            return await _whole(arguments)  # the pipe answers, so nothing is paid for twice
    # The library may put "stop" where the provider gave no reason at all.
    if response.finish_reason in (None, "stop") and not at(response.provider_details, "finish_reason"):
        raise errors.UnexpectedModelBehavior("the stream broke off before its end")
    return response


def _piece(event: ai.ModelResponseStreamEvent) -> Piece:
    match event:
        case ai.PartStartEvent(part=ai.TextPart(content=text)):
            return text, True
        case ai.PartDeltaEvent(delta=ai.TextPartDelta(content_delta=text)):
            return text, True
        case ai.PartStartEvent(part=ai.ThinkingPart(content=aside) | ai.ToolCallPart(args=str(aside))):
            return aside, False
        case ai.PartDeltaEvent(
            delta=ai.ThinkingPartDelta(content_delta=str(aside)) | ai.ToolCallPartDelta(args_delta=str(aside))
        ):
            return aside, False
    return "", False


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _completion(response: ModelResponse) -> dict[str, Any]:
    details, usage = response.provider_details or {}, response.usage
    calls = [
        {"id": call.tool_call_id, "function": {"name": call.tool_name, "arguments": call.args_as_json_str()}}
        for call in response.tool_calls
    ]
    message = {
        "content": "".join(part.content for part in response.parts if isinstance(part, TextPart)),
        "reasoning": response.thinking,
        "refusal": details.get("refusal"),
        "tool_calls": calls,
    }
    logprobs = {"content": details.get("logprobs")}
    return {
        "choices": [{"message": message, "finish_reason": response.finish_reason, "logprobs": logprobs}],
        "usage": {
            "prompt_tokens": usage.input_tokens,
            "completion_tokens": usage.output_tokens,
            "prompt_tokens_details": {
                "cached_tokens": usage.cache_read_tokens,
                "cache_write_tokens": usage.cache_write_tokens,
            },
        },
    }
