"""The list of models, with the fields that either maker's clients read."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Response

from weighin.server.service import Served, Service
from weighin.server.settings import TEAM_MODEL
from weighin.server.wire import Json

router = APIRouter(prefix="/v1")


@dataclass(frozen=True, slots=True)
class Model:
    id: str
    """The name to send as a request's `model`."""
    created: int
    """When the server started, in Unix seconds."""
    created_at: str
    """The same time in ISO 8601, for Anthropic's clients."""
    display_name: str
    """The same as `id`, for Anthropic's clients."""
    object: Literal["model"] = "model"
    """Marks the entry as a model, for OpenAI's clients."""
    type: Literal["model"] = "model"
    """Marks the entry as a model, for Anthropic's clients."""
    owned_by: str = "weighin"
    """Always `weighin`."""
    lifecycle: Literal["active"] = "active"
    """Says that the model can be used."""


@dataclass(frozen=True, slots=True)
class ModelList:
    data: list[Model]
    """The team, and then one entry for each method."""
    first_id: str
    """The id of the first entry."""
    last_id: str
    """The id of the last entry."""
    has_more: bool = False
    """Always false, since the list has one page."""
    object: Literal["list"] = "list"
    """Marks the reply as a list."""


@router.get("/models", response_model=ModelList)
async def list_models(service: Served) -> Response:
    """The team, then one entry for each method."""
    models = [_model(name, service) for name in (TEAM_MODEL, *service.methods)]
    return Json(ModelList(models, models[0].id, models[-1].id))


@router.get("/models/{model:path}", response_model=Model)
async def get_model(
    model: Annotated[str, Path(description="`weighin`, or the name of a method.")], service: Served
) -> Response:
    """One entry of the list."""
    service.method_of(model)
    return Json(_model(model, service))


def _model(name: str, service: Service) -> Model:
    return Model(name, service.started, datetime.fromtimestamp(service.started, UTC).isoformat(), name)
