"""The pages, and what each must know of the team."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from weighin.formats import format_names
from weighin.server.access import is_signed_in
from weighin.server.service import Served, Service
from weighin.server.wire import Json

router = APIRouter()


@router.api_route("/", methods=["GET", "HEAD"])
async def show_dashboard(request: Request, service: Served) -> Response:
    return _page("dashboard", request, service)


@router.get("/docs")
async def show_reference(request: Request, service: Served) -> Response:
    return _page("reference", request, service)


@router.get("/dashboard/team")
async def describe_team(service: Served) -> Response:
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
            "guarded": service.settings.key is not None,
        }
    )


def _page(name: str, request: Request, service: Service) -> Response:
    if is_signed_in(request, service.settings.key):
        return HTMLResponse(_html(name))
    return HTMLResponse(_html("sign-in"), 401, {"www-authenticate": "Bearer"})


@cache
def _html(name: str) -> bytes:
    return (Path(__file__).parents[1] / "pages" / f"{name}.html").read_bytes()
