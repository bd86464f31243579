"""Doing without what a model refuses: from its complaint to a change of the request."""

import json
import re
from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from weighin.core import CallError, Message, Reply, Request
from weighin.providers import thoughts
from weighin.providers.base import Backend
from weighin.providers.loose import at
from weighin.providers.quirks import DISPENSABLE
from weighin.providers.relay import Relay

REFUSALS = (400, 403, 404, 422)  # OpenRouter's is a 404, when none of a model's hosts takes a setting

_MOST_LESSONS = 500  # callers can send ever new bad values
_UNSUPPORTED = re.compile(
    r"support|unrecognized|unknown|unavailable|deprecated|not (permitted|allowed|enabled|available)"
    r"|extra.forbidden|instead|max_completion|type: input should be",
    re.I,
)
_OTHER_VALUES = re.compile(r"unsupported value|supported values|invalid (json.)?schema", re.I)
_BAD_CAP = re.compile(r"too large|at most|exceed|context", re.I)
_TOGETHER = re.compile(r"both|only one|together|same time", re.I)
_FORMAT = re.compile(r"response.?(format|schema|mime)|json.(schema|object|mode)|structured.output", re.I)
_STREAM_OPTIONS = re.compile(r"stream.?options|include.?usage", re.I)
_STREAM = re.compile(r"(?<![a-z])(stream(ing|ed)?|\w*WithResponseStream)(?![a-z])", re.I)
_NAMES = {name: re.compile(rf"(?<![a-z])({words})(?![a-z])", re.I) for name, words in DISPENSABLE.items()}


class Lesson(NamedTuple):
    """Something that a model refuses or needs. With a `value`, that one value of a setting is refused."""

    about: str
    value: int | None = None  # a hash, since a schema may be large


NO_SHAPES = Lesson("shape")
_NO_STREAM = Lesson("stream")
_NO_STREAM_WITH_TOOLS = Lesson("stream with tools")
_NO_STREAM_WITH_FORMAT = Lesson("stream with response_format")
_NO_STREAM_OPTIONS = Lesson("stream_options")
_ONE_SAMPLER = Lesson("top_p with temperature")
_TOOLS_WITH_EFFORT = Lesson("tools with reasoning")
_TOOLS_WITHOUT_EFFORT = Lesson("tools with reasoning turned off")


@dataclass
class Draft:
    """A request as it will be sent."""

    messages: Sequence[Message]
    settings: dict[str, Any]
    shape: Mapping[str, Any] | None  # as a `response_format`
    notes: list[str] = field(default_factory=list)
    relay: Relay | None = None  # if it asks for a stream
    _asks_for_usage: bool = True
    _turned_reasoning_off: bool = False

    def body(self, model: str) -> bytes:
        offer = {"response_format": self.shape} if self.shape else {}
        body = {**self.settings, **offer, "model": model, "messages": self.messages}
        if self.relay:
            body["stream"] = True
            if self._asks_for_usage:
                body["stream_options"] = {"include_usage": True}
        return json.dumps(body, default=dict).encode()

    def stream_to(self, relay: Relay, lessons: Collection[Lesson]) -> None:
        """Unless the model refuses to stream such a request."""
        relay.is_live = _NO_STREAM not in lessons and self._against_streaming() not in lessons
        self.relay = relay if relay.is_live else None
        self._asks_for_usage = _NO_STREAM_OPTIONS not in lessons

    def heed(self, lessons: Collection[Lesson]) -> None:
        def refused(name: str, value: Any) -> bool:
            return value is not None and (
                _of_kind(name, value) in lessons or _of_value(name, value) in lessons
            )

        settings = self.settings
        if refused("shape", self.shape):
            self.shape = None
        if refused("max_tokens", settings.get("max_tokens")):
            settings["max_completion_tokens"] = settings.pop("max_tokens")
        if refused("response_format", settings.get("response_format")):
            self._ask_for_json(settings.pop("response_format"))
        if refused("tool_choice", settings.get("tool_choice")):
            self._ask_for_call(settings.pop("tool_choice"))
        for name in DISPENSABLE:
            if refused(name, settings.get(name)):
                self._drop(name, "which the model refuses")
        if _ONE_SAMPLER in lessons and "temperature" in settings and "top_p" in settings:
            self._drop("top_p", "which the model refuses together with temperature")
        if settings.get("tools") and _TOOLS_WITH_EFFORT in lessons:
            if _TOOLS_WITHOUT_EFFORT not in lessons:
                settings["reasoning_effort"], self._turned_reasoning_off = "none", True
                self.notes.append("asked without reasoning, which the model refuses together with tools")
            elif "reasoning_effort" in settings:
                self._drop("reasoning_effort", "which the model refuses together with tools")

    def lesson_from(self, error: CallError) -> Lesson | None:
        """What to change so that this refusal does not come again."""
        said, sent = str(error), self.settings
        if needed := next((name for name in thoughts.FIELDS if name in said), None):
            return Lesson(needed)
        if self.relay and self._asks_for_usage and _STREAM_OPTIONS.search(said):
            return _NO_STREAM_OPTIONS
        if self.relay and _STREAM.search(said):
            return self._against_streaming()
        if "max_tokens" in sent and re.search(r"\bmax_(completion_)?tokens\b", said):
            # A cap that is merely too large must stay: a server may ignore the other spelling.
            return Lesson("max_tokens") if _UNSUPPORTED.search(said) and not _BAD_CAP.search(said) else None
        if "tool_choice" in sent and re.search(r"tool.?choice", said, re.I):
            return _lesson("tool_choice", sent["tool_choice"], said)
        if (self.shape or "response_format" in sent) and _FORMAT.search(said):
            name = "shape" if self.shape else "response_format"
            return _lesson(name, self.shape or sent["response_format"], said)
        named = {name: found.start() for name, words in _NAMES.items() if (found := words.search(said))}
        if sent.get("tools") and "reasoning_effort" in named:
            if self._turned_reasoning_off:
                return _TOOLS_WITHOUT_EFFORT
            if re.search(r"\btools\b", said):
                return _TOOLS_WITH_EFFORT
        named = {name: place for name, place in named.items() if name in sent}
        if "temperature" in named and "top_p" in named and _TOGETHER.search(said):
            return _ONE_SAMPLER
        if named:
            name = min(named, key=named.__getitem__)
            return _lesson(name, sent[name], said)
        # The shape is our own addition, so it must never be what costs a vote.
        return _of_value("shape", self.shape) if self.shape and error.status in (400, 422) else None

    def _against_streaming(self) -> Lesson:
        """Some models stream plain text, but not tool calls or JSON."""
        if self.settings.get("tools"):
            return _NO_STREAM_WITH_TOOLS
        return _NO_STREAM_WITH_FORMAT if self.shape or "response_format" in self.settings else _NO_STREAM

    def _drop(self, name: str, why: str) -> None:
        del self.settings[name]
        if name == "logprobs":
            self.settings.pop("top_logprobs", None)
        self.notes.append(f"asked without {name}, {why}")

    def _ask_for_json(self, wanted: Any) -> None:
        if at(wanted, "type") == "text":
            return
        schema = at(wanted, "json_schema", "schema")
        fitting = f" that fits this JSON Schema: {json.dumps(schema, ensure_ascii=False)}" if schema else "."
        self._instruct(f"Give your final reply as nothing but a JSON object{fitting}")
        self.notes.append("asked for JSON in the prompt, since the model refuses this response_format")

    def _ask_for_call(self, choice: Any) -> None:
        if choice == "auto":
            return
        if name := at(choice, "function", "name"):
            tools = self.settings.get("tools", ())
            self.settings["tools"] = [tool for tool in tools if at(tool, "function", "name") == name]
        call = f"the tool {name}" if name else "one of the tools"
        self._instruct(
            "Reply in words, and call no tool." if choice == "none" else f"You must call {call} now."
        )
        self.notes.append("told in the prompt which tools to call, since the model refuses this tool_choice")

    def _instruct(self, words: str) -> None:
        """In the last user's turn, since many chat templates allow no other turn after a tool's result."""
        chat = list(self.messages)
        place = max((place for place, message in enumerate(chat) if message.role == "user"), default=None)
        if place is None:
            chat.append(Message.user(words))
        elif isinstance(content := chat[place].get("content"), list | tuple):
            chat[place] = Message(chat[place], content=[*content, {"type": "text", "text": words}])
        else:
            chat[place] = chat[place].with_text(f"{chat[place].text}\n\n{words}")
        self.messages = chat


class Adaptable(Backend):
    """A model behind an API, which asks again without what is refused, and remembers what helped."""

    _lessons: frozenset[Lesson] = frozenset()

    async def complete(self, request: Request) -> Reply:
        return await self.stream(request, None)

    async def stream(self, request: Request, on_text: Relay | None) -> Reply:
        lessons = self._lessons
        while True:
            draft = self._draft(request, lessons)
            if on_text:
                draft.stream_to(on_text, lessons)
            try:
                reply = await self._send(draft, request)
            except CallError as error:
                if error.status not in REFUSALS or (on_text and on_text.has_heard):
                    self._remember(lessons)
                    raise
                lesson = draft.lesson_from(error)
                if lesson is None or lesson in lessons:  # the changes did not help, so none is remembered
                    raise
                lessons |= {lesson}
                if error.usage is not None:  # the call was reserved for once
                    self._remember(lessons)
                    raise
            else:
                self._remember(lessons)
                return replace(reply, notes=tuple(draft.notes)) if draft.notes else reply

    @abstractmethod
    def _draft(self, request: Request, lessons: frozenset[Lesson]) -> Draft: ...

    @abstractmethod
    async def _send(self, draft: Draft, request: Request) -> Reply: ...

    def _remember(self, lessons: frozenset[Lesson]) -> None:
        if lessons is not self._lessons:
            lessons |= self._lessons
            is_full = len(lessons) > _MOST_LESSONS
            self._lessons = frozenset(each for each in lessons if not is_full or each.value is None)
            self.takes_shapes &= NO_SHAPES not in lessons


def _lesson(name: str, value: Any, said: str) -> Lesson:
    """One caller's bad value must not cost later callers the setting."""
    # A model that refuses a number as unsupported takes only its default.
    only_this = _OTHER_VALUES.search(said) and not isinstance(value, int | float)
    return _of_kind(name, value) if _UNSUPPORTED.search(said) and not only_this else _of_value(name, value)


def _of_kind(name: str, value: Any) -> Lesson:
    """A model that refuses one kind of format, or of tool choice, may well take another."""
    if name in ("response_format", "tool_choice"):
        return Lesson(f"{name} {at(value, 'type') or value}")
    return Lesson(name)


def _of_value(name: str, value: Any) -> Lesson:
    return Lesson(name, hash(repr(value)))
