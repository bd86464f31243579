"""The part of Anthropic's Messages request that a team can honour."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from weighin.core import InputError, Message
from weighin.core.chat import Attachment, Text, ToolCall
from weighin.server.chat.fields import (
    ByType,
    JsonSchema,
    OpenAsking,
    Part,
    TokenCap,
    function_tool,
    given,
    only,
)
from weighin.server.chat.images import image
from weighin.server.chat.request import Chat, turn
from weighin.server.settings import MAX_MESSAGES, MAX_TOOLS


class TextBlock(Part):
    type: Literal["text"]
    """Marks this block as text."""
    text: str
    """The words of this block."""

    def part(self) -> Text:
        return Text(self.text)


class InlineSource(Part):
    type: Literal["base64"]
    """Marks the image as given in the request itself."""
    media_type: str
    """The kind of image, such as `image/png`."""
    data: str
    """The image's bytes, in base64."""

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.data}"


class UrlSource(Part):
    type: Literal["url"]
    """Marks the image as given by its web address."""
    url: str
    """The image's web address, which is taken only if the server allows those."""


class ImageBlock(Part):
    type: Literal["image"]
    """Marks this block as an image, which only agents that see images are asked about."""
    source: Annotated[InlineSource | UrlSource, ByType()]
    """The image, or its address."""

    def part(self) -> Attachment:
        return image(self.source.url)


class ToolUseBlock(Part):
    type: Literal["tool_use"]
    """Marks this block as a call that the assistant made."""
    id: str
    """The id by which a `tool_result` answers this call."""
    name: str
    """The tool that was called."""
    input: dict[str, Any]
    """The call's arguments."""

    def part(self) -> ToolCall:
        return ToolCall(self.id, self.name, json.dumps(self.input, ensure_ascii=False))


class ToolResultBlock(Part):
    type: Literal["tool_result"]
    """Marks this block as a tool's result."""
    tool_use_id: str = Field(min_length=1)
    """The id of the call that it answers."""
    content: list[Annotated[TextBlock | ImageBlock, ByType()]] | str = ""
    """What the tool gave, as a text or as a list of texts and images."""
    is_error: bool = False
    """Whether the tool failed, which the agents are then told."""

    def message(self) -> Message:
        parts = [Text(self.content)] if isinstance(self.content, str) else [b.part() for b in self.content]
        failed = [Text("The tool failed.")] if self.is_error else []
        return turn("tool", [*failed, *parts], tool_call_id=self.tool_use_id)


class ThinkingBlock(Part):
    """Another model's thoughts, which no agent can read. They are dropped."""

    type: Literal["thinking", "redacted_thinking"]
    """`thinking` or `redacted_thinking`, either of which marks a block that is dropped."""


_Block = Annotated[TextBlock | ImageBlock | ToolUseBlock | ToolResultBlock | ThinkingBlock, ByType()]


class MessageTurn(Part):
    role: Literal["user", "assistant", "system"]
    """Who speaks: `user`, `assistant`, or `system`, whose words are added to the system prompt."""
    content: list[_Block] | str
    """A text, or a list of blocks."""

    def messages(self) -> Iterator[Message]:
        """Each tool's result is a message of its own, and they come first."""
        if isinstance(self.content, str):
            yield turn(self.role, [Text(self.content)])
            return
        yield from (block.message() for block in self.content if isinstance(block, ToolResultBlock))
        if parts := [b.part() for b in self.content if not isinstance(b, ToolResultBlock | ThinkingBlock)]:
            yield turn(self.role, parts)


class ClientTool(Part):
    type: Annotated[Literal["custom"], only("custom", but="only a tool with its own input_schema is")] = (
        "custom"
    )
    """Marks the tool as one that the client runs, the only kind that is supported."""
    name: str = Field(min_length=1)
    """The name by which an agent calls the tool."""
    description: str | None = None
    """What the tool does, for the agents."""
    input_schema: dict[str, Any]
    """A JSON Schema for its arguments; a call that does not fit it has no vote."""
    strict: bool | None = None
    """Asks the agents' providers to keep to the schema exactly."""

    def tool(self) -> dict[str, Any]:
        return function_tool(
            self.name, description=self.description, parameters=self.input_schema, strict=self.strict
        )


class ToolUseChoice(Part):
    type: Literal["auto", "any", "tool", "none"]
    """`auto` allows a call, `any` requires one, `tool` requires the named one, and `none` forbids them."""
    name: str = ""
    """The tool that must be called, for the type `tool`."""
    disable_parallel_tool_use: bool = False
    """Allow one call in a reply at most."""

    def settings(self) -> dict[str, Any]:
        choice = {"any": "required", "tool": function_tool(self.name)}.get(self.type, self.type)
        return given(
            tool_choice=choice, parallel_tool_calls=False if self.disable_parallel_tool_use else None
        )


class OutputFormat(JsonSchema):
    type: Literal["json_schema"]
    """Asks for JSON that fits `schema`."""


class OutputConfig(Part):
    format: OutputFormat | None = None
    """The reply is valid under this schema, or else a refusal."""


class MessagesMetadata(Part):
    user_id: str | None = None
    """Whose question it is, for /v1/forget."""


class MessagesRequest(OpenAsking):
    refused: ClassVar = {
        "mcp_servers": "connect to them in the client, and send their tools",
        "container": "remove it",
        "thread": "send the whole chat as messages",
        "compaction": "ask for a summary in a message",
        "response_format": "use output_config.format",
    }

    messages: list[MessageTurn] = Field(min_length=1, max_length=MAX_MESSAGES)
    """The chat, which must not end with the assistant's turn."""
    system: list[TextBlock] | str = ""
    """The system prompt."""
    max_tokens: TokenCap | None = None
    """The most that each agent may write."""
    stop_sequences: list[str] | None = None
    """Texts at which each agent stops writing; the reply does not say which one ended it."""
    tools: list[ClientTool] = Field([], max_length=MAX_TOOLS)
    """Tools that the client runs. The team votes on whether to call one, which, and with what."""
    tool_choice: ToolUseChoice | None = None
    """Whether a tool must be called, or which."""
    output_config: OutputConfig = Field(default_factory=OutputConfig)
    """The form of the reply."""
    output_format: OutputFormat | None = None
    """The earlier name of `output_config.format`."""
    metadata: MessagesMetadata = Field(default_factory=MessagesMetadata)
    """Says whose question it is."""

    def chat(self) -> Chat:
        wanted = self.output_config.format or self.output_format
        settings = given(
            temperature=self.temperature,
            top_p=self.top_p,
            max_tokens=self.max_tokens,
            stop=self.stop_sequences or None,
            response_format=wanted.response_format() if wanted else None,
            tools=[tool.tool() for tool in self.tools],
        )
        settings |= self.tool_choice.settings() if self.tool_choice else {}
        return Chat(self, self._messages(), settings, self.metadata.user_id)

    def _messages(self) -> list[Message]:
        chat = [message for each in self.messages for message in each.messages()]
        system = [self.system] if isinstance(self.system, str) else [block.text for block in self.system]
        # Claude Code puts system messages in mid-chat, where many chat templates allow none.
        system += [message.text for message in chat if message.role == "system"]
        prompt = "\n\n".join(filter(None, system))
        return [*([Message.system(prompt)] if prompt else []), *(m for m in chat if m.role != "system")]

    def check_answerable(self) -> None:
        if self.messages[-1].role == "assistant":
            raise InputError(
                "messages end with the assistant's turn, which a team cannot continue;"
                " remove it, and ask for JSON with output_config.format"
            )
