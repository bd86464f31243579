"""The part of OpenAI's Responses request that a team can honour."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field

from weighin.core import InputError, Message
from weighin.core.chat import Attachment, Text, ToolCall
from weighin.server.chat.fields import (
    ByType,
    Function,
    JsonSchema,
    OpenAsking,
    Part,
    TokenCap,
    function_tool,
    given,
)
from weighin.server.chat.images import image
from weighin.server.chat.request import turn
from weighin.server.settings import MAX_ITEMS, MAX_TOOLS


class InputText(Part):
    type: Literal["input_text", "output_text", "text"]
    """`input_text`, `output_text` or `text`, each of which marks this part as text."""
    text: str
    """The words of this part."""

    def part(self) -> Text:
        return Text(self.text)


class InputRefusal(Part):
    type: Literal["refusal"]
    """Marks this part as an earlier refusal."""
    refusal: str
    """Its words, which the agents are sent as text."""

    def part(self) -> Text:
        return Text(self.refusal)


class InputImage(Part):
    type: Literal["input_image"]
    """Marks this part as an image, which only agents that see images are asked about."""
    image_url: str
    """A `data:` URL, or a web address if the server allows those. There is no `file_id`."""
    detail: str | None = None
    """How closely the agents should look, `low` or `high`; any other value is dropped."""

    def part(self) -> Attachment:
        return image(self.image_url, self.detail)


_Content = list[Annotated[InputText | InputRefusal | InputImage, ByType()]] | str


def _parts(content: _Content) -> list[Text | Attachment]:
    return [Text(content)] if isinstance(content, str) else [each.part() for each in content]


def _qualified(namespace: str | None, name: str) -> str:
    """Agents know no namespaces."""
    return f"{namespace.removesuffix('__')}__{name}" if namespace else name


class MessageItem(Part):
    type: Literal["message"] = "message"
    """Marks this item as a message."""
    role: Literal["system", "developer", "user", "assistant"]
    """Who speaks: `user`, `assistant`, or `system` or `developer` with instructions."""
    content: _Content
    """A text, or a list of texts and images."""

    def message(self) -> Message:
        return turn(self.role, _parts(self.content))


class CallItem(Part):
    type: Literal["function_call"]
    """Marks this item as a call that the assistant made."""
    call_id: str
    """The id by which an output answers this call."""
    name: str
    """The function that was called."""
    namespace: str | None = None
    """The namespace that the function is in, if any."""
    arguments: str
    """The call's arguments, as JSON in a string."""

    def message(self) -> Message:
        call = ToolCall(self.call_id, _qualified(self.namespace, self.name), self.arguments)
        return turn("assistant", [call])


class CallOutputItem(Part):
    type: Literal["function_call_output"]
    """Marks this item as a function's result."""
    call_id: str = Field(min_length=1)
    """The id of the call that it answers."""
    output: _Content
    """What the function gave, as a text or as a list of texts and images."""

    def message(self) -> Message:
        return turn("tool", _parts(self.output), tool_call_id=self.call_id)


class ReferenceItem(Part):
    type: Literal["item_reference"]
    """Marks this item as standing for a stored one."""
    id: str
    """The id of an item in an earlier response's output."""


class ReasoningItem(Part):
    """Another model's thoughts, which no agent can read. They are dropped."""

    type: Literal["reasoning"]
    """Marks this item as reasoning, which is dropped."""


def _typed(item: Any) -> Any:
    """A reference may be nothing but an id."""
    is_bare = isinstance(item, dict) and "id" in item and "role" not in item and not item.get("type")
    return item | {"type": "item_reference"} if is_bare else item


Item = Annotated[
    MessageItem | CallItem | CallOutputItem | ReferenceItem | ReasoningItem,
    ByType("message"),
    BeforeValidator(_typed),
]


class FunctionTool(Function):
    type: Literal["function"]
    """Marks the tool as a function that the client runs."""


class NamespaceTool(Part):
    type: Literal["namespace"]
    """Marks the tool as a named group of functions."""
    name: str
    """The group's name, which the agents see before each function's own."""
    tools: list[FunctionTool] = Field(max_length=MAX_TOOLS)
    """The functions in the group."""


class FunctionChoice(Part):
    type: Literal["function"]
    """Marks the choice as one function."""
    name: str
    """The function's name."""


class AllowedTools(Part):
    type: Literal["allowed_tools"]
    """Limits the agents to some of the tools."""
    mode: Literal["auto", "required"]
    """`auto` allows a call to one of them, and `required` demands one."""
    tools: list[FunctionChoice]
    """The functions that may be called."""


class PlainFormat(Part):
    type: Literal["text", "json_object"]
    """`text` for any reply, or `json_object` for any JSON object."""

    def response_format(self) -> dict[str, Any] | None:
        return None if self.type == "text" else {"type": self.type}


class SchemaFormat(JsonSchema):
    type: Literal["json_schema"]
    """Asks for JSON that fits `schema`."""


class TextOptions(Part):
    format: Annotated[PlainFormat | SchemaFormat, ByType()] | None = None
    """With JSON asked for, the reply is valid under the schema, or else a refusal."""
    verbosity: str | None = None
    """How much each agent should write, such as `low` or `high`."""


class Reasoning(Part):
    effort: str | None = None
    """How hard each agent that reasons should think, such as `low` or `high`."""


class ResponsesRequest(OpenAsking):
    refused: ClassVar = {
        "background": "remove it, and stream the response or wait for it",
        "conversation": "use previous_response_id",
        "prompt": "send its text as instructions",
        "moderation": "remove it",
        "top_logprobs": "read weighin.confidence",
        "messages": "send them as input",
        "response_format": "use text.format",
        "max_tokens": "use max_output_tokens",
    }

    input: Annotated[list[Item], Field(max_length=MAX_ITEMS)] | str = Field(default_factory=list)
    """The question, or the chat as items."""
    instructions: str | None = None
    """A system prompt for this response alone."""
    previous_response_id: str | None = None
    """Go on from that response. Any process that shares the store can."""
    tools: list[Annotated[FunctionTool | NamespaceTool, ByType()]] = Field([], max_length=MAX_TOOLS)
    """Functions that the client runs. The team votes on whether to call one, which, and with what."""
    tool_choice: Annotated[FunctionChoice | AllowedTools, ByType()] | str | None = None
    """`none`, `auto`, `required`, or the functions that may be called."""
    parallel_tool_calls: bool | None = None
    """Whether one reply may make several calls."""
    text: TextOptions = Field(default_factory=TextOptions)
    """The form of the reply."""
    reasoning: Reasoning = Field(default_factory=Reasoning)
    """Its `effort` is sent to every agent. No reasoning comes back."""
    max_output_tokens: TokenCap | None = None
    """The most that each agent may write."""
    user: str | None = None
    """Whose question it is, for /v1/forget."""
    metadata: dict[str, Any] | None = None
    """Kept with the decision."""

    def items(self) -> list[Item]:
        return [MessageItem(role="user", content=self.input)] if isinstance(self.input, str) else self.input

    def agent_settings(self) -> dict[str, Any]:
        functions = {name: function for name, _, function in self._functions()}
        choice: Any = self.tool_choice
        match choice:
            case FunctionChoice(name=name):
                choice = function_tool(name)
            case AllowedTools(mode=choice, tools=allowed):
                if missing := {each.name for each in allowed} - functions.keys():
                    raise InputError(
                        f"tool_choice allows {min(missing)!r:.80}, which is not in tools; add it"
                    )
                functions = {each.name: functions[each.name] for each in allowed}
        described = {"description", "parameters", "strict"}
        return given(
            temperature=self.temperature,
            top_p=self.top_p,
            max_tokens=self.max_output_tokens,
            reasoning_effort=self.reasoning.effort,
            verbosity=self.text.verbosity,
            response_format=self.text.format.response_format() if self.text.format else None,
            tools=[
                function_tool(name, **each.model_dump(include=described)) for name, each in functions.items()
            ],
            tool_choice=choice,
            parallel_tool_calls=self.parallel_tool_calls,
        )

    def namespaced(self) -> dict[str, dict[str, str]]:
        """The client's own names for the functions in its namespaces, by the names that agents see."""
        return {
            name: {"namespace": namespace, "name": function.name}
            for name, namespace, function in self._functions()
            if namespace
        }

    def _functions(self) -> Iterator[tuple[str, str | None, FunctionTool]]:
        for tool in self.tools:
            if isinstance(tool, FunctionTool):
                yield tool.name, None, tool
            else:
                yield from ((_qualified(tool.name, each.name), tool.name, each) for each in tool.tools)
