"""A chat as the parts of one A2A message, and a reply's parts as text."""

import json
import re
from base64 import b64decode
from collections.abc import Iterable
from typing import Any

from a2a.types import AgentCard, Part
from google.protobuf.json_format import MessageToDict

from weighin.core import Message, Request
from weighin.core.chat import Attachment, Text, ToolCall, ToolResult
from weighin.providers.base import DeclinedError
from weighin.providers.loose import at
from weighin.providers.refusals import Draft, Lesson
from weighin.providers.relay import printable
from weighin.providers.sight import BlindError

_DATA_URL = re.compile(r"data:([\w.+-]+/[\w.+-]+)[^,]*;base64,")
_NO_FORMATS = frozenset(Lesson(f"response_format {kind}") for kind in ("json_object", "json_schema"))


def as_parts(request: Request, card: AgentCard) -> list[Part]:
    """A2A has no system prompt, and keeps a history only on the agent's side, so the chat is written out."""
    draft = Draft(request.messages, dict(request.settings), None)
    draft.heed(_NO_FORMATS)  # asks for JSON in words
    has_history = any(message.role == "assistant" for message in draft.messages)
    turns = (f"{each.role}: {_words(each)}" if has_history else _words(each) for each in draft.messages)
    attachments = (part for each in draft.messages for part in each.parts if isinstance(part, Attachment))
    return [Part(text=printable("\n\n".join(turns))), *(_file(each, card) for each in attachments)]


def takes(card: AgentCard, media_type: str) -> bool:
    """`image/*` asks whether it takes any kind of image."""
    kind, _, subtype = media_type.lower().partition("/")
    modes = [*card.default_input_modes, *(mode for skill in card.skills for mode in skill.input_modes)]
    offers = (mode.partition(";")[0].strip().lower().partition("/") for mode in modes)
    return any(
        first in (kind, "*") and (subtype == "*" or last in (subtype, "*")) for first, _, last in offers
    )


def as_text(parts: Iterable[Part]) -> str:
    """Text parts may be the chunks of a stream, so nothing is put between them. No URL is fetched."""
    return "".join(map(_text, parts))


def _words(message: Message) -> str:
    said = (
        f"\n(calls {part.name} with {part.arguments})" if isinstance(part, ToolCall) else part.text
        for part in message.parts
        if isinstance(part, Text | ToolCall | ToolResult)
    )
    return "".join(said).strip("\n")


def _file(attachment: Attachment, card: AgentCard) -> Part:
    image = at(attachment.data, "image_url", "url")
    source = str(image or at(attachment.data, "file", "file_data"))
    found = _DATA_URL.match(source)
    if not (found or image):
        raise DeclinedError("a remote agent takes a file only as a data: URL; send it as one", status=400)
    if not takes(card, media_type := found[1] if found else "image/*"):
        refusal = BlindError if image else DeclinedError
        raise refusal(f"its card does not list {media_type} among its input modes", status=400)
    if not found:
        return Part(url=source)
    try:
        return Part(raw=b64decode(source[found.end() :]), media_type=media_type)
    except ValueError:
        raise DeclinedError("an attachment is not valid base64; encode it again", status=400) from None


def _text(part: Part) -> str:
    if part.HasField("data"):
        return f"\n{json.dumps(_whole_numbers(MessageToDict(part.data)), ensure_ascii=False)}\n"
    if part.HasField("raw") and part.media_type.lower().startswith(("text/", "application/json")):
        return f"\n{part.raw.decode(errors='replace')}\n"
    return part.text


def _whole_numbers(value: Any) -> Any:
    """Protobuf has only floats, and would turn 42 into 42.0."""
    if isinstance(value, dict):  # whose order it loses too
        return {key: _whole_numbers(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_whole_numbers, value))
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value
