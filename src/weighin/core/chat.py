"""One call to a model: what is sent, what comes back, and what it cost."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON, as the model wrote it


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    text: str


@dataclass(frozen=True, slots=True)
class Attachment:
    """An image, a file, or any other content that we pass on unread."""

    data: Any

    @classmethod
    def image(cls, url: str) -> Self:
        return cls({"type": "image_url", "image_url": {"url": url}})

    @property
    def is_image(self) -> bool:
        return isinstance(self.data, Mapping) and self.data.get("type") == "image_url"


Part: TypeAlias = Text | ToolCall | ToolResult | Attachment


class Message(dict[str, Any]):
    """A turn in a chat: a `role` and typed `parts`.

    Its items are the same turn in OpenAI's shape, which plug-ins read, stores hold and receipts are
    keyed by. `Message(mapping)` takes that shape and loses nothing; `Message.of` writes it.

    >>> Message.user("Hi") == {"role": "user", "content": "Hi"}
    True
    >>> Message({"role": "tool", "tool_call_id": "a", "content": "4"}).parts
    (ToolResult(call_id='a', text='4'),)
    """

    __slots__ = ()

    @classmethod
    def system(cls, text: str) -> Self:
        return cls(role="system", content=text)

    @classmethod
    def user(cls, text: str) -> Self:
        return cls(role="user", content=text)

    @classmethod
    def assistant(cls, text: str) -> Self:
        return cls(role="assistant", content=text)

    @classmethod
    def of(cls, role: str, *parts: Part, **extras: Any) -> Self:
        message = cls(role=role, content="", **extras)
        content = []
        for part in parts:
            if isinstance(part, ToolCall):
                function = {"name": part.name, "arguments": part.arguments}
                call = {"id": part.id, "type": "function", "function": function}
                message.setdefault("tool_calls", []).append(call)
            elif isinstance(part, Attachment):
                content.append(part.data)
            else:
                content.append({"type": "text", "text": part.text})
                if isinstance(part, ToolResult):
                    message["tool_call_id"] = part.call_id
        if any(isinstance(part, Attachment) for part in parts):
            message["content"] = content
        elif parts:  # a string is the form that every provider takes
            message["content"] = "".join(each["text"] for each in content) if content else None
        return message

    @property
    def role(self) -> str:
        return str(self.get("role"))

    @property
    def text(self) -> str:
        """All that it says in words."""
        content = self.get("content")
        if isinstance(content, str):
            return content
        return "".join(part.text for part in _content_parts(content) if isinstance(part, Text))

    @property
    def parts(self) -> tuple[Part, ...]:
        parts: list[Part] = list(_content_parts(self.get("content")))
        if call_id := self.get("tool_call_id"):
            parts = [ToolResult(call_id, self.text), *(part for part in parts if not isinstance(part, Text))]
        calls = self.get("tool_calls")
        return (*parts, *map(_call_part, calls if isinstance(calls, list | tuple) else ()))

    @property
    def images(self) -> tuple[Attachment, ...]:
        if isinstance(content := self.get("content"), str):
            return ()
        return tuple(
            part for part in _content_parts(content) if isinstance(part, Attachment) and part.is_image
        )

    @property
    def extras(self) -> dict[str, Any]:
        """What is sent beside the role and the content: a name, tool fields, a provider's own fields."""
        return {key: value for key, value in self.items() if key not in ("role", "content")}

    def with_text(self, text: str) -> Self:
        """The same turn with other words, and with its attachments."""
        content = self.get("content")
        kept = [part.data for part in _content_parts(content) if isinstance(part, Attachment)]
        if not kept:
            return type(self)(self, content=text)
        # Words between images may say which is which, so they stay in place if the text only grows.
        if isinstance(content, list | tuple) and text.startswith(self.text):
            kept, text = list(content), text.removeprefix(self.text)
        return type(self)(self, content=[*kept, {"type": "text", "text": text}] if text else kept)


def as_messages(chat: Iterable[Mapping[str, Any]]) -> tuple[Message, ...]:
    return tuple(message if isinstance(message, Message) else Message(message) for message in chat)


def _content_parts(content: Any) -> Iterator[Text | Attachment]:
    for part in content if isinstance(content, list | tuple) else [content] if content else ():
        text = part.get("text") if isinstance(part, dict) and part.get("type", "text") == "text" else part
        yield Text(text) if isinstance(text, str) else Attachment(part)


def _call_part(call: Any) -> ToolCall | Attachment:
    match call:
        case {"id": str(id), "function": {"name": str(name), "arguments": str(arguments)}}:
            return ToolCall(id, name, arguments)
    return Attachment(call)


@dataclass(frozen=True, slots=True)
class Usage:
    """Calls, tokens and US dollars. `cost` is None when a price is unknown: unknown is not zero."""

    calls: int = 0
    """How many calls were made to models."""
    input_tokens: int = 0
    """The tokens that the models read."""
    output_tokens: int = 0
    """The tokens that the models wrote."""
    cost: float | None = 0.0
    """The cost in US dollars; None if a price is unknown."""
    cached_tokens: int = 0
    """The part of `input_tokens` that a provider's cache served."""
    estimated: bool = False
    """Whether some tokens were counted by weighin, since a provider did not report them."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
            self.cached_tokens + other.cached_tokens,
            self.estimated or other.estimated,
        )


@dataclass(frozen=True, slots=True)
class Request:
    """Messages and settings for one call.

    `settings` are named as in OpenAI's chat completions: `temperature`, `max_tokens`, `tools`,
    `response_format`, `top_logprobs`, ... `purpose` and `task_id` are never sent to a provider.
    `shape` is a JSON Schema for the reply. It is only an offer: a model that cannot keep to one ignores it.
    """

    messages: tuple[Message, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    purpose: str = "answer"  # or "rate", "debate", "verify", ...
    task_id: str = ""
    shape: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "messages", as_messages(self.messages))  # plain mappings are taken too


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model said."""

    text: str
    usage: Usage = field(default_factory=lambda: Usage(calls=1, cost=None))
    tool_calls: tuple[Mapping[str, Any], ...] = ()  # in OpenAI's shape
    logprobs: Mapping[str, float] = field(default_factory=dict)  # of candidates for the first token
    truncated: bool = False  # stopped by the token limit
    notes: tuple[str, ...] = ()  # what the user should know about this call


def reply_from(stored: Mapping[str, Any]) -> Reply:
    """A reply from its fields as JSON."""
    tuples = {name: tuple(value) for name, value in stored.items() if isinstance(value, list)}
    return Reply(**{**stored, **tuples, "usage": Usage(**stored["usage"])})
