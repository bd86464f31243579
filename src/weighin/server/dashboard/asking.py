"""The Ask page's question, with replies as they arrive."""

from fastapi import APIRouter, Response

from weighin.core.events import Event, Replied, Token
from weighin.engine.question import question_from_row
from weighin.server.bodies import QuestionOptions
from weighin.server.events import Emit, EventStream
from weighin.server.service import Served
from weighin.server.views import stored_decision, turn

router = APIRouter()


class AskRequest(QuestionOptions):
    prompt: str


@router.post("/dashboard/ask")
async def ask(asked: AskRequest, service: Served) -> Response:
    question, options = question_from_row(asked.row()), service.options(asked)

    async def stream(emit: Emit) -> None:
        def relay(event: Event) -> None:
            if isinstance(event, Token):
                emit({"token": event.text})
            elif isinstance(event, Replied) and event.purpose != "chair":
                emit({"turn": turn(event.proposal)})

        emit({"decision": stored_decision(await service.answer(question, options, relay, stream=True))})

    return EventStream(stream)
