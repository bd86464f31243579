"""The part of OpenAI's chat request that a team can honour."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from weighin.core import Message, chat
from weighin.server.bodies import Body
from weighin.server.chat.fields import Asking, ByType, Function, JsonSchema, Part, TokenCap, only
from weighin.server.chat.images import image
from weighin.server.chat.request import Chat, turn
from weighin.server.settings import MAX_MESSAGES, MAX_TOOLS

# What clients tell one provider about caching, routing, sampling or thinking. A reply is as valid without.
_HINTS = frozenset(
    {"prompt_cache_retention", "prompt_cache_options", "cache_control", "cache_prompt", "prediction"}
    | {"provider", "route", "transforms", "usage", "session_id", "keep_alive", "options"}
    | {"top_k", "min_p", "repetition_penalty", "repeat_penalty"}
    | {"reasoning", "include_reasoning", "thinking", "think", "enable_thinking", "chat_template_kwargs"}
)
_NO_LOGPROBS = ("top_logprobs", 0)


class TextPart(Part):
    type: Literal["text"]
    text: str

    def part(self) -> chat.Text:
        return chat.Text(self.text)


class ImageUrl(Part):
    url: str
    """A `data:` URL, or a web address if the server allows those."""
    detail: str | None = None


class ImagePart(Part):
    type: Literal["image_url"]
    image_url: ImageUrl

    def part(self) -> chat.Attachment:
        return image(self.image_url.url, self.image_url.detail)


class FunctionCall(Part):
    name: str
    arguments: str


class ToolCall(Part):
    id: str
    type: Literal["function"] = "function"
    function: FunctionCall


class ChatMessage(Part):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: list[Annotated[TextPart | ImagePart, ByType()]] | str | None = None
    name: str | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.content is None and self.role != "assistant":
            raise ValueError(f"a {self.role} message needs content")
        if self.role == "tool" and not self.tool_call_id:
            raise ValueError("a tool message needs the tool_call_id that it answers")
        return self

    def message(self) -> Message:
        content = self.content
        said = [chat.Text(content)] if isinstance(content, str) else [each.part() for each in content or ()]
        calls = [chat.ToolCall(c.id, c.function.name, c.function.arguments) for c in self.tool_calls or ()]
        extras = self.model_dump(include={"name", "tool_call_id"}, exclude_none=True)
        return turn(self.role, [*said, *calls], **extras)


class Tool(Part):
    type: Annotated[Literal["function"], only("function", but="only function is")]
    function: Function


class ResponseFormat(Body):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: JsonSchema | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.type == "json_schema") != (self.json_schema is not None):
            raise ValueError("the type json_schema and the field json_schema go together")
        return self


class StreamOptions(Part):
    include_usage: bool = False


class AgentSettings(Body):
    """The fields that are passed on to every agent."""

    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    max_tokens: TokenCap | None = None
    max_completion_tokens: TokenCap | None = None
    stop: list[str] | str | None = None
    seed: int | None = None
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    reasoning_effort: str | None = None
    verbosity: str | None = None
    response_format: ResponseFormat | None = None
    """With JSON asked for, the reply is valid under the schema, or else a refusal."""
    tools: list[Tool] | None = Field(None, max_length=MAX_TOOLS)
    """The team votes on whether to call one, which, and with what arguments."""
    tool_choice: Literal["none", "auto", "required"] | Tool | None = None
    parallel_tool_calls: bool | None = None


class ChatRequest(AgentSettings, Asking):
    messages: list[ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    stream_options: StreamOptions | None = None

    # Many clients send these at their defaults.
    n: Annotated[Literal[1], only(1, but="as the team gives one answer")] = 1
    logprobs: Annotated[Literal[False], only(False, but="so read weighin.confidence")] = False
    logit_bias: Annotated[dict[str, Any], only({}, but="as tokenizers differ")] = Field({}, max_length=0)
    modalities: list[Annotated[Literal["text"], only("text", but="only text is")]] | None = None

    # Bookkeeping for OpenAI's platform: taken, and passed to nobody.
    user: str | None = None
    metadata: dict[str, Any] | None = None
    store: bool | None = None
    service_tier: str | None = None
    safety_identifier: str | None = None
    prompt_cache_key: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_hints(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {
            name: value
            for name, value in data.items()
            if name not in _HINTS and (name, value) != _NO_LOGPROBS
        }

    def chat(self) -> Chat:
        settings = self.model_dump(include=set(AgentSettings.model_fields), by_alias=True, exclude_none=True)
        return Chat(self, [each.message() for each in self.messages], settings, self.user, self.metadata)
