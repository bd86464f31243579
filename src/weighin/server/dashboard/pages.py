"""The pages, and what each must know of the team."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from weighin.formats import format_names
from weighin.providers import in_thread
from weighin.server.access import access_of
from weighin.server.errors import ApiError
from weighin.server.roles import ASKING, REVIEWING, Visiting
from weighin.server.service import Served
from weighin.server.wire import Json

router = APIRouter()


@router.api_route("/", methods=["GET", "HEAD"])
async def show_dashboard(request: Request) -> Response:
    return await _page("dashboard", request)


@router.get("/docs")
async def show_reference(request: Request) -> Response:
    return await _page("reference", request)


@router.get("/dashboard/team")
async def describe_team(request: Request, service: Served, visitor: Visiting) -> Response:
    config = service.team.config
    unasked = (
        "score",
        "pair",
        *([] if service.settings.allow_code else ["code"]),
    )  # the form cannot put these
    return Json(
        {
            "name": config.name,
            "agents": list(service.team.members),
            "method": config.options.tuned_method.name,
            "methods": service.methods,
            "formats": [name for name in format_names() if name not in unasked],
            "guarded": await access_of(request).is_guarded(),
            "key": visitor.key and {"name": visitor.key.name, "role": visitor.role},
            "may": {"ask": visitor.role in ASKING, "review": visitor.role in REVIEWING},
        }
    )


@router.get("/dashboard/batches")
async def name_batches(service: Served) -> Response:
    return Json(sorted(filter(None, await in_thread(service.team.log.reader.batches))))


async def _page(name: str, request: Request) -> Response:
    try:
        visitor = await access_of(request).identify(request)
    except ApiError as error:  # the page holds no data, and will say in its own words what is wrong
        return HTMLResponse(_html(name), error.status)
    if visitor:
        return HTMLResponse(_html(name))
    return HTMLResponse(_html("sign-in"), 401, {"www-authenticate": "Bearer"})


@cache
def _html(name: str) -> bytes:
    return (Path(__file__).parents[1] / "pages" / f"{name}.html").read_bytes()
