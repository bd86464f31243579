"""A reply, made ready for reading."""

from fastapi import APIRouter, Response

from weighin.providers import in_thread
from weighin.server.bodies import Body
from weighin.server.rendering import render
from weighin.server.wire import Json

router = APIRouter()


class RenderRequest(Body):
    text: str
    """Markdown, which may hold LaTeX."""


@router.post("/dashboard/render")
async def render_text(asked: RenderRequest) -> Response:
    return await in_thread(lambda: Json({"nodes": render(asked.text)}))
