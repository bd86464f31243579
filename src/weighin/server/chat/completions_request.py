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
    """Marks this part as text."""
    text: str
    """The words of this part."""

    def part(self) -> chat.Text:
        return chat.Text(self.text)


class ImageUrl(Part):
    url: str
    """A `data:` URL, or a web address if the server allows those."""
    detail: str | None = None
    """How closely the agents should look, `low` or `high`; any other value is dropped."""


class ImagePart(Part):
    type: Literal["image_url"]
    """Marks this part as an image, which only agents that see images are asked about."""
    image_url: ImageUrl
    """Where the image is."""

    def part(self) -> chat.Attachment:
        return image(self.image_url.url, self.image_url.detail)


class FunctionCall(Part):
    name: str
    """The function that was called."""
    arguments: str
    """Its arguments, as JSON in a string."""


class ToolCall(Part):
    id: str
    """The id by which a `tool` message answers this call."""
    type: Literal["function"] = "function"
    """Marks the call as a function's."""
    function: FunctionCall
    """What was called, and with what."""


class ChatMessage(Part):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    """Who speaks: `user`, `assistant`, a `tool` with its result, or `system` or `developer` with
    instructions."""
    content: list[Annotated[TextPart | ImagePart, ByType()]] | str | None = None
    """A text, or a list of texts and images; only the assistant's turn may have none."""
    name: str | None = None
    """The speaker's name, which is sent to every agent."""
    tool_calls: list[ToolCall] | None = None
    """The calls that the assistant made in this turn."""
    tool_call_id: str | None = None
    """For a `tool` message, the id of the call that it answers."""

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
    """Marks the tool as a function, the only kind that is supported."""
    function: Function
    """The function that the client can run."""


class ResponseFormat(Body):
    type: Literal["text", "json_object", "json_schema"]
    """`text` for any reply, `json_object` for any JSON object, or `json_schema` for JSON that fits a
    schema."""
    json_schema: JsonSchema | None = None
    """The schema, for the type `json_schema`."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.type == "json_schema") != (self.json_schema is not None):
            raise ValueError("the type json_schema and the field json_schema go together")
        return self


class StreamOptions(Part):
    include_usage: bool = False
    """End the stream with a chunk that holds the team's usage."""


class AgentSettings(Body):
    """The fields that are passed on to every agent."""

    temperature: float | None = Field(None, ge=0, le=2)
    """How much at random each agent samples."""
    top_p: float | None = Field(None, ge=0, le=1)
    """The share of the likeliest tokens, by probability, that each agent samples from."""
    max_tokens: TokenCap | None = None
    """The most tokens that each agent may write."""
    max_completion_tokens: TokenCap | None = None
    """OpenAI's newer name for `max_tokens`."""
    stop: list[str] | str | None = None
    """Text at which each agent stops writing."""
    seed: int | None = None
    """The seed for each agent's sampling, where its provider takes one."""
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    """Above 0, it makes each agent avoid tokens that have come before."""
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    """Above 0, it makes each agent avoid a token the more often it has come before."""
    reasoning_effort: str | None = None
    """How hard each agent that reasons should think, such as `low` or `high`."""
    verbosity: str | None = None
    """How much each agent should write, such as `low` or `high`."""
    response_format: ResponseFormat | None = None
    """With JSON asked for, the reply is valid under the schema, or else a refusal."""
    tools: list[Tool] | None = Field(None, max_length=MAX_TOOLS)
    """The team votes on whether to call one, which, and with what arguments."""
    tool_choice: Literal["none", "auto", "required"] | Tool | None = None
    """Whether a call is forbidden (`none`), allowed (`auto`) or `required`, or the function to call."""
    parallel_tool_calls: bool | None = None
    """Whether one reply may make several calls."""


class ChatRequest(AgentSettings, Asking):
    messages: list[ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    """The chat so far, which is sent to every agent that is asked."""
    stream_options: StreamOptions | None = None
    """What else a stream should hold."""

    # Many clients send these at their defaults.
    n: Annotated[Literal[1], only(1, but="as the team gives one answer")] = 1
    """How many answers to give, which must be 1."""
    logprobs: Annotated[Literal[False], only(False, but="so read weighin.confidence")] = False
    """It must be false; the reply's `weighin.confidence` says how sure the team is."""
    logit_bias: Annotated[dict[str, Any], only({}, but="as tokenizers differ")] = Field({}, max_length=0)
    """It must be empty, since the agents' tokenizers differ."""
    modalities: list[Annotated[Literal["text"], only("text", but="only text is")]] | None = None
    """The kinds of output, of which only `text` is supported."""

    user: str | None = None
    """Whose question it is, for /v1/forget and for finding decisions."""
    metadata: dict[str, Any] | None = None
    """Kept with the decision, and sent to nobody."""
    store: bool | None = None
    """Ignored, since the decision is stored either way."""
    service_tier: str | None = None
    """Accepted, and sent to nobody."""
    safety_identifier: str | None = None
    """Accepted, and sent to nobody."""
    prompt_cache_key: str | None = None
    """Accepted, and sent to nobody."""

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
