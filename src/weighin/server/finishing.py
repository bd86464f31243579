"""Routes for the audit and the finished file."""

import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from weighin.audit.export import Export
from weighin.audit.findings import Findings, examine
from weighin.audit.proof import DEFAULT_MAX_ERROR
from weighin.audit.sample import draw
from weighin.core import InputError
from weighin.providers import in_thread
from weighin.server.bodies import SampleRequest
from weighin.server.service import Served
from weighin.server.settings import MAX_PAGE
from weighin.server.wire import Json, encode

_MEDIA = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_KIND = "The kind of file: `jsonl` for JSON Lines, `csv`, or `xlsx` for Excel."
_MAX_ERROR = "The share of accepted rows that may be wrong."

Batch = Annotated[str | None, Query(description="Only the rows of this batch.")]


async def _refuse_misspelt_limit(request: Request) -> None:
    """Passed over, it would give a file of unproven rows."""
    for name in request.query_params:
        if name != "max_error" and re.fullmatch("max.?errors?", name, re.I):
            raise InputError(f"there is no parameter {name!r}; write max_error")


router = APIRouter(prefix="/v1", tags=["Decisions"], dependencies=[Depends(_refuse_misspelt_limit)])


@dataclass(frozen=True, slots=True)
class Sample:
    data: list[dict[str, Any]]
    """The rows to label, each with its `ref`, its question and an empty `truth`, but not the team's
    answer."""


@router.post("/audit", response_model=Sample)
async def draw_sample(asked: SampleRequest, service: Served) -> Response:
    """Draw stored rows at random for a person to label. Their truths come back through /v1/feedback."""
    team = service.team
    return Json(
        Sample(
            await in_thread(
                lambda: draw(team, asked.sample, asked.batch, restart=asked.restart, seed=asked.seed)
            )
        )
    )


@router.get("/audit", response_model=Findings)
async def get_audit(
    service: Served,
    max_error: Annotated[float, Query(gt=0, lt=1, description=_MAX_ERROR)] = DEFAULT_MAX_ERROR,
    batch: Batch = None,
) -> Response:
    """The lowest threshold that keeps within `max_error`, and each agent's accuracy beside the team's."""
    return Json(await in_thread(lambda: examine(service.team, max_error, batch)))


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {m: {} for m in _MEDIA.values()}}},
)
async def export_rows(
    service: Served,
    batch: Batch = None,
    max_error: Annotated[float | None, Query(gt=0, lt=1, description=_MAX_ERROR)] = None,
    kind: Annotated[Literal["jsonl", "csv", "xlsx"], Query(description=_KIND)] = "jsonl",
) -> Response:
    """Each stored row once, in input order, with its `final` answer and `source`."""
    export = await in_thread(lambda: Export(service.team, batch, max_error))
    if kind != "jsonl":
        saved = {"content-disposition": f'attachment; filename="finished.{kind}"'}
        return Response(
            await in_thread(lambda: _as_file(export, kind)), headers=saved, media_type=_MEDIA[kind]
        )
    rows = iter(export)

    async def chunks() -> AsyncIterator[bytes]:
        while chunk := await in_thread(
            lambda: [encode(row.to_dict()) + b"\n" for row in islice(rows, MAX_PAGE)]
        ):
            yield b"".join(chunk)

    return StreamingResponse(chunks(), media_type=_MEDIA[kind])


def _as_file(export: Export, kind: str) -> bytes:
    if not export:
        raise InputError("this team has no rows, so there is no table; decide some first")
    with TemporaryDirectory() as folder:
        export.write(path := Path(folder, f"finished.{kind}"))
        return path.read_bytes()
