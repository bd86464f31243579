"""A chat request in no protocol's terms, and the question that it puts to the team."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, cast

from weighin.core import InputError, Message, Task
from weighin.core.chat import Attachment, Text, ToolCall
from weighin.core.record import new_ref
from weighin.engine.question import Question, last_question, question_from_row, with_chat
from weighin.formats.prompting import answer_prompt
from weighin.server.chat.fields import Asking
from weighin.server.chat.images import check_images, url_of, with_tools_images_apart
from weighin.server.errors import ApiError
from weighin.server.settings import MAX_BODY_BYTES, MAX_CHAT_BYTES, MAX_MESSAGES, MAX_TOOLS, Settings

_ABOUT_TOOLS = ("tools", "tool_choice", "parallel_tool_calls")


@dataclass(frozen=True, slots=True)
class Chat:
    asking: Asking
    messages: Sequence[Message]
    settings: Mapping[str, Any]  # for every agent, named as in OpenAI's chat completions
    user: str | None = None
    metadata: Any = None
    ref: str = field(default_factory=new_ref)  # known beforehand, since a stream's first event has the id
    id: str = ""  # by default the end of the ref


def turn(role: str, content: Iterable[Text | Attachment | ToolCall], **extras: Any) -> Message:
    """A message in the form that every provider takes."""
    parts: list[Text | Attachment | ToolCall] = []
    for is_text, run in groupby(content, lambda part: isinstance(part, Text)):
        parts += [Text("\n".join(part.text for part in cast(Iterable[Text], run)))] if is_text else run
    return Message.of("system" if role == "developer" else role, *parts, **extras)


def question_from_chat(chat: Chat, server: Settings) -> Question:
    """The chat goes to the agents as it is, unless the request asks for a kind of answer."""
    _check_size(chat)
    _check_tool_choice(chat.settings)
    for message in chat.messages:
        check_images(message, allow_urls=server.allow_image_urls)
    options, tools, as_json = chat.asking.weighin, chat.settings.get("tools"), _json_wanted(chat)
    named = options.format or options.choices or options.scale or options.candidates or options.vote_on
    names_format = bool(named or options.answer_schema is not None or as_json)
    task = question_from_row(options.row() | as_json | {"prompt": last_question(chat.messages).text}).task
    # A chat about code is still a chat, with nothing run; and any text must be able to outvote a call.
    if not names_format and (tools or (task.format == "code" and not server.allow_code)):
        task = replace(task, format="text")
    if task.format == "pair" and tools:
        raise InputError("format 'pair' cannot be asked with tools; remove them")
    # An instruction to answer would talk them out of a call.
    task = with_chat(task, chat.messages, instructed=names_format and task.format != "text" and not tools)
    settings = {name: value for name, value in chat.settings.items() if tools or name not in _ABOUT_TOOLS}
    task = replace(
        task, id=chat.id, messages=tuple(with_tools_images_apart(task.messages)), settings=settings
    )
    return Question(task, user=chat.user or None, metadata=chat.metadata, ref=chat.ref)


def instructed_turn(task: Task) -> Message | None:
    """The message to which we added how to give the answer."""
    if task.format == "text":
        return None
    asked = answer_prompt(task)
    return next((message for message in reversed(task.messages) if message.text == asked), None)


def _json_wanted(chat: Chat) -> dict[str, Any]:
    wanted, options = chat.settings.get("response_format"), chat.asking.weighin
    if wanted is None or wanted["type"] == "text":
        return {}
    if options.format not in (None, "json") or options.answer_schema is not None:
        raise InputError("asking for JSON sets the format and schema; remove them from `weighin`")
    schema = wanted["json_schema"]["schema"] if "json_schema" in wanted else {"type": "object"}
    return {"format": "json", "schema": schema}


def _check_tool_choice(settings: Mapping[str, Any]) -> None:
    choice = settings.get("tool_choice")
    offered = {tool["function"]["name"] for tool in settings.get("tools", ())}
    if isinstance(choice, Mapping) and (name := choice["function"]["name"]) not in offered:
        raise InputError(f"tool_choice names {name!r:.80}, which is not in tools; add it")
    if isinstance(choice, str) and choice not in ("none", "auto", "required"):
        raise InputError(f"tool_choice is {choice!r:.40}; use none, auto, required or a function")
    if choice == "required" and not offered:
        raise InputError("tool_choice requires a call and there are no tools; add some")


def _check_size(chat: Chat) -> None:
    """A body has room for photos, which must not all go to text. And stored turns were in no body."""
    text = sum(len(message.text) for message in chat.messages)
    images = sum(len(url_of(image)) for message in chat.messages for image in message.images)
    for size, most, unit in (
        (len(chat.messages), MAX_MESSAGES, "messages"),
        (len(chat.settings.get("tools", ())), MAX_TOOLS, "tools"),
        (text, MAX_BODY_BYTES, "characters of text"),
        (images, MAX_CHAT_BYTES, "bytes of images"),
    ):
        if size > most:
            raise ApiError(413, "request_too_large", f"the chat has over {most:,} {unit}; shorten it")
