"""The routes, put together."""

import mimetypes
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from weighin.config import Config
from weighin.server import chat, dashboard, decisions, finishing, operations
from weighin.server.access import Access
from weighin.server.errors import ErrorReply, handle_errors
from weighin.server.guard import Guard
from weighin.server.mcp import route as mcp
from weighin.server.meanings import add_meanings
from weighin.server.metrics import Traffic
from weighin.server.roles import check_role
from weighin.server.service import Service
from weighin.server.teams import Teams

# Some systems' own tables call these plain text, and a browser then refuses them.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema:
            return self.openapi_schema
        schema = super().openapi()
        add_meanings(schema["components"]["schemas"])
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"key": []}, {}]  # needed only if the server has one
        return schema


def create_app(service: Service, team_configs: Sequence[Config] = ()) -> FastAPI:
    """`service` is the server's own team."""
    app = _App(
        title="weighin",
        summary="A team of LLMs behind OpenAI's and Anthropic's APIs.",
        version=version("weighin"),
        docs_url=None,  # FastAPI's own pages load scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        dependencies=[Depends(check_role)],
        responses={"default": {"model": ErrorReply, "description": "An error, in OpenAI's shape"}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.teams = teams = Teams(service, team_configs)
    app.state.access = access = Access(service.team, service.settings.key)
    app.state.traffic = traffic = Traffic()
    for part in (chat, decisions, finishing, operations, dashboard, mcp):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Guard, teams=teams, access=access, traffic=traffic)
    handle_errors(app)
    return app
