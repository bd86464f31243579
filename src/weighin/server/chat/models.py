"""The list of models, with the fields that either maker's clients read."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from fastapi import APIRouter, Response

from weighin.server.service import Served, Service
from weighin.server.settings import TEAM_MODEL
from weighin.server.wire import Json

router = APIRouter(prefix="/v1")


@dataclass(frozen=True, slots=True)
class Model:
    id: str
    created: int
    created_at: str
    display_name: str
    object: Literal["model"] = "model"
    type: Literal["model"] = "model"
    owned_by: str = "weighin"
    lifecycle: Literal["active"] = "active"


@dataclass(frozen=True, slots=True)
class ModelList:
    data: list[Model]
    first_id: str
    last_id: str
    has_more: bool = False
    object: Literal["list"] = "list"


@router.get("/models", response_model=ModelList)
async def list_models(service: Served) -> Response:
    """The team, then one entry for each method."""
    models = [_model(name, service) for name in (TEAM_MODEL, *service.methods)]
    return Json(ModelList(models, models[0].id, models[-1].id))


@router.get("/models/{model:path}", response_model=Model)
async def get_model(model: str, service: Served) -> Response:
    """One entry of the list."""
    service.method_of(model)
    return Json(_model(model, service))


def _model(name: str, service: Service) -> Model:
    return Model(name, service.started, datetime.fromtimestamp(service.started, UTC).isoformat(), name)
