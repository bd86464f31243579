"""A question for the team."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from weighin.core.chat import Message, as_messages
from weighin.core.pickling import unpickle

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
    scale: tuple[float, ...] = ()  # the lowest and the highest `score`
    candidates: tuple[str, ...] = ()  # the two texts of a `pair`
    fields: tuple[str, ...] = ()  # of a `json` answer, those that are voted on; by default all
    descriptions: tuple[str, ...] = ()  # what each of the `choices` means
    briefing: tuple[Message, ...] = ()  # the team's guideline and examples, which are sent first

    __setstate__ = unpickle

    def __post_init__(self) -> None:
        if self.messages:
            object.__setattr__(self, "messages", as_messages(self.messages))  # plain mappings are taken too
        if self.briefing:
            object.__setattr__(self, "briefing", as_messages(self.briefing))
