"""The earlier turns that a Responses request refers to, rebuilt from stored decisions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from weighin.core import Message
from weighin.core.chat import ToolCall, ToolResult
from weighin.core.record import Record
from weighin.formats import find_format
from weighin.server.chat.reply import reply_of
from weighin.server.chat.request import instructed_turn, turn
from weighin.server.chat.responses_request import ReasoningItem, ReferenceItem, ResponsesRequest
from weighin.server.errors import ApiError
from weighin.server.service import Service
from weighin.store.reader import UnknownDecision

# A stored chat does not say whether its system prompt was `instructions`, which lapse, or input. Its id does.
_INSTRUCTED = "_i"
_INSTRUCTED_ID = re.compile(rf"resp_[0-9a-f]{{16}}{_INSTRUCTED}")
_ITEM_ID = re.compile(r"(?:msg|fc_\d+)_(.+)")


def response_id(ref: str, instructions: str | None) -> str:
    return f"resp_{ref[-16:]}{_INSTRUCTED if instructions else ''}"


def item_id(response: str, call: int | None = None) -> str:
    """Of a response's message, or of one of its calls."""
    return f"msg_{response}" if call is None else f"fc_{call}_{response}"


def instructions_of(record: Record) -> str | None:
    chat = record.round.task.messages
    return chat[0].text if chat and _INSTRUCTED_ID.fullmatch(record.id) else None


async def stored(service: Service, id: str, missing: ApiError) -> Record:
    with suppress(UnknownDecision):
        if not (record := await service.team.find(id)).forgotten:
            return record
    raise missing


async def whole_chat(asked: ResponsesRequest, service: Service) -> list[Message]:
    chat = [Message.system(asked.instructions)] if asked.instructions else []
    if id := asked.previous_response_id:
        message = f"no response with id {id!r:.80} is stored, or it was forgotten; send the chat as input"
        missing = ApiError(400, "previous_response_not_found", message, "previous_response_id")
        record = await stored(service, id, missing)
        chat += [*_asked(record), *_output(record).values()]
    outputs: dict[str, Message] = {}
    for item in asked.items():
        if isinstance(item, ReferenceItem):
            if item.id not in outputs:
                outputs |= await _output_with(item.id, service)
            chat.append(outputs[item.id])
        elif not isinstance(item, ReasoningItem):
            chat.append(item.message())
    return list(_in_turns(chat))


async def _output_with(item: str, service: Service) -> dict[str, Message]:
    message = f"no item with id {item!r:.80} is stored, or it was forgotten; send the item itself"
    missing = ApiError(404, "item_not_found", message, "input")
    found = _ITEM_ID.fullmatch(item)
    if found and item in (output := _output(await stored(service, found[1], missing))):
        return output
    raise missing


def _asked(record: Record) -> list[Message]:
    """Without what held for that response alone: its instructions, and ours on how to give the answer."""
    task = record.round.task
    instructed, question = instructed_turn(task), find_format(task.format).question(task)
    chat = [
        each.with_text(question) if each is instructed else each
        for each in task.messages or [Message.user(question)]
    ]
    return chat if instructions_of(record) is None else chat[1:]


def _output(record: Record) -> dict[str, Message]:
    """By item id."""
    try:
        reply = reply_of(record)
    except ApiError:  # a response that failed said nothing
        return {}
    said = reply.text or reply.refusal
    output = {item_id(record.id): Message.assistant(said)} if said else {}
    return output | {item_id(record.id, n): turn("assistant", [call]) for n, call in enumerate(reply.calls)}


def _in_turns(chat: list[Message]) -> Iterator[Message]:
    """The assistant's words and each of its calls are items of their own, but one message for a provider."""
    for is_assistant, run in groupby(chat, lambda message: message.role == "assistant"):
        if is_assistant:
            parts = [part for message in run for part in message.parts if not isinstance(part, ToolResult)]
            yield turn("assistant", sorted(parts, key=lambda part: isinstance(part, ToolCall)))
        else:
            yield from run
