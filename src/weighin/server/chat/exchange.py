"""One chat request, answered whole or as a stream, in any protocol."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fastapi import Response

from weighin.core.events import Event, Token
from weighin.server.chat.reply import ChatReply, reply_of, streamed_reply
from weighin.server.chat.request import Chat, question_from_chat
from weighin.server.events import Dialect, Emit, EventStream
from weighin.server.service import Service
from weighin.server.wire import Json

MAY_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}


@dataclass(frozen=True, slots=True)
class Head:
    """What is known of a reply before it is written."""

    id: str
    model: str
    created: int

    @classmethod
    def of(cls, chat: Chat) -> "Head":
        return cls(chat.id or chat.ref[-16:], chat.asking.model, int(time.time()))


class Renderer(Dialect, ABC):
    """Puts one reply in a protocol's terms."""

    @abstractmethod
    def whole(self, reply: ChatReply) -> Any:
        """The body, when it does not stream."""

    @abstractmethod
    def piece(self, text: str) -> Iterable[Any]:
        """The events for the next piece of the reply's text."""

    @abstractmethod
    def rest(self, reply: ChatReply) -> Iterable[Any]:
        """The events for all but the reply's text, which has been sent."""


async def exchange(chat: Chat, renderer: Renderer, service: Service) -> Response:
    options = service.options(chat.asking.weighin, service.method_of(chat.asking.model))
    question = question_from_chat(chat, service.settings)
    if not chat.asking.stream:
        return Json(renderer.whole(reply_of(await service.answer(question, options))))

    async def stream(emit: Emit) -> None:
        shown: list[str] = []

        def show(text: str) -> None:
            shown.append(text)
            for event in renderer.piece(text):
                emit(event)

        def relay(event: Event) -> None:
            if isinstance(event, Token) and event.text:
                show(event.text)

        record = await service.answer(question, options, relay, stream=True)
        reply = streamed_reply(record, "".join(shown)) if shown else reply_of(record)
        if reply.text and not shown:
            show(reply.text)
        for event in renderer.rest(reply):
            emit(event)

    return EventStream(stream, renderer)
