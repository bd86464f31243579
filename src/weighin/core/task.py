"""A question for the team."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from weighin.core.chat import Message, as_messages

DEFAULT_DOMAIN = "general"


@dataclass(frozen=True, slots=True)
class Task:
    """A question, and the kind of answer it wants. It never holds the right answer."""

    prompt: str
    format: str = "text"
    id: str = ""
    domain: str = DEFAULT_DOMAIN
    choices: tuple[str, ...] = ()  # options for `choice`, the label set for `labels`
    schema: Mapping[str, Any] | None = None  # for `json`
    messages: tuple[Message, ...] = ()  # a whole chat, sent as it is in place of the prompt
    settings: Mapping[str, Any] = field(default_factory=dict)  # for the calls that answer it

    def __post_init__(self) -> None:
        if self.messages:
            object.__setattr__(self, "messages", as_messages(self.messages))  # plain mappings are taken too
