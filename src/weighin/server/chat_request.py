"""The part of OpenAI's chat request that a team can honour."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from weighin.core import Message, chat
from weighin.server.bodies import Body, QuestionOptions
from weighin.server.settings import MAX_MESSAGES, MAX_TOOLS

_MAX_TOKENS = 10_000_000
# What clients tell one provider about caching, routing, sampling or thinking. A reply is as valid without.
_HINTS = frozenset(
    {"prompt_cache_retention", "prompt_cache_options", "cache_control", "cache_prompt", "prediction"}
    | {"provider", "route", "transforms", "usage", "session_id", "keep_alive", "options"}
    | {"top_k", "min_p", "repetition_penalty", "repeat_penalty"}
    | {"reasoning", "include_reasoning", "thinking", "think", "enable_thinking", "chat_template_kwargs"}
)
_NO_LOGPROBS = ("top_logprobs", 0)


def _only(*allowed: Any, but: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        if value not in allowed:
            raise ValueError(f"{value!r:.40} is not supported, {but}")
        return value

    return BeforeValidator(check)


class Part(Body):
    """Clients hand earlier replies back with fields of their own, which are dropped."""

    model_config = ConfigDict(extra="ignore")


class TextPart(Part):
    # A provider would fetch an image's or a file's address on the caller's behalf.
    type: Annotated[Literal["text"], _only("text", but="only text is")]
    text: str


class FunctionCall(Part):
    name: str
    arguments: str


class ToolCall(Part):
    id: str
    type: Literal["function"] = "function"
    function: FunctionCall


class ChatMessage(Part):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: list[TextPart] | str | None = None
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
        text = self.content
        if isinstance(text, list):
            text = "\n".join(part.text for part in text)
        parts: list[chat.Part] = [] if text is None else [chat.Text(text)]
        parts += [chat.ToolCall(c.id, c.function.name, c.function.arguments) for c in self.tool_calls or ()]
        extras = self.model_dump(include={"name", "tool_call_id"}, exclude_none=True)
        return Message.of("system" if self.role == "developer" else self.role, *parts, **extras)


class Function(Part):
    name: str = Field(min_length=1)
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


class Tool(Part):
    type: Annotated[Literal["function"], _only("function", but="only function is")]
    function: Function


class JsonSchema(Part):
    name: str = "reply"
    description: str | None = None
    definition: dict[str, Any] = Field(alias="schema")
    strict: bool | None = None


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
    max_tokens: int | None = Field(None, ge=1, le=_MAX_TOKENS)
    max_completion_tokens: int | None = Field(None, ge=1, le=_MAX_TOKENS)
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


class ChatRequest(AgentSettings):
    model: str
    """`weighin` for the team with its own method, or the name of a method."""
    messages: list[ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    stream: bool = False
    """Keep-alives while the team works, then the answer."""
    stream_options: StreamOptions | None = None
    weighin: QuestionOptions = Field(default_factory=lambda: QuestionOptions.model_validate({}))

    # Many clients send these at their defaults.
    n: Annotated[Literal[1], _only(1, but="as the team gives one answer")] = 1
    logprobs: Annotated[Literal[False], _only(False, but="so read weighin.confidence")] = False
    logit_bias: Annotated[dict[str, Any], _only({}, but="as tokenizers differ")] = Field({}, max_length=0)
    modalities: list[Annotated[Literal["text"], _only("text", but="only text is")]] | None = None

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

    def agent_settings(self) -> dict[str, Any]:
        names = set(AgentSettings.model_fields)
        if not self.tools:
            names -= {"tools", "tool_choice", "parallel_tool_calls"}
        return self.model_dump(include=names, by_alias=True, exclude_none=True)
