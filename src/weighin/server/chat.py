"""The routes that OpenAI's clients know."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Response

from weighin.engine.question import Question
from weighin.server.chat_reply import Completion, chunks, completion
from weighin.server.chat_request import ChatRequest
from weighin.server.chat_task import names_format, task_from_chat
from weighin.server.events import Emit, EventStream
from weighin.server.service import Served
from weighin.server.settings import TEAM_MODEL
from weighin.server.wire import Json

router = APIRouter(prefix="/v1", tags=["Chat"])


@dataclass(frozen=True, slots=True)
class Model:
    id: str
    created: int
    object: Literal["model"] = "model"
    owned_by: str = "weighin"


@dataclass(frozen=True, slots=True)
class ModelList:
    data: list[Model]
    object: Literal["list"] = "list"


@router.post(
    "/chat/completions", response_model=Completion, responses={200: {"content": {"text/event-stream": {}}}}
)
async def create_chat_completion(chat: ChatRequest, service: Served) -> Response:
    """Ask the team. The completion's id is the decision's, and its usage is the whole team's."""
    options = service.options(chat.weighin, service.method_of(chat.model))
    question = Question(
        task_from_chat(chat, allow_code=service.settings.allow_code),
        user=chat.user or None,
        metadata=chat.metadata,
    )

    async def complete() -> Completion:
        record = await service.answer(question, options)
        return completion(record, chat.model, named_format=names_format(chat))

    async def stream(emit: Emit) -> None:
        include_usage = chat.stream_options is not None and chat.stream_options.include_usage
        for chunk in chunks(await complete(), include_usage=include_usage):
            emit(chunk)

    return EventStream(stream) if chat.stream else Json(await complete())


@router.get("/models", response_model=ModelList)
async def list_models(service: Served) -> Response:
    """The team, then one entry for each method."""
    return Json(ModelList([Model(name, service.started) for name in (TEAM_MODEL, *service.methods)]))


@router.get("/models/{model:path}", response_model=Model)
async def get_model(model: str, service: Served) -> Response:
    """One entry of the list."""
    service.method_of(model)
    return Json(Model(model, service.started))
